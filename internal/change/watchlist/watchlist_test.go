package watchlist_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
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

func item(kind, value string) watchlist.WatchItem {
	return watchlist.WatchItem{Kind: kind, Value: value}
}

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
		must(t, errors.Join(err, watchlist.KeepKeys(t.Context(), w, label), catalog.Put(t.Context(), w, label)))
		if spec.Replaces != "" {
			must(t, changestore.Claim(t.Context(), w, label.SetID, spec.Replaces))
		}
	}
}

func (w world) edit(name string, edit watchlist.WatchEdit) (report watchlist.WatchReport, err error) {
	ctx := context.Background()
	err = postgres.InTx(ctx, w.Pool, func(tx *postgres.Tx) error {
		report, err = watchlist.Edit(ctx, tx, name, edit)
		return err
	})
	return report, err
}

func (w world) only(t *testing.T, items ...watchlist.WatchItem) {
	t.Helper()
	_, err := w.edit("list", watchlist.WatchEdit{Add: items, Replace: true})
	must(t, err)
}

func (w world) covers(t *testing.T, specs ...samples.Spec) {
	t.Helper()
	scope, err := watchlist.Open(t.Context(), w, "LIST")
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
	for it, want := range map[watchlist.WatchItem][]samples.Spec{
		item(watchlist.Drug, "ORVEXA"):                               {brand},
		item(watchlist.Drug, "orvastine"):                            {brand, generic},
		item(watchlist.Drug, "Orvastine 10 mg tablets"):              {brand, generic},
		item(watchlist.Drug, "33333-444"):                            {generic},
		item(watchlist.Drug, "orvastine 10 MG Oral Tablet [Orvexa]"): {brand},
		item(watchlist.Drug, "ORVASTINE TAB (Birch)"):                {generic},
		item(watchlist.Drug, "33333 *444"):                           {generic},
		item(watchlist.Drug, "liposomal orvastine"):                  nil,
		item(watchlist.Drug, "orvastine 875-125"):                    nil,
		item(watchlist.Drug, "nothingol"):                            nil,
		item(watchlist.Ingredient, "orvastine sodium"):               {brand, generic},
		item(watchlist.Class, "zeta blockers"):                       {brand, generic},
		item(watchlist.Labeler, "alder"):                             {brand, other},
		item(watchlist.NDC, "11111-0555"):                            {other},
		item(watchlist.SetID, strings.ToUpper(other.SetID)):          {other},
		item(watchlist.SetID, brand.SetID[:8]):                       {brand},
	} {
		t.Run(it.Kind+" "+it.Value, func(t *testing.T) {
			w.only(t, it)
			w.covers(t, want...)
		})
	}
}

func TestAListKeepsUpWithItsLabels(t *testing.T) {
	w := start(t)
	w.only(t, item(watchlist.NDC, brand.NDC))
	recoded := brand
	recoded.Version, recoded.NDC = 2, "99999-222"
	w.load(t, recoded)
	w.covers(t, brand)

	second := samples.Spec{SetID: samples.SetID("second"), Drug: "Orvexa", NDC: "77777-001", Replaces: brand.SetID}
	third := samples.Spec{SetID: samples.SetID("third"), Drug: "Orvexa", NDC: "77777-002", Replaces: second.SetID}
	w.load(t, second, third)
	w.covers(t, brand, second, third)
	drugs, err := watchlist.Drugs(t.Context(), w, "list")
	must(t, err)
	equal(t, drugs, []drug.Ref{{Name: "Orvexa", SetID: third.SetID}})

	heir := samples.Spec{SetID: samples.SetID("heir"), Replaces: samples.SetID("never loaded")}
	w.only(t, item(watchlist.SetID, heir.Replaces))
	w.load(t, heir)
	w.covers(t, heir)
}

