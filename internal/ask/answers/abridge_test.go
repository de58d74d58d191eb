package answers_test

import (
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

func TestAnAnswerTooLargeForARecordIsStoredWholeAndPublishedAbridged(t *testing.T) {
	w, quotes := newWorld(t), []schemas.Quote{{Text: strings.Repeat("word ", 300_000)}}
	w.inTx(func(tx *topics.Tx) error {
		if _, err := answers.Accept(w.ctx, tx, "large", schemas.Request{Question: "warnings"}, answers.FromAPI); err != nil {
			return err
		}
		return answers.Give(tx, schemas.Answer{ID: "large", Status: schemas.StatusValidated, Quotes: quotes})
	})
	stored, err := answers.Get(w.ctx, w.pool, "large")
	w.must(err)
	w.expect("the stored quotes", len(stored.Quotes), 1)
	w.expect("abridged records", w.column(`SELECT count(*)::text FROM outbox WHERE convert_from(value, 'UTF8')::json->>'truncated' = 'true'`), "2")
	revision := answers.AbridgeRevision(schemas.Revision{OldQuotes: quotes})
	w.expect("the revision is abridged", revision.Truncated && len(revision.OldQuotes) == 0, true)
}
