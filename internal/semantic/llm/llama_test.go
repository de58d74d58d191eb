package llm_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/semantic/llm"
	"github.com/labelwire/labelwire/internal/semantic/llm/llmtest"
)

func TestOnLlamaCpp(t *testing.T) {
	client := newClient(t, llm.Config{URL: llmtest.Llama(t, 512), Model: "tiny"})
	got := verdict{Units: []int{7}}
	if err := client.Complete(t.Context(), request, &got); err != nil || len(got.Units) > 0 {
		t.Errorf("got %v, %v", got, err)
	}
	long := llm.Request{Name: "verdict", System: "rules", User: strings.Repeat("question ", 200)}
	if err := client.Complete(t.Context(), long, &got); !errors.Is(err, llm.ErrTooLong) {
		t.Errorf("a request beyond the context: %v", err)
	}
}
