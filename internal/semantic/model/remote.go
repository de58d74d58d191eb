package model

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"github.com/labelwire/labelwire/internal/platform/download"
)

// API is an OpenAI-compatible embeddings service.
type API struct {
	// URL is the base, such as https://api.openai.com/v1.
	URL string
	Key string
}

// remoteBatch is the smallest limit among common servers.
const remoteBatch = 32

// remote does not retry: to its callers every failure is an outage, which they wait out.
type remote struct {
	client *openai.Client
	model  string
	host   string
	key    string
}

func newRemote(api API, model string) (*remote, error) {
	base, err := url.Parse(api.URL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("the embeddings URL must begin with http:// or https:// and a host")
	}
	if model == "" {
		return nil, errors.New("an embeddings URL needs the name of a model too: set --embedder")
	}
	transport, err := download.Transport()
	if err != nil {
		return nil, err
	}
	config := openai.DefaultConfig(api.Key)
	config.BaseURL = strings.TrimRight(api.URL, "/")
	config.HTTPClient = &http.Client{Transport: transport, Timeout: time.Minute}
	return &remote{openai.NewClientWithConfig(config), model, base.Host, api.Key}, nil
}

// ID holds the host, because two servers can give one name to different models.
func (r *remote) ID() string { return "api:" + r.model + "@" + r.host }

func (r *remote) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, 0, len(texts))
	for batch := range slices.Chunk(texts, remoteBatch) {
		got, err := r.request(ctx, batch)
		if err != nil {
			return nil, fmt.Errorf("embed with %s at %s: %w", r.model, r.host, err)
		}
		vectors = append(vectors, got...)
	}
	for _, vector := range vectors {
		if len(vector) != len(vectors[0]) {
			return nil, fmt.Errorf("embed with %s at %s: got vectors of %d and of %d values", r.model, r.host, len(vectors[0]), len(vector))
		}
	}
	return vectors, nil
}

func (r *remote) request(ctx context.Context, texts []string) ([][]float32, error) {
	input := make([]string, len(texts))
	for i, text := range texts {
		input[i] = acceptable(text)
	}
	reply, err := r.client.CreateEmbeddings(ctx, openai.EmbeddingRequestStrings{Input: input, Model: openai.EmbeddingModel(r.model)})
	if err != nil && r.key != "" && strings.Contains(err.Error(), r.key) {
		// Some servers repeat a key that they refuse, and this message goes to the log and to `status`.
		return nil, errors.New(strings.ReplaceAll(err.Error(), r.key, "[key]"))
	}
	if err != nil {
		return nil, err
	}
	if len(reply.Data) != len(texts) {
		return nil, fmt.Errorf("got %d vectors for %d texts", len(reply.Data), len(texts))
	}
	vectors := make([][]float32, len(texts))
	for _, item := range reply.Data {
		if item.Index < 0 || item.Index >= len(texts) || vectors[item.Index] != nil {
			return nil, fmt.Errorf("the reply's index %d is repeated or out of range", item.Index)
		}
		if err := normalize(item.Embedding); err != nil {
			return nil, err
		}
		vectors[item.Index] = item.Embedding
	}
	return vectors, nil
}

// acceptable avoids what OpenAI rejects, and would reject on every retry: an empty text, or one of more
// than 8,192 tokens. A token is at least a byte.
func acceptable(text string) string {
	if text == "" {
		return " "
	}
	return strings.ToValidUTF8(text[:min(len(text), 8000)], "")
}
