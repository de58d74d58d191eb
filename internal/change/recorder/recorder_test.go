package recorder_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/change/digest"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/schemas"
)

func TestRecordingAndAnnouncing(t *testing.T) {
	dailyMed := dailymedtest.New(t)
	w := world{apptest.Start(t, "--dailymed-url", dailyMed.URL, "--rxnav-url", "off"), dailyMed}
	t.Run("every order of arrival", w.everyOrder)
	t.Run("versions that arrive together", w.together)
	t.Run("a split change keeps its reviews", w.split)
	t.Run("backfill is silent", w.backfill)
	t.Run("a replaced set", w.replaced)
	t.Run("a removed set", w.removed)
	t.Run("filters", w.filters)
	t.Run("a large change", w.large)
}

func orders(versions []int) (all [][]int) {
	if len(versions) == 1 {
		return [][]int{versions}
	}
	for i, first := range versions {
		for _, rest := range orders(append(versions[:i:i], versions[i+1:]...)) {
			all = append(all, append([]int{first}, rest...))
		}
	}
	return all
}

func (w world) everyOrder(t *testing.T) {
	all := orders([]int{1, 2, 5, 10})
	name := func(i int) string { return "Ordex" + string(rune('a'+i)) }
	for turn := range 4 {
		var batch []samples.Spec
		for i, order := range all {
			// Each turn also repeats the first version.
			batch = append(batch, label(name(i), order[turn]), label(name(i), order[0]))
		}
		w.ingest(t, false, batch...)
	}
	for i, order := range all {
		var moves []string
		current := order[0]
		for _, version := range order {
			if version > current {
				moves, current = append(moves, fmt.Sprintf("v%d_v%d", current, version)), version
			}
		}
		expect(t, fmt.Sprint("recorded after ", order), w.recorded(t, name(i)), "v1_v2 v2_v5 v5_v10")
		expect(t, fmt.Sprint("alerts after ", order), steps(w.alerts(t, name(i))), strings.Join(moves, " "))
	}
}

func (w world) together(t *testing.T) {
	w.ingest(t, false, label("Crowdex", 1))
	var batch []samples.Spec
	for _, version := range []int{4, 2, 7, 3, 8, 6, 5} {
		batch = append(batch, label("Crowdex", version))
	}
	w.ingest(t, false, batch...)
	expect(t, "recorded", w.recorded(t, "Crowdex"), "v1_v2 v2_v3 v3_v4 v4_v5 v5_v6 v6_v7 v7_v8")
	// Whichever won each race, the alerts must lead from the old version to the newest without a gap or a repeat.
	alerts, next := w.alerts(t, "Crowdex"), map[int]int{}
	for _, alert := range alerts {
		next[alert.FromVersion] = alert.ToVersion
	}
	at := 1
	for range alerts {
		at = next[at]
	}
	if at != 8 {
		t.Errorf("the alerts are %s", steps(alerts))
	}
}

func (w world) split(t *testing.T) {
	set := samples.SetID("Splitex")
	w.ingest(t, false, label("Splitex", 1))
	w.ingest(t, false, label("Splitex", 3))
	review := changestore.Assessment{Reviewer: "Safety desk", Decision: schemas.DecisionEscalated, Note: "See the dose."}
	if err := w.API.Post(t.Context(), "/changes/"+set[:8]+"_v1_v3/reviews", review, new(schemas.Review)); err != nil {
		t.Fatal(err)
	}
	w.ingest(t, false, label("Splitex", 2))

	whole := w.change(t, set+"_v1_v3")
	expect(t, "parts", strings.Join(whole.ReplacedBy, " "), set+"_v1_v2 "+set+"_v2_v3")
	if len(whole.Reviews) != 1 || whole.Reviews[0].Note != review.Note {
		t.Errorf("reviews: %+v", whole.Reviews)
	}
	expect(t, "alerts", steps(w.alerts(t, "Splitex")), "v1_v3")
	expect(t, "listed on the day of the alert", steps(w.list(t, url.Values{"set_id": {set}, "since": {whole.Date}})), "v1_v2 v2_v3")
	for _, sql := range []string{`UPDATE change_reviews SET note = ''`, `DELETE FROM change_reviews`, `TRUNCATE change_reviews`} {
		if _, err := w.Pool.Exec(t.Context(), sql); err == nil || !strings.Contains(err.Error(), "append-only") {
			t.Errorf("%s: %v", sql, err)
		}
	}
}

