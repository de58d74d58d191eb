package web_test

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/guideline/guidelinetest"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

var seenField = regexp.MustCompile(`name="seen" value="([^"]+)"`)

func TestGuidelinePage(t *testing.T) {
	s := apptest.Start(t, "--require-keys")
	key, err := access.CreateKey(t.Context(), s.Pool, access.KeyOrder{Name: "gp", Scope: access.Admin, RateLimit: 100_000})
	testenv.Must(t, err)
	v := signedIn(t, s, key.Secret)
	v.uploadAs("edition", "/guideline/editions", "g.md", string(guidelinetest.Edition(1))).has(http.StatusOK, "Administrators can read your cases")
	// act sends one of the forms of the case as a page shows it.
	act := func(on page, fields ...string) page {
		return v.post(on.url.Path, append(fields, "seen", seenField.FindStringSubmatch(on.source)[1])...)
	}

	t.Run("the note waits for the facts to be confirmed", func(t *testing.T) {
		first := v.post("/guideline", "message", "23M hoarse, <b>hiccups</b>").has(http.StatusOK, "To check", "hiccups", "<b>hiccups</b>")
		act(first, "do", "state", "id", "age", "kind", "age", "text", "elderly-ish").has(http.StatusUnprocessableEntity, "cannot be read")
		older := act(first, "do", "state", "id", "age", "kind", "age", "text", "53").has(http.StatusOK, "age 53", "1.1.1").lacks("DRAFT")
		act(first, "do", "confirm").has(http.StatusUnprocessableEntity, "The case has changed")
		act(older, "do", "confirm").has(http.StatusOK, "DRAFT REFERRAL NOTE").lacks("To check")
		v.post(first.url.Path, "message", "What treatment should I give?").has(http.StatusOK, "no advice on treatment", "Highest urgency met", "DRAFT")
		v.get("/guideline").has(http.StatusOK, "Open cases", "age 53; male; hoarse", "confirmed")
	})

	t.Run("an escalation is cleared by hand", func(t *testing.T) {
		grave := v.post("/guideline", "message", "53M hoarse, stridor").has(http.StatusOK, "Possible emergency", "airway obstruction", "1.1.1")
		v.post(grave.url.Path, "message", "1.2.1").has(http.StatusOK, "Possible emergency", "still stands")
		act(grave, "do", "clear").has(http.StatusOK, "You have cleared the escalation").lacks("Possible emergency")
	})

	t.Run("no message is lost", func(t *testing.T) {
		path := v.post("/guideline", "message", "53M").url.Path
		v.post("/sign-out")
		held := v.post(path, "message", "he is hoarse").has(http.StatusOK, "your message has not been sent", "he is hoarse")
		v.post(held.url.RequestURI(), "key", "wrong", "message", "he is hoarse").has(http.StatusForbidden, "he is hoarse")
		v.post(held.url.RequestURI(), "key", key.Secret, "message", "he is hoarse").has(http.StatusOK, "age 53", "1.1.1")
		v.post(path, "do", "erase")
		v.post(path, "message", "also clubbing").has(http.StatusNotFound, "the conversation has expired", "also clubbing")
	})
}
