package answers

import (
	"encoding/json"

	"github.com/labelwire/labelwire/schemas"
)

// mostPublished leaves room for headers in a Kafka record of 1 MiB.
const mostPublished = 990_000

// abridge drops the label's words from an answer of so many bytes, if no record could hold it. Half the quotes
// could pass for the whole answer, so none is kept.
func abridge(a schemas.Answer, size int) schemas.Answer {
	if size > mostPublished {
		a.Answer = "This answer is too large for a Kafka record. Fetch it from /v1/answers/" + a.ID + "."
		a.Quotes, a.Notes, a.Truncated = []schemas.Quote{}, []string{}, true
	}
	return a
}

// AbridgeRevision drops a revision's quotes if no record could hold them.
func AbridgeRevision(r schemas.Revision) schemas.Revision {
	if value, err := json.Marshal(r); err == nil && len(value) > mostPublished {
		r.OldQuotes, r.NewQuotes, r.Truncated = []schemas.Quote{}, []schemas.Quote{}, true
	}
	return r
}
