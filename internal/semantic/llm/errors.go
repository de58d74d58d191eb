package llm

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/labelwire/labelwire/internal/platform/retryafter"
)

// ErrDeclined and ErrUnusable are outcomes of one request. ErrUnavailable and ErrRejected would meet any request,
// so they are outages and must never be reported as a refusal.
var (
	ErrDeclined = errors.New("the LLM declined")
	ErrUnusable = errors.New("the LLM gave no usable reply")
	// ErrTooLong is the ErrUnusable of a request that exceeds the model's context.
	ErrTooLong     = fmt.Errorf("%w: the request is too long for it", ErrUnusable)
	ErrUnavailable = errors.New("the LLM is unavailable")
	ErrRejected    = errors.New("the LLM server rejected the request (check its address, key, model and API version)")
)

var errRedirected = errors.New("it redirects, and the key is sent only to the address given")

// failure is what the library's two error types have in common. Without a reply, status is zero.
type failure struct {
	status               int
	code, param, message string
}

func failureOf(err error) failure {
	if api, ok := errors.AsType[*openai.APIError](err); ok {
		f := failure{status: api.HTTPStatusCode, code: fmt.Sprint(api.Code), message: api.Message}
		if api.Param != nil {
			f.param = *api.Param
		}
		if api.InnerError != nil && api.InnerError.Code == "ResponsibleAIPolicyViolation" {
			f.code = "content_filter"
		}
		return f
	}
	if other, ok := errors.AsType[*openai.RequestError](err); ok {
		return failure{status: other.HTTPStatusCode, message: string(other.Body)}
	}
	return failure{message: err.Error()}
}

// overflow is how servers that have no code for it, such as llama.cpp and vLLM, say that a request is too long.
var overflow = regexp.MustCompile(`(?i)context[ _](length|size|window)|(model|input) length|too (long|large|many tokens)`)

// tooLong takes in a request above the account's whole rate of tokens, which OpenAI answers with 429 however long one waits.
func (f failure) tooLong() bool {
	if f.status == http.StatusTooManyRequests {
		return strings.Contains(strings.ToLower(f.message), "request too large")
	}
	return f.status == http.StatusRequestEntityTooLarge || f.status/100 == 4 && overflow.MatchString(f.code+" "+f.message)
}

func kindOf(err error) error {
	switch f := failureOf(err); {
	case f.code == "content_filter":
		return ErrDeclined
	case f.tooLong():
		return ErrTooLong
	case f.code == "insufficient_quota", errors.Is(err, errRedirected), errors.Is(err, errNoKey), errors.Is(err, openai.ErrChatCompletionInvalidModel),
		errors.Is(err, openai.ErrReasoningModelMaxTokensDeprecated):
		return ErrRejected
	case f.status == 0, f.status == http.StatusRequestTimeout, f.status == http.StatusTooManyRequests, f.status >= 500:
		return ErrUnavailable
	default:
		return ErrRejected
	}
}

func describe(err error) string {
	f := failureOf(err)
	if f.status == 0 {
		return f.message
	}
	return fmt.Sprintf("status %d: %s", f.status, f.message)
}

// objectsTo reports whether the server rejected a parameter. Compatible servers name it only in their message.
func objectsTo(err error, parameter string) bool {
	f := failureOf(err)
	invalid := f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity
	return invalid && (f.param == parameter || f.param == "" && strings.Contains(f.message, parameter))
}

var azureWait = regexp.MustCompile(`(?i)retry after (\d+) second`)

// statedWait returns how long the server asks us to wait. OpenAI and Azure each have a way of their own to say it.
func statedWait(header http.Header, err error) (wait time.Duration, stated bool) {
	if ms, err := strconv.ParseUint(header.Get("Retry-After-Ms"), 10, 32); err == nil {
		return time.Duration(ms) * time.Millisecond, true
	}
	if wait, stated := retryafter.Parse(header); stated {
		return wait, true
	}
	if m := azureWait.FindStringSubmatch(failureOf(err).message); m != nil {
		wait, err := time.ParseDuration(m[1] + "s")
		return wait, err == nil
	}
	return 0, false
}
