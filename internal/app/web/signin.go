package web

import (
	"errors"
	"net/http"
	"strings"
	"unicode"

	"github.com/labelwire/labelwire/internal/platform/access"
)

var signInView = view{template: "signin", Title: "Sign in"}

func (s *site) signInForm(*http.Request) (view, error) {
	if !s.guard.KeysRequired {
		return redirect("/"), nil
	}
	return signInView, nil
}

func (s *site) signIn(w http.ResponseWriter, r *http.Request) {
	err := readForm(w, r, nil)
	v, next, unsent := signInView, ownPage(r.URL.Query().Get("next")), r.URL.Query().Has("unsent")
	v.Typed = pick(r.PostForm, "message")
	if err == nil && unsent && !r.PostForm.Has("key") {
		s.render(w, r, v)
		return
	}
	if err == nil {
		err = s.guard.SignIn(w, r, strings.TrimSpace(r.PostFormValue("key")))
	}
	switch {
	case err == nil && v.Typed.Has("message"):
		// The browser posts this form again, to where the message was meant to go.
		v = view{location: next, status: http.StatusTemporaryRedirect}
	case err == nil && unsent && next == "/sign-out":
		v = redirect("/")
	case err == nil:
		v = redirect(next)
	case errors.Is(err, access.ErrUnknownKey):
		v.status, v.Problem = http.StatusForbidden, "That key is unknown, or was revoked."
	default:
		// The cause may name hosts and users, and the visitor is not known yet.
		s.log.WarnContext(r.Context(), "a sign-in failed", "error", err)
		v.status, v.Problem = statusOf(err), "The key cannot be checked. Try again."
	}
	s.render(w, r, v)
}

func (s *site) signOut(w http.ResponseWriter, r *http.Request) {
	v := redirect("/sign-in")
	if err := s.guard.SignOut(w, r); err != nil {
		v = problemView(err)
	}
	s.render(w, r, v)
}

// ownPage keeps a link to the sign-in from leading on to another site. Browsers read a backslash as a slash, and drop tabs.
func ownPage(next string) string {
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.Contains(next, `\`) || strings.ContainsFunc(next, unicode.IsControl) {
		return "/"
	}
	return next
}
