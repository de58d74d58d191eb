// Package llmhelp asks an LLM how it reads a conversation with the guideline.
package llmhelp

import (
	"context"
	_ "embed"
	"encoding/json"
	"time"

	"github.com/labelwire/labelwire/internal/guideline"
	"github.com/labelwire/labelwire/internal/semantic/llm"
)

//go:embed help-v2.txt
var prompt string

// patience is short because the message can be answered without help.
const patience = 15 * time.Second

// Helper implements guideline.Helper.
type Helper struct{ Client *llm.Client }

// Method names the model and the prompt.
func (h Helper) Method() (extractor, promptVersion string) {
	return "llm:" + h.Client.Model(), "help-v2"
}

// Help returns the model's reading, unchecked.
func (h Helper) Help(ctx context.Context, messages []guideline.Numbered) (help guideline.Help, err error) {
	user, err := json.Marshal(messages)
	if err != nil {
		return help, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err = h.Client.Complete(ctx, llm.Request{Name: "reading", System: prompt, User: string(user)}, &help)
	return help, err
}
