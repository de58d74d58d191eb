package dailymed_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	fake "github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/internal/label/ingest"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/producers/dailymed"
	"github.com/labelwire/labelwire/topics"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// world is a DailyMed, a database and a poller. Sets go by small numbers, and "2.5" is version 5 of set 2.
type world struct {
	t      *testing.T
	server *fake.Server
	poller *dailymed.Poller
	// listings holds the arguments of each call of SetListed.
	listings []any
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, server: fake.New(t)}
	w.poller = &dailymed.Poller{Pool: pgtest.Pool(t), Client: w.server.Client(t)}
	w.poller.SetListed = func(_ context.Context, _ *topics.Tx, setID string, listed bool) error {
		w.listings = append(w.listings, short(setID), listed)
		return nil
	}
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) publish(day string, set int, versions ...int) *world {
	for _, version := range versions {
		w.server.Publish(fake.Version{SetID: fake.SetID(set), Version: version, Published: day})
	}
	return w
}

// ingest stores a version as if it had come from a file.
func (w *world) ingest(set, version int) {
	w.must(topics.InTx(w.t.Context(), w.poller.Pool, func(tx *topics.Tx) error {
		_, _, err := ingest.Submit(w.t.Context(), tx, ingest.Document{XML: fake.Label(fake.SetID(set), version)})
		return err
	}))
	w.store()
}

// store does for the submitted documents what the parse and chunk stages would.
func (w *world) store() {
	ctx, pool := w.t.Context(), w.poller.Pool
	labels := labelstore.New(pool, nil)
	rows, _ := pool.Query(ctx, `SELECT sha256 FROM sources WHERE state = 'pending'`)
	hashes, err := pgx.CollectRows(rows, pgx.RowTo[string])
	w.must(err)
	for _, hash := range hashes {
		xml, err := labelstore.Source(ctx, pool, hash)
		w.must(err)
		label, err := spl.Parse(xml)
		w.must(err)
		text, err := labels.Prepare(label)
		w.must(err)
		outcome, err := labels.Add(ctx, pool, text)
		w.must(err)
		w.must(labelstore.Settle(ctx, pool, outcome))
		_, err = labelstore.Admit(ctx, pool, label)
		w.must(err)
	}
}

func (w *world) poll(request dailymed.Request) dailymed.PollReport {
	w.t.Helper()
	report, err := w.poller.Poll(w.t.Context(), request)
	w.must(err)
	w.store()
	return report
}

// expect polls, and checks what was published, in order.
func (w *world) expect(request dailymed.Request, want string) {
	w.t.Helper()
	report := w.poll(request)
	if got := summary(report); got != want {
		w.t.Fatalf("fetched %q, want %q", got, want)
	}
	for _, fetched := range report.Fetched {
		xml, err := labelstore.Source(w.t.Context(), w.poller.Pool, fetched.SHA256)
		if err != nil || string(xml) != string(fake.Label(fetched.SetID, fetched.Version)) {
			w.t.Fatalf("%+v is not what is stored (%v)", fetched, err)
		}
	}
}

func (w *world) expectGaps(want string) {
	w.t.Helper()
	var gaps []string
	coverage := w.coverage()
	for _, gap := range coverage.Gaps {
		gaps = append(gaps, fmt.Sprint(short(gap.SetID), ".", gap.Version))
	}
	if got := strings.Join(gaps, " "); got != want || coverage.GapCount != len(gaps) {
		w.t.Fatalf("%d gaps: %q, want %q", coverage.GapCount, got, want)
	}
}

func (w *world) coverage() poll.PollCoverage {
	coverage, err := poll.Coverage(w.t.Context(), w.poller.Pool, time.Time{}, time.Time{})
	w.must(err)
	return coverage
}

func (w *world) lookups() (n int) {
	for _, request := range w.server.Requests(fake.Listing) {
		if request.SetID != "" {
			n++
		}
	}
	return n
}

func (w *world) exec(sql string) {
	_, err := w.poller.Pool.Exec(w.t.Context(), sql)
	w.must(err)
}

func summary(report dailymed.PollReport) string {
	var parts []string
	for _, fetched := range report.Fetched {
		part := fmt.Sprint(short(fetched.SetID), ".", fetched.Version)
		if fetched.Backfill {
			part += " quiet"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func short(setID string) string { return strings.TrimLeft(setID[24:], "0") }

func day(text string) time.Time {
	parsed, _ := time.Parse(time.DateOnly, text)
	return parsed
}