func dosed(name string, version, mg int) samples.Spec {
	spec := label(name, version)
	spec.Sections = append(spec.Sections, samples.Section{
		Code: samples.Dosage, Title: "DOSAGE AND ADMINISTRATION", Text: fmt.Sprintf("The recommended dosage of %s is %d mg once daily.", name, mg),
	})
	return spec
}

func (w world) askDose(t *testing.T, name string) schemas.Answer {
	t.Helper()
	answer := w.Ask(schemas.Request{Question: "What is the recommended dosage of " + name + "?"})
	if answer.Status != schemas.StatusValidated {
		t.Fatalf("%s: %s", answer.Status, answer.Answer)
	}
	return answer
}

// revision returns an answer's only revision, after checking that the change which it names can be fetched.
func (w world) revision(t *testing.T, answer schemas.Answer) schemas.Revision {
	t.Helper()
	w.Settle()
	revisions := published[schemas.Revision](t, w, "answer.revised", "answer_id", answer.ID)
	if len(revisions) != 1 {
		t.Fatalf("revisions: %+v", revisions)
	}
	expect(t, "the event of the change that a revision names", w.change(t, revisions[0].ChangeID).Event, revisions[0].Cause)
	return revisions[0]
}

func (w world) backfill(t *testing.T) {
	w.ingest(t, false, dosed("Hushamol", 1, 10), dosed("Hushamol", 2, 20))
	answer := w.askDose(t, "Hushamol")
	w.ingest(t, true, dosed("Hushamol", 3, 30))
	revision := w.revision(t, answer)
	expect(t, "revision", revision.State+" "+revision.ChangeID, "superseded "+samples.SetID("Hushamol")+"_v2_v3")
	expect(t, "alerts of an unknown set and of backfill", steps(w.alerts(t, "Hushamol")), "")
	w.ingest(t, false, dosed("Hushamol", 4, 40))
	expect(t, "recorded", w.recorded(t, "Hushamol"), "v1_v2 v2_v3 v3_v4")
	expect(t, "alerts", steps(w.alerts(t, "Hushamol")), "v3_v4")
}

func (w world) replaced(t *testing.T) {
	successor := func(name string) samples.Spec {
		spec := dosed(name, 1, 75)
		spec.SetID, spec.Replaces = samples.SetID(name+" again"), samples.SetID(name)
		return spec
	}
	w.ingest(t, false, dosed("Oldamol", 1, 10))
	answer := w.askDose(t, "Oldamol")
	w.ingest(t, false, successor("Oldamol"))
	alerts := w.alerts(t, "Oldamol")
	if steps(alerts) != "replaced" || alerts[0].SuccessorSetID != samples.SetID("Oldamol again") || alerts[0].Category != schemas.CategoryUse {
		t.Fatalf("alerts: %+v", alerts)
	}
	revision := w.revision(t, answer)
	if revision.State != schemas.StateSuperseded || revision.NewQuotes[0].Metadata.SetID != alerts[0].SuccessorSetID {
		t.Errorf("revision: %+v", revision)
	}

	w.ingest(t, false, successor("Latamol"))
	w.ingest(t, false, dosed("Latamol", 1, 10), dosed("Twinamol", 1, 10), successor("Twinamol"))
	for _, name := range []string{"Latamol", "Twinamol"} {
		expect(t, name+" recorded", w.recorded(t, name), "replaced")
		expect(t, name+" alerts", steps(w.alerts(t, name)), "")
	}
}

