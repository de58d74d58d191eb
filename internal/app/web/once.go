package web

import (
	"context"
	"fmt"
	"net/http"

	"github.com/labelwire/labelwire/internal/platform/event"
)

// Most forms are answered by a redirect, so reloading repeats nothing. Those whose answer can be given only once, such
// as a new secret, carry a random field instead. It becomes the Idempotency-Key of their calls, which the API then replays.

type onceKey struct{}

// withOnce notes a form's random field, together with what was typed: the same form with other entries is another act.
func withOnce(r *http.Request) *http.Request {
	if r.PostForm.Get("once") == "" {
		return r
	}
	form := r.PostForm.Encode()
	if r.MultipartForm != nil {
		for _, file := range r.MultipartForm.File["sheet"] {
			form += fmt.Sprint(file.Filename, file.Size)
		}
	}
	return r.WithContext(context.WithValue(r.Context(), onceKey{}, form))
}

func markOnce(call *http.Request) {
	if form, ok := call.Context().Value(onceKey{}).(string); ok {
		call.Header.Set("Idempotency-Key", event.ID(form, call.Method, call.URL.Path))
	}
}