func TestEdits(t *testing.T) {
	w := start(t)
	orvexa := []watchlist.WatchItem{item(watchlist.Drug, "Orvexa")}
	_, err := w.edit("list", watchlist.WatchEdit{Add: orvexa, Category: "safety", Terms: []string{"rash"}, Sections: []string{"34066-1"}})
	must(t, err)
	report, err := w.edit("list", watchlist.WatchEdit{Add: []watchlist.WatchItem{item(watchlist.Drug, " ORVEXA"), item(watchlist.Drug, "pelmidone")}, Sections: []string{}})
	must(t, err)
	equal(t, report.Rules, watchlist.Rules{Category: "safety", Sections: []string{}, Terms: []string{"rash"}})
	equal(t, []int{report.ItemCount, report.Labels, report.Unmatched}, []int{2, 2, 0})

	for want, edit := range map[string]watchlist.WatchEdit{
		"is no section":   {Sections: []string{"contraindicatons"}},
		"is no term":      {Terms: []string{"--"}},
		"is no NDC":       {Add: []watchlist.WatchItem{item(watchlist.NDC, "12")}},
		"is no drug":      {Add: []watchlist.WatchItem{item(watchlist.Drug, "a\x00b")}, Replace: true},
		"no loaded label": {Add: []watchlist.WatchItem{item(watchlist.SetID, "abcdef12")}},
		"does not hold":   {Remove: append(orvexa, item(watchlist.Class, "Orvexa"))},
	} {
		if _, err := w.edit("list", edit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", edit, err, want)
		}
	}
	w.covers(t, brand, other)
	if _, err := w.edit("a/b", watchlist.WatchEdit{Add: orvexa}); !errors.Is(err, apierr.ErrInvalid) {
		t.Errorf("a bad name gave %v", err)
	}

	_, err = w.edit("list", watchlist.WatchEdit{Remove: orvexa})
	must(t, err)
	w.covers(t, other)
	must(t, watchlist.Delete(t.Context(), w, "list"))
	if _, err := w.edit("list", watchlist.WatchEdit{Category: "use"}); !errors.Is(err, apierr.ErrNotFound) {
		t.Errorf("an edit of a deleted list gave %v", err)
	}
	steps, err := audit.Steps(t.Context(), w, "watchlist:list")
	must(t, err)
	equal(t, len(steps), 4)
}

func TestImport(t *testing.T) {
	w := start(t)
	sheet := []byte("Drug name,NDC,Manufacturer\nOrvexa 10 mg,,Alder\n,33333-444,Birch\nlisinoprill,,\nPelmidone,12,\norvexa 10 MG,,\n")
	report, err := watchlist.Import(t.Context(), w, "list", sheet, watchlist.Upload{})
	must(t, err)
	equal(t, report.Items, []watchlist.WatchMatch{
		{WatchItem: item(watchlist.Drug, "Orvexa 10 mg"), Labels: 1, Row: 2},
		{WatchItem: item(watchlist.NDC, "33333-444"), Labels: 1, Row: 3},
		{WatchItem: item(watchlist.Drug, "lisinoprill"), Row: 4, Hint: "perhaps lisinopril"},
	})
	if len(report.Problems) != 1 || !strings.HasPrefix(report.Problems[0], "row 5") || report.Unmatched != 1 {
		t.Errorf("problems %q, unmatched %d", report.Problems, report.Unmatched)
	}

	for _, bad := range []string{"", "drug\n", "PK\x03\x04broken", "ndc\n11111-555\nnot a code\n"} {
		if _, err := watchlist.Import(t.Context(), w, "list", []byte(bad), watchlist.Upload{Replace: true}); !errors.Is(err, apierr.ErrInvalid) {
			t.Errorf("%q gave %v", bad, err)
		}
	}
	w.covers(t, brand, generic)

	_, err = watchlist.Import(t.Context(), w, "list", []byte("Alder\n"), watchlist.Upload{Replace: true, Column: watchlist.Labeler})
	must(t, err)
	w.covers(t, brand, other)
}

func TestTargets(t *testing.T) {
	w := start(t)
	w.only(t, item(watchlist.Drug, "Depo-Orvex 40 mg/mL injection"), item(watchlist.Class, "zeta blocker"), item(watchlist.Labeler, "Birch"), item(watchlist.NDC, "11111-0555"))
	targets, err := watchlist.PollTargets(t.Context(), w, []string{"list"})
	must(t, err)
	equal(t, targets, watchlist.Targets{
		Drugs: []string{"orvastine", "unloadine", "Depo-Orvex 40 mg/mL injection"}, Labelers: []string{"Birch"}, NDCs: []string{"11111-0555"}, SetIDs: []string{other.SetID},
	})

	must(t, catalog.SetListed(t.Context(), w, other.SetID, false))
	targets, err = watchlist.PollTargets(t.Context(), w, []string{"list"})
	if err != nil || !slices.Contains(targets.Drugs, "pelmidone") {
		t.Errorf("a removed label's successor is not looked for: %v, %v", targets.Drugs, err)
	}

	drugs, err := watchlist.Drugs(t.Context(), w, "list")
	must(t, err)
	equal(t, drugs, []drug.Ref{
		{Name: "orvastine"}, {Name: "Depo-Orvex 40 mg/mL injection"}, {Name: "Orvastine", SetID: generic.SetID}, {Name: "Pelmidone", SetID: other.SetID},
	})
}
