package watch_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/audit"
	"github.com/labelwire/labelwire/internal/catalog"
	"github.com/labelwire/labelwire/internal/changestore"
	"github.com/labelwire/labelwire/internal/fault"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/samples"
	"github.com/labelwire/labelwire/internal/spl"
	"github.com/labelwire/labelwire/internal/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/watch"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func item(kind, value string) watch.WatchItem { return watch.WatchItem{Kind: kind, Value: value} }

type world struct{ *pgxpool.Pool }

var (
	brand   = samples.Spec{SetID: samples.SetID("brand"), Drug: "Orvexa", Generic: "orvastine hydrochloride", Labeler: "Alder Pharma Inc.", NDC: "11111-222"}
	generic = samples.Spec{SetID: samples.SetID("generic"), Drug: "Orvastine", Labeler: "Birch Labs", NDC: "33333-444"}
	other   = samples.Spec{SetID: samples.SetID("other"), Drug: "Pelmidone", Labeler: "Alder Pharma Inc.", NDC: "11111-555"}
)

func start(t *testing.T) world {
	w := world{pgtest.Pool(t)}
	w.load(t, brand, generic, other)
	links := []drug.Link{drug.ClassLink("Zeta Blocker", "orvastine"), drug.ClassLink("Zeta Blocker", "unloadine")}
	must(t, catalog.SetLinks(t.Context(), w, "test", 1, links))
	return w
}

func (w world) load(t *testing.T, specs ...samples.Spec) {
	for _, spec := range specs {
		label, err := spl.Parse(spec.XML())
		must(t, err)
		_, err = w.Exec(t.Context(), `INSERT INTO label_sets VALUES ($1, 1) ON CONFLICT DO NOTHING`, label.SetID)
		must(t, errors.Join(err, watch.KeepKeys(t.Context(), w, label), catalog.Put(t.Context(), w, label)))
		if spec.Replaces != "" {
			must(t, changestore.Claim(t.Context(), w, label.SetID, spec.Replaces))
		}
	}
}

func (w world) edit(name string, edit watch.WatchEdit) (report watch.WatchReport, err error) {
	ctx := context.Background()
	err = pgx.BeginFunc(ctx, w, func(tx pgx.Tx) error {
		report, err = watch.Edit(ctx, tx, name, edit)
		return err
	})
	return report, err
}

func (w world) only(t *testing.T, items ...watch.WatchItem) {
	t.Helper()
	_, err := w.edit("list", watch.WatchEdit{Add: items, Replace: true})
	must(t, err)
}

func (w world) covers(t *testing.T, specs ...samples.Spec) {
	t.Helper()
	scope, err := watch.Open(t.Context(), w, "LIST")
	must(t, err)
	want := []string{}
	for _, spec := range specs {
		want = append(want, spec.SetID)
	}
	slices.Sort(want)
	equal(t, scope.SetIDs, want)
}

func TestItemsFindTheirLabels(t *testing.T) {
	w := start(t)
	for it, want := range map[watch.WatchItem][]samples.Spec{
		item(watch.Drug, "ORVEXA"):                      {brand},
		item(watch.Drug, "orvastine"):                   {brand, generic},
		item(watch.Drug, "Orvastine 10 mg tablets"):     {brand, generic},
		item(watch.Drug, "33333-444"):                   {generic},
		item(watch.Drug, "nothingol"):                   nil,
		item(watch.Ingredient, "orvastine sodium"):      {brand, generic},
		item(watch.Class, "zeta blockers"):              {brand, generic},
		item(watch.Labeler, "alder"):                    {brand, other},
		item(watch.NDC, "11111-0555"):                   {other},
		item(watch.SetID, strings.ToUpper(other.SetID)): {other},
		item(watch.SetID, brand.SetID[:8]):              {brand},
	} {
		t.Run(it.Kind+" "+it.Value, func(t *testing.T) {
			w.only(t, it)
			w.covers(t, want...)
		})
	}
}

func TestAListKeepsUpWithItsLabels(t *testing.T) {
	w := start(t)
	w.only(t, item(watch.NDC, brand.NDC))
	recoded := brand
	recoded.Version, recoded.NDC = 2, "99999-222"
	w.load(t, recoded)
	w.covers(t, brand)

	second := samples.Spec{SetID: samples.SetID("second"), Drug: "Orvexa", NDC: "77777-001", Replaces: brand.SetID}
	third := samples.Spec{SetID: samples.SetID("third"), Drug: "Orvexa", NDC: "77777-002", Replaces: second.SetID}
	w.load(t, second, third)
	w.covers(t, brand, second, third)
	drugs, err := watch.Drugs(t.Context(), w, "list")
	must(t, err)
	equal(t, drugs, []drug.Ref{{Name: "Orvexa", SetID: third.SetID}})

	heir := samples.Spec{SetID: samples.SetID("heir"), Replaces: samples.SetID("never loaded")}
	w.only(t, item(watch.SetID, heir.Replaces))
	w.load(t, heir)
	w.covers(t, heir)
}

