package store_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type world struct {
	*testing.T
	ctx  context.Context
	pool *pgxpool.Pool
}

// newWorld has the sets a, b and c, whose text the store never reads.
func newWorld(t *testing.T) world {
	w := world{t, t.Context(), pgtest.Pool(t)}
	_, err := w.pool.Exec(w.ctx, `INSERT INTO label_sets VALUES ('a', 1), ('b', 1), ('c', 1)`)
	w.must(err)
	return w
}

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) expect(what string, got, want any) {
	w.Helper()
	if !reflect.DeepEqual(got, want) {
		w.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func step(set string, from, to int, day string) schemas.Change {
	return schemas.Change{
		ID: redline.ChangeID(set, from, to), Event: schemas.EventChanged, SetID: set, FromVersion: from, ToVersion: to, ToDate: day,
		Category: schemas.CategoryOther, Severity: to, Sections: []schemas.SectionChange{{Edits: []schemas.Edit{{}}}},
	}
}

func (w world) put(changes ...schemas.Change) {
	w.Helper()
	for _, c := range changes {
		w.must(errors.Join(store.Put(w.ctx, w.pool, c), store.Settle(w.ctx, w.pool, c.SetID)))
	}
}

func (w world) get(id string) schemas.Change {
	w.Helper()
	c, err := store.Get(w.ctx, w.pool, id)
	w.must(err)
	return c
}

// list returns the ids on all the pages, which hold two each.
func (w world) list(f store.Filter) string {
	w.Helper()
	var ids []string
	for f.Limit = 2; ; {
		page, err := store.List(w.ctx, w.pool, f)
		w.must(err)
		for _, c := range page.Items {
			ids = append(ids, c.ID)
			w.expect(c.ID+" is without its edits", c.Truncated, !f.Full)
		}
		if f.Cursor = page.Next; f.Cursor == "" {
			return strings.Join(ids, " ")
		}
		w.expect("the length of a page that is not the last", len(page.Items), f.Limit)
	}
}

func TestAChangeIsRecordedAndAnnouncedOnce(t *testing.T) {
	w := newWorld(t)
	w.put(step("a", 1, 2, "2020-01-01"), step("a", 1, 2, "2021-01-01"))
	w.expect("its date", w.get("a_v1_v2").Date, "2020-01-01")
	for _, want := range []bool{true, false} {
		first, err := store.MarkAlerted(w.ctx, w.pool, "a_v1_v2")
		w.must(err)
		w.expect("the first alert", first, want)
	}
	if c := w.get("a_v1_v2"); !c.Alerted || c.Date < c.DetectedAt.AddDate(0, 0, -1).Format(time.DateOnly) || len(c.Sections[0].Edits) != 1 {
		t.Errorf("an announced change should be whole, and dated by its alert: %+v", c)
	}
	if _, err := store.Get(w.ctx, w.pool, "a_v2_v3"); !errors.Is(err, apierr.ErrNotFound) {
		t.Errorf("an unknown id: %v", err)
	}
}

func TestALateVersionSplitsAChange(t *testing.T) {
	w := newWorld(t)
	w.put(step("a", 1, 10, "2020-03-01"), step("b", 1, 2, "2020-01-01"))
	_, err := store.MarkAlerted(w.ctx, w.pool, "a_v1_v10")
	w.must(err)
	w.expect("before", w.list(store.Filter{}), "b_v1_v2 a_v1_v10")
	w.put(step("a", 2, 10, "2020-03-01"), step("a", 1, 2, "2020-02-01"))
	w.expect("after", w.list(store.Filter{}), "b_v1_v2 a_v1_v2 a_v2_v10")
	whole := w.get("a_v1_v10")
	w.expect("its parts", whole.ReplacedBy, []string{"a_v1_v2", "a_v2_v10"})
	w.expect("a part's date", w.get("a_v1_v2").Date, whole.Date)
	announced, err := store.Announced(w.ctx, w.pool, store.Filter{})
	w.must(err)
	w.expect("announced", announced, []string{"a_v1_v10"})
}

func TestFiltersAndOrders(t *testing.T) {
	w := newWorld(t)
	serious := step("b", 1, 4, "2020-02-01")
	serious.Category, serious.Fingerprint = schemas.CategorySafety, "same"
	removed := step("c", 1, 0, "2020-04-01")
	removed.ID, removed.Event = "c_removed_1", schemas.EventRemoved
	w.put(step("a", 1, 2, "2020-03-01"), step("a", 2, 3, "2020-01-01"), serious, removed)
	for _, decision := range []string{"escalated", "done"} {
		_, err := store.AddReview(w.ctx, w.pool, "B_v1_v4", store.Assessment{Reviewer: "Ada", Decision: decision})
		w.must(err)
	}
	w.expect("reviews", len(w.get(serious.ID).Reviews), 2)
	for name, c := range map[string]struct {
		filter store.Filter
		want   string
	}{
		"by date":                  {store.Filter{Full: true}, "a_v2_v3 b_v1_v4 a_v1_v2 c_removed_1"},
		"newest first":             {store.Filter{Order: store.Newest}, "c_removed_1 a_v1_v2 b_v1_v4 a_v2_v3"},
		"most severe first":        {store.Filter{Order: store.MostSevere}, "b_v1_v4 a_v2_v3 a_v1_v2 c_removed_1"},
		"one set, by version":      {store.Filter{SetIDs: []string{"a"}}, "a_v1_v2 a_v2_v3"},
		"no set":                   {store.Filter{SetIDs: []string{}}, ""},
		"both days included":       {store.Filter{Since: "2020-02-01", Until: "2020-03-01"}, "b_v1_v4 a_v1_v2"},
		"a removal in any case":    {store.Filter{Category: schemas.CategorySafety}, "b_v1_v4 c_removed_1"},
		"an event":                 {store.Filter{Events: []string{schemas.EventRemoved}}, "c_removed_1"},
		"a fingerprint":            {store.Filter{Fingerprint: "same"}, "b_v1_v4"},
		"the latest decision":      {store.Filter{Review: "done"}, "b_v1_v4"},
		"an earlier decision":      {store.Filter{Review: "escalated"}, ""},
		"unreviewed":               {store.Filter{Review: store.Unreviewed}, "a_v2_v3 a_v1_v2 c_removed_1"},
		"a judge that needs edits": {store.Filter{Keep: func(c schemas.Change) bool { return c.SetID != "b" && len(c.Sections[0].Edits) > 0 }}, "a_v2_v3 a_v1_v2 c_removed_1"},
	} {
		w.expect(name, w.list(c.filter), c.want)
	}
	if _, err := store.List(w.ctx, w.pool, store.Filter{Cursor: "?", Limit: 1}); !errors.Is(err, apierr.ErrInvalid) {
		t.Errorf("a cursor that no list gave: %v", err)
	}
}

func TestASummaryKeepsTheMostSevereSections(t *testing.T) {
	var c schemas.Change
	for severity := range 300 {
		c.Sections = append(c.Sections, schemas.SectionChange{Severity: severity, Edits: []schemas.Edit{{}}})
	}
	summary := store.Summary(c)
	if first := summary.Sections[0]; len(summary.Sections) != 250 || first.Severity != 299 || len(first.Edits) > 0 {
		t.Errorf("the summary has %d sections, and starts with %+v", len(summary.Sections), first)
	}
	if first := c.Sections[0]; first.Severity != 0 || len(first.Edits) != 1 {
		t.Errorf("the change itself now starts with %+v", first)
	}
}

func TestReplacementsNeverCloseACircle(t *testing.T) {
	w := newWorld(t)
	for _, claim := range [][2]string{{"b", "a"}, {"c", "b"}, {"a", "c"}, {"c", "a"}, {"b", "unloaded"}} {
		w.must(store.Claim(w.ctx, w.pool, claim[0], claim[1]))
	}
	replaced, err := store.Replaced(w.ctx, w.pool, []string{"a", "b", "c", "unloaded"})
	w.must(err)
	w.expect("the replaced sets", strings.Join(slices.Sorted(slices.Values(replaced)), " "), "a b unloaded")
	w.put(schemas.Change{ID: "b_replaced", Event: schemas.EventReplaced, SetID: "b"})
	claims, err := store.Unrecorded(w.ctx, w.pool, "b")
	if err != nil || len(claims) != 1 || claims[0].SetID != "a" || claims[0].SuccessorSetID != "b" {
		t.Errorf("the claims left to record: %+v, %v", claims, err)
	}
}

func TestRemovalsAreCountedAgainstReturns(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		id, event   string
		from, times int
		gone        bool
	}{
		{"a_v0_v1", schemas.EventAdded, 0, 0, false},
		{"a_removed_1", schemas.EventRemoved, 1, 1, true},
		{"a_relisted_1", schemas.EventAdded, 1, 1, false},
		{"a_removed_2", schemas.EventRemoved, 1, 2, true},
	} {
		w.put(schemas.Change{ID: c.id, Event: c.event, SetID: "a", FromVersion: c.from})
		times, gone, err := store.Removals(w.ctx, w.pool, "a")
		w.must(err)
		w.expect("after "+c.id, []any{times, gone}, []any{c.times, c.gone})
	}
}