func (w world) removed(t *testing.T) {
	publish := func(name string) {
		w.dailyMed.Publish(dailymedtest.Version{
			SetID: samples.SetID(name), Version: 1, Published: time.Now().UTC().Format(time.DateOnly), Title: name + " pollamol", XML: dosed(name, 1, 10).XML(),
		})
	}
	order := fmt.Sprintf(`{"set_ids": [%q, %q], "drugs": ["pollamol"]}`, samples.SetID("Stayamol"), samples.SetID("Gonamol"))
	publish("Stayamol")
	publish("Gonamol")
	w.poll(t, order)
	answer := w.askDose(t, "Gonamol")
	publish("Newamol")
	w.dailyMed.Remove(samples.SetID("Gonamol"))
	w.poll(t, order)
	expect(t, "alerts of a new label", steps(w.alerts(t, "Newamol")), "v0_v1")
	expect(t, "alerts before it is confirmed", steps(w.alerts(t, "Gonamol")), "")
	w.poll(t, order)
	expect(t, "revision", w.revision(t, answer).ChangeID, samples.SetID("Gonamol")+"_removed_1")
	w.poll(t, order)
	publish("Gonamol")
	w.poll(t, order)
	expect(t, "alerts", steps(w.alerts(t, "Gonamol")), "removed_1 relisted_1")
	expect(t, "alerts of the very first poll", steps(w.alerts(t, "Stayamol")), "")
}

func (w world) filters(t *testing.T) {
	var batch []samples.Spec
	for version := 1; version <= 7; version++ {
		// The dose changes with each even version, and the warning with each.
		batch = append(batch, dosed("Siftamol", version, 10+version/2))
	}
	w.ingest(t, false, batch...)
	set := samples.SetID("Siftamol")
	edit := watchlist.WatchEdit{Add: []watchlist.WatchItem{{Kind: "set_id", Value: set}}, Sections: []string{samples.Dosage}}
	if err := w.API.Call(t.Context(), http.MethodPatch, "/watchlists/doses", nil, edit, new(json.RawMessage)); err != nil {
		t.Fatal(err)
	}
	var pages []string
	for query := (url.Values{"watchlist": {"doses"}, "limit": {"2"}}); ; {
		var p paging.Page[schemas.Change]
		if err := w.API.Get(t.Context(), "/changes", query, &p); err != nil {
			t.Fatal(err)
		}
		if pages = append(pages, steps(p.Items)); p.Next == "" {
			break
		}
		query.Set("cursor", p.Next)
	}
	expect(t, "pages of a watchlist", strings.Join(pages, ", "), "v1_v2 v3_v4, v5_v6")

	for _, decision := range []string{schemas.DecisionActionNeeded, schemas.DecisionDone} {
		review := changestore.Assessment{Reviewer: "Safety desk", Decision: decision}
		if err := w.API.Post(t.Context(), "/changes/"+set+"_v3_v4/reviews", review, new(schemas.Review)); err != nil {
			t.Fatal(err)
		}
	}
	for review, want := range map[string]string{"unreviewed": "v5_v6 v1_v2", "done": "v3_v4", "action_needed": ""} {
		expect(t, review, steps(w.list(t, url.Values{"watchlist": {"doses"}, "review": {review}, "order": {"newest"}})), want)
	}
	var d digest.Digest
	if err := w.API.Get(t.Context(), "/digest", url.Values{"watchlist": {"doses"}, "since": {"2024-01-04"}}, &d); err != nil {
		t.Fatal(err)
	}
	expect(t, "digest", steps(d.Changes), "v3_v4 v5_v6")
}

func (w world) large(t *testing.T) {
	const rows = 3000
	table := func(version int) samples.Spec {
		// Rows repeat, so that there is little to embed.
		row := fmt.Sprintf("<tr><td>Falls in the first week of treatment</td><td>%d</td></tr>", version)
		return samples.Spec{Drug: "Hugamol", Version: version, Sections: []samples.Section{
			{Code: samples.AdverseReactions, XML: "<table><tr><th>Event</th><th>Cases</th></tr>" + strings.Repeat(row, rows) + "</table>"},
		}}
	}
	w.ingest(t, false, table(1))
	w.ingest(t, false, table(2))
	w.Settle()
	events := published[json.RawMessage](t, w, "label.changed", "set_id", samples.SetID("Hugamol"))
	if len(events) != 1 || len(events[0]) > 10_000 {
		t.Fatalf("%d events, where one small one is due", len(events))
	}
	alert := w.alerts(t, "Hugamol")[0]
	if !alert.Truncated || alert.Category != schemas.CategorySafety || len(alert.Sections) != 1 {
		t.Fatalf("alert: %+v", alert)
	}
	whole := w.change(t, strings.TrimPrefix(alert.Href, "/v1/changes/"))
	if edits := len(whole.Sections[0].Edits); whole.Truncated || edits < rows {
		t.Errorf("the whole change has %d edits", edits)
	}
}
