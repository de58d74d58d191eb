package answers

import (
	"time"

	"github.com/labelwire/labelwire/schemas"
)

// WhyWithdrawn tells a reader why a withdrawn answer must not be relied on.
func WhyWithdrawn(a schemas.Answer) string {
	switch {
	case a.LiveUntil != nil && a.LiveUntil.Before(time.Now()):
		return "this answer is past its time limit, and is no longer checked. Ask again."
	case a.Question == "":
		return "its question was erased, so this answer is no longer checked."
	default:
		return "the source no longer answers this question."
	}
}
