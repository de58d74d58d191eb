// Package llm asks a chat model for structured output, through OpenAI, Azure or any compatible server.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/sashabaranov/go-openai"
	"github.com/sashabaranov/go-openai/jsonschema"
)

const (
	attempts = 3
	// A longer wait is left to the stage, which pauses without holding a question's deadline.
	longestWait = 10 * time.Second

	// Azure charges the whole limit against the token rate, so it is small unless reasoning has to fit in it.
	replyTokens     = 1024
	reasoningTokens = 8192

	// The library leaves a zero out of the request, and the server would then sample at 1. llama.cpp divides by
	// the temperature, so a much smaller one overflows.
	temperature = 1e-6
)

// Client calls one model. It is safe for concurrent use.
type Client struct {
	api   *openai.Client
	model string
	key   *key

	// What a model accepts cannot be told from a deployment's name, so it is learnt from the first rejection.
	reasoning     atomic.Bool // takes no temperature
	oldTokenLimit atomic.Bool // knows max_tokens only
}

// New checks the settings and makes no request.
func New(config Config) (*Client, error) {
	key := &key{value: config.Key, command: config.KeyCommand}
	library, err := config.library(key)
	if err != nil {
		return nil, fmt.Errorf("LLM settings: %w", err)
	}
	c := &Client{api: openai.NewClientWithConfig(library), model: config.Model, key: key}
	c.oldTokenLimit.Store(library.APIVersion != "" && library.APIVersion < firstAzureWithCompletionLimit)
	return c, nil
}

// Model returns the name of the model or deployment.
func (c *Client) Model() string { return c.model }

// Request is one exchange.
type Request struct {
	// Name names the reply's schema: letters, digits and underscores.
	Name   string
	System string
	User   string
}

// Complete fills reply, a pointer to a struct, with the model's answer. The schema comes from the struct's
// json, description and enum tags. Strict schemas require every field, so none may be omitempty.
// An error wraps one of ErrDeclined, ErrUnusable, ErrUnavailable and ErrRejected, or the context's error.
func (c *Client) Complete(ctx context.Context, request Request, reply any) error {
	schema, err := jsonschema.GenerateSchemaForType(reply)
	if err == nil {
		err = checkStrict(*schema)
	}
	if err != nil {
		return fmt.Errorf("%w: schema %s: %w", ErrRejected, request.Name, err)
	}
	choice, err := c.send(ctx, request, schema)
	if err != nil {
		return err
	}
	switch {
	case choice.Message.Refusal != "":
		return fmt.Errorf("%w: %s", ErrDeclined, c.excerpt(choice.Message.Refusal))
	case choice.FinishReason == openai.FinishReasonContentFilter:
		return fmt.Errorf("%w: a content filter stopped the reply", ErrDeclined)
	case choice.FinishReason == openai.FinishReasonLength:
		return fmt.Errorf("%w: it was cut off at the token limit", ErrUnusable)
	}
	if err := schema.Unmarshal(unfenced(choice.Message.Content), reply); err != nil {
		return fmt.Errorf("%w: it is not JSON of the requested shape: %w", ErrUnusable, err)
	}
	return nil
}

func (c *Client) send(ctx context.Context, request Request, schema *jsonschema.Definition) (openai.ChatCompletionChoice, error) {
	waits := &backoff.ExponentialBackOff{InitialInterval: 500 * time.Millisecond, Multiplier: 2, MaxInterval: longestWait}
	choice, err := backoff.Retry(ctx, func() (none openai.ChatCompletionChoice, _ error) {
		resp, err := c.call(ctx, request, schema)
		if err == nil {
			return resp.Choices[0], nil
		}
		failed := fmt.Errorf("%w: %s: %s", kindOf(err), c.model, c.excerpt(withoutEcho(c.key.hide(describe(err)), request.User)))
		switch wait, stated := statedWait(resp.Header(), err); {
		case !errors.Is(failed, ErrUnavailable) || wait > longestWait:
			return none, backoff.Permanent(failed)
		case stated:
			return none, fmt.Errorf("%w (%w)", failed, &backoff.RetryAfterError{Duration: wait})
		}
		return none, failed
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(attempts), backoff.WithMaxElapsedTime(0))
	return choice, cmp.Or(ctx.Err(), err)
}

// call makes one attempt. Giving up a parameter that the model objects to is part of it.
func (c *Client) call(ctx context.Context, request Request, schema *jsonschema.Definition) (openai.ChatCompletionResponse, error) {
	chat := c.chat(request, schema)
	resp, err := c.api.CreateChatCompletion(ctx, chat)
	switch {
	case err == nil && len(resp.Choices) == 0:
		return resp, errors.New("the reply holds no completion")
	case err != nil && c.adapt(chat, err):
		return c.call(ctx, request, schema)
	}
	return resp, err
}

func (c *Client) chat(request Request, schema *jsonschema.Definition) openai.ChatCompletionRequest {
	chat := openai.ChatCompletionRequest{
		Model: c.model,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: request.System},
			{Role: openai.ChatMessageRoleUser, Content: request.User},
		},
		ResponseFormat: &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: request.Name, Schema: schema, Strict: true},
		},
	}
	limit := reasoningTokens
	if !c.reasoning.Load() {
		chat.Temperature, limit = temperature, replyTokens
	}
	if c.oldTokenLimit.Load() {
		chat.MaxTokens = limit //nolint:staticcheck // some compatible servers know only the old name
	} else {
		chat.MaxCompletionTokens = limit
	}
	return chat
}

// adapt gives up a parameter that err objects to. Each is given up once, so retrying on true ends.
func (c *Client) adapt(sent openai.ChatCompletionRequest, err error) bool {
	switch {
	case sent.Temperature != 0 && (objectsTo(err, "temperature") ||
		errors.Is(err, openai.ErrReasoningModelLimitationsOther) || errors.Is(err, openai.ErrReasoningSamplingUnsupported)):
		c.reasoning.Store(true)
	case sent.MaxCompletionTokens != 0 && objectsTo(err, "max_completion_tokens"):
		c.oldTokenLimit.Store(true)
	default:
		return false
	}
	return true
}

// excerpt makes a server's words fit for an error message.
func (c *Client) excerpt(text string) string {
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(c.key.hide(text)), " "))
}

// withoutEcho cuts a server's complaint where it starts to repeat the request, which holds the question: errors are logged.
func withoutEcho(complaint, sent string) string {
	const telling, kept = 16, 1000
	complaint = complaint[:min(len(complaint), kept)]
	for i := range len(complaint) - telling + 1 {
		if strings.Contains(sent, complaint[i:i+telling]) {
			return strings.ToValidUTF8(complaint[:i], "") + "[the request]"
		}
	}
	return complaint
}

// unfenced removes the Markdown fence that servers which ignore the schema put around JSON.
func unfenced(content string) string {
	content = strings.Trim(strings.TrimSpace(content), "`")
	return strings.TrimPrefix(content, "json")
}

func checkStrict(schema jsonschema.Definition) error {
	if len(schema.Required) != len(schema.Properties) {
		return errors.New("every field must be required")
	}
	for _, nested := range schema.Defs {
		if err := checkStrict(nested); err != nil {
			return err
		}
	}
	return nil
}