func TestEdits(t *testing.T) {
	w := start(t)
	orvexa := []watch.WatchItem{item(watch.Drug, "Orvexa")}
	_, err := w.edit("list", watch.WatchEdit{Add: orvexa, Category: "safety", Terms: []string{"rash"}, Sections: []string{"34066-1"}})
	must(t, err)
	report, err := w.edit("list", watch.WatchEdit{Add: []watch.WatchItem{item(watch.Drug, " ORVEXA"), item(watch.Drug, "pelmidone")}, Sections: []string{}})
	must(t, err)
	equal(t, report.Rules, watch.Rules{Category: "safety", Sections: []string{}, Terms: []string{"rash"}})
	equal(t, []int{report.ItemCount, report.Labels, report.Unmatched}, []int{2, 2, 0})

	for want, edit := range map[string]watch.WatchEdit{
		"is no section":   {Sections: []string{"contraindicatons"}},
		"is no term":      {Terms: []string{"--"}},
		"is no NDC":       {Add: []watch.WatchItem{item(watch.NDC, "12")}},
		"is no drug":      {Add: []watch.WatchItem{item(watch.Drug, "a\x00b")}, Replace: true},
		"no loaded label": {Add: []watch.WatchItem{item(watch.SetID, "abcdef12")}},
		"does not hold":   {Remove: append(orvexa, item(watch.Class, "Orvexa"))},
	} {
		if _, err := w.edit("list", edit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", edit, err, want)
		}
	}
	w.covers(t, brand, other)
	if _, err := w.edit("a/b", watch.WatchEdit{Add: orvexa}); !errors.Is(err, fault.ErrInvalid) {
		t.Errorf("a bad name gave %v", err)
	}

	_, err = w.edit("list", watch.WatchEdit{Remove: orvexa})
	must(t, err)
	w.covers(t, other)
	must(t, watch.Delete(t.Context(), w, "list"))
	if _, err := w.edit("list", watch.WatchEdit{Category: "use"}); !errors.Is(err, fault.ErrNotFound) {
		t.Errorf("an edit of a deleted list gave %v", err)
	}
	steps, err := audit.Steps(t.Context(), w, "watchlist:list")
	must(t, err)
	equal(t, len(steps), 4)
}

func TestImport(t *testing.T) {
	w := start(t)
	sheet := []byte("Drug name,NDC,Manufacturer\nOrvexa 10 mg,,Alder\n,33333-444,Birch\nlisinoprill,,\nPelmidone,12,\norvexa 10 MG,,\n")
	report, err := watch.Import(t.Context(), w, "list", sheet, watch.Upload{})
	must(t, err)
	equal(t, report.Items, []watch.WatchMatch{
		{WatchItem: item(watch.Drug, "Orvexa 10 mg"), Labels: 1, Row: 2},
		{WatchItem: item(watch.NDC, "33333-444"), Labels: 1, Row: 3},
		{WatchItem: item(watch.Drug, "lisinoprill"), Row: 4, Hint: "perhaps lisinopril"},
	})
	if len(report.Problems) != 1 || !strings.HasPrefix(report.Problems[0], "row 5") || report.Unmatched != 1 {
		t.Errorf("problems %q, unmatched %d", report.Problems, report.Unmatched)
	}

	for _, bad := range []string{"", "drug\n", "PK\x03\x04broken", "ndc\n11111-555\nnot a code\n"} {
		if _, err := watch.Import(t.Context(), w, "list", []byte(bad), watch.Upload{Replace: true}); !errors.Is(err, fault.ErrInvalid) {
			t.Errorf("%q gave %v", bad, err)
		}
	}
	w.covers(t, brand, generic)

	_, err = watch.Import(t.Context(), w, "list", []byte("Alder\n"), watch.Upload{Replace: true, Column: watch.Labeler})
	must(t, err)
	w.covers(t, brand, other)
}

func TestTargets(t *testing.T) {
	w := start(t)
	w.only(t, item(watch.Drug, "Depo-Orvex 40 mg/mL injection"), item(watch.Class, "zeta blocker"), item(watch.Labeler, "Birch"), item(watch.NDC, "11111-0555"))
	targets, err := watch.PollTargets(t.Context(), w, []string{"list"})
	must(t, err)
	equal(t, targets, watch.Targets{
		Drugs: []string{"Depo-Orvex", "orvastine", "unloadine"}, Labelers: []string{"Birch"}, NDCs: []string{"11111-0555"}, SetIDs: []string{other.SetID},
	})

	must(t, catalog.SetListed(t.Context(), w, other.SetID, false))
	targets, err = watch.PollTargets(t.Context(), w, []string{"list"})
	if err != nil || !slices.Contains(targets.Drugs, "pelmidone") {
		t.Errorf("a removed label's successor is not looked for: %v, %v", targets.Drugs, err)
	}

	drugs, err := watch.Drugs(t.Context(), w, "list")
	must(t, err)
	equal(t, drugs, []drug.Ref{
		{Name: "orvastine"}, {Name: "Depo-Orvex 40 mg/mL injection"}, {Name: "Orvastine", SetID: generic.SetID}, {Name: "Pelmidone", SetID: other.SetID},
	})
}
