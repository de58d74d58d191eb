package recorder_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/feed"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/producers/files"
	"github.com/labelwire/labelwire/schemas"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// world is a whole system with a DailyMed of its own. Tests share it, and keep to sets of their own.
type world struct {
	*apptest.System
	dailyMed *dailymedtest.Server
}

// label returns a version whose warning gives its number as a dose.
func label(name string, version int) samples.Spec {
	return samples.Spec{Drug: name, Version: version, Sections: []samples.Section{
		{Code: samples.Warnings, Title: "WARNINGS", Text: fmt.Sprintf("Falls occur above %d mg.", version)},
	}}
}

func (w world) ingest(t *testing.T, backfill bool, labels ...samples.Spec) {
	t.Helper()
	dir := t.TempDir()
	for i, l := range labels {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%04d.xml", i)), l.XML(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run := files.Ingest{Client: w.API, Backfill: backfill, Report: func(r files.Result) error {
		if r.Failed() {
			t.Errorf("%s: %s", r.File, r.Detail)
		}
		return nil
	}}
	if err := run.Run(t.Context(), []string{dir}); err != nil {
		t.Fatal(err)
	}
}

func (w world) poll(t *testing.T, order string) {
	t.Helper()
	body, err := w.API.Do(t.Context(), http.MethodPost, "/polls", nil, "application/json", strings.NewReader(order))
	if err != nil {
		t.Fatal(err)
	}
	defer body.Close()
	if _, err := io.Copy(io.Discard, body); err != nil {
		t.Fatal(err)
	}
	w.Settle()
}

func (w world) list(t *testing.T, query url.Values) (changes []schemas.Change) {
	t.Helper()
	err := apiclient.Each(t.Context(), w.API, "/changes", query, func(c schemas.Change) error {
		changes = append(changes, c)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

func (w world) recorded(t *testing.T, name string) string {
	t.Helper()
	return steps(w.list(t, url.Values{"set_id": {samples.SetID(name)}}))
}

func (w world) change(t *testing.T, id string) (change schemas.Change) {
	t.Helper()
	if err := w.API.Get(t.Context(), "/changes/"+id, nil, &change); err != nil {
		t.Fatal(err)
	}
	return change
}

// published returns the values on a public topic that have a field with this value, as the feed recorded them.
func published[T any](t *testing.T, w world, topic, field, value string) []T {
	t.Helper()
	rows, _ := w.Pool.Query(t.Context(), `SELECT value FROM (SELECT id, topic, convert_from(value, 'UTF8')::json AS value FROM `+feed.RecordsSQL+` fed) events WHERE topic = $1 AND value->>$2::text = $3 ORDER BY id`, topic, field, value)
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func (w world) alerts(t *testing.T, name string) []schemas.Change {
	t.Helper()
	return published[schemas.Change](t, w, "label.changed", "set_id", samples.SetID(name))
}

// steps lists the ends of ids, such as "v1_v2 removed_1".
func steps(changes []schemas.Change) string {
	var all []string
	for _, c := range changes {
		all = append(all, strings.TrimPrefix(c.ID, c.SetID+"_"))
	}
	return strings.Join(all, " ")
}

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}
