// Package llmhelp asks an LLM how it reads a message to the guideline.
package llmhelp

import (
	"context"
	_ "embed"
	"encoding/json"
	"time"

	"github.com/labelwire/labelwire/internal/guideline"
	"github.com/labelwire/labelwire/internal/semantic/llm"
)

//go:embed help-v1.txt
var prompt string

// patience is short because the message can be answered without help.
const patience = 15 * time.Second

// Helper implements guideline.Helper.
type Helper struct{ Client *llm.Client }

// Method names the model and the prompt.
func (h Helper) Method() (extractor, promptVersion string) {
	return "llm:" + h.Client.Model(), "help-v1"
}

// Help returns the model's reading, unchecked.
func (h Helper) Help(ctx context.Context, message string, inCase bool) (help guideline.Help, err error) {
	user, err := json.Marshal(map[string]any{"message": message, "in_case": inCase})
	if err != nil {
		return help, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err = h.Client.Complete(ctx, llm.Request{Name: "reading", System: prompt, User: string(user)}, &help)
	return help, err
}
