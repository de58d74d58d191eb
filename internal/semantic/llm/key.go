package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/sashabaranov/go-openai"
)

var errNoKey = errors.New("the command for the key failed")

// key is a fixed key, or the last that a command printed. An Entra token lasts about an hour.
type key struct {
	command string
	mu      sync.Mutex
	value   string
}

// other returns a key that is not the stale one. Requests that were rejected together share one run of the command.
func (k *key) other(ctx context.Context, stale string) (string, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.value != stale {
		return k.value, nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var complaint strings.Builder
	command := exec.CommandContext(ctx, "sh", "-c", k.command)
	command.Stderr, command.WaitDelay = &complaint, time.Second
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%w: %w: %s", errNoKey, err, complaint.String())
	}
	fields := strings.Fields(string(printed))
	if len(fields) != 1 {
		return "", fmt.Errorf("%w: it must print the key alone, and printed %d words", errNoKey, len(fields))
	}
	k.value = fields[0]
	return k.value, nil
}

func (k *key) hide(text string) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.value == "" {
		return text
	}
	return strings.ReplaceAll(text, k.value, "[key]")
}

// renewing signs requests with a command's key, and sends one again with a new key if that was rejected.
type renewing struct {
	next openai.HTTPDoer
	key  *key
	// azure is set where the key is no bearer token.
	azure bool
}

func (r renewing) Do(req *http.Request) (*http.Response, error) {
	resp, used, err := r.send(req, "")
	if err != nil || resp.StatusCode != http.StatusUnauthorized {
		return resp, err
	}
	resp.Body.Close()
	again := req.Clone(req.Context())
	if again.Body, err = req.GetBody(); err != nil {
		return nil, err
	}
	resp, _, err = r.send(again, used)
	return resp, err
}

func (r renewing) send(req *http.Request, stale string) (resp *http.Response, used string, err error) {
	if used, err = r.key.other(req.Context(), stale); err != nil {
		return nil, "", err
	}
	if r.azure {
		req.Header.Set(openai.AzureAPIKeyHeader, used)
	} else {
		req.Header.Set("Authorization", "Bearer "+used)
	}
	resp, err = r.next.Do(req)
	return resp, used, err
}
