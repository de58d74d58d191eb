package feed_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/feed"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestRepeatedQuotesAreStoredOnceAndReadBackWhole(t *testing.T) {
	pool, batch := pgtest.Pool(t), &pgx.Batch{}
	quotes := []schemas.Quote{{Text: strings.Repeat(`5% "µg" \ {%s} `, 500)}, {Text: "100%"}}
	var sent []string
	for revision := range 20 {
		value, err := json.Marshal(schemas.Revision{Ref: `%1$s "text":"`, Revision: revision, OldQuotes: quotes, NewQuotes: quotes})
		testenv.Must(t, err)
		sent = append(sent, string(value))
		feed.Append(batch, feed.Event{Topic: "answer.revised", Value: value, Headers: []string{}})
	}
	testenv.Must(t, pool.SendBatch(t.Context(), batch).Close())
	testenv.Must(t, postgres.InTx(t.Context(), pool, func(tx *postgres.Tx) error { feed.Number(tx); return nil }))
	page, err := feed.Read(t.Context(), pool, "", "", 100)
	if err != nil || len(page.Items) != len(sent) {
		t.Fatalf("%d events, %v", len(page.Items), err)
	}
	for i, item := range page.Items {
		if string(item.Data) != sent[i] {
			t.Errorf("event %d came back as %.300s", i, item.Data)
		}
	}
	stored, err := postgres.Value[int](t.Context(), pool, `SELECT (SELECT sum(length(frame)) FROM feed) + (SELECT sum(length(piece)) FROM feed_pieces)`)
	if err != nil || stored > 2*len(sent[0]) {
		t.Errorf("20 events of %d bytes take %d, %v", len(sent[0]), stored, err)
	}
}
