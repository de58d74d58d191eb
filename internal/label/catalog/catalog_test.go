package catalog_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/label/archive"
	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// pair holds the same labels in Postgres and in memory.
type pair struct {
	tb     testing.TB
	pool   *pgxpool.Pool
	memory *drug.Memory
}

func newPair(tb testing.TB) pair { return pair{tb, pgtest.Pool(tb), drug.NewMemory()} }

func (p pair) check(err error) {
	p.tb.Helper()
	if err != nil {
		p.tb.Fatal(err)
	}
}

// add stores no text, which the catalogue never reads.
func (p pair) add(xml []byte) {
	ctx := p.tb.Context()
	document, err := spl.Read(xml)
	p.check(err)
	if index := document.ClassIndex; index != nil {
		p.memory.AddClassIndex(index)
		p.check(catalog.PutClassIndex(ctx, p.pool, index))
	}
	label := document.Label
	if label == nil {
		return
	}
	p.memory.Add(label)
	var current int
	p.check(p.pool.QueryRow(ctx, `
		WITH source AS (INSERT INTO sources (sha256, name, state) VALUES ('', '', 'stored') ON CONFLICT DO NOTHING),
		texts AS (INSERT INTO label_texts (set_id, version, source_sha256, renderer, label) VALUES ($1, $2, '', '', '') ON CONFLICT DO NOTHING),
		versions AS (INSERT INTO label_versions (set_id, version, effective_date, drug_name, generic_name, labeler)
			VALUES ($1, $2, $3, '', '', '') ON CONFLICT DO NOTHING)
		INSERT INTO label_sets AS s (set_id, current_version) VALUES ($1, $2)
		ON CONFLICT (set_id) DO UPDATE SET current_version = greatest(s.current_version, $2) RETURNING current_version`,
		label.SetID, label.Version, label.EffectiveDate).Scan(&current))
	if current == label.Version {
		p.check(catalog.Put(ctx, p.pool, label))
	}
}

func (p pair) addReal(names ...string) {
	for _, name := range names {
		for entry := range archive.Walk(testenv.Shared(p.tb, "spl/"+name)) {
			for file := range entry.Files() {
				p.check(file.Err)
				p.add(file.Data)
			}
		}
	}
}

// plan fails unless both catalogues give the same plan.
func (p pair) plan(request schemas.Request) plan.Plan {
	p.tb.Helper()
	stored, err := plan.NewPlanner(catalog.New(p.pool), nil).Plan(p.tb.Context(), request)
	p.check(err)
	held, err := plan.NewPlanner(p.memory, nil).Plan(p.tb.Context(), request)
	p.check(err)
	got, _ := json.Marshal(stored)
	if want, _ := json.Marshal(held); string(got) != string(want) {
		p.tb.Errorf("%s:\nPostgres %s\nmemory   %s", request.Question, got, want)
	}
	return stored
}

func (p pair) expect(request schemas.Request, setIDs ...string) {
	p.tb.Helper()
	var got []string
	for _, target := range p.plan(request).Targets {
		got = append(got, target.Choice.SetID)
	}
	if fmt.Sprint(got) != fmt.Sprint(setIDs) {
		p.tb.Errorf("%s: searched %v, not %v", request.Question, got, setIDs)
	}
}

func TestLabelsAreFoundAndRetired(t *testing.T) {
	p := newPair(t)
	for _, sample := range samples.All() {
		p.add(sample.XML)
	}
	p.expect(schemas.Request{Question: "Veltrazr dose"}, samples.VeltrazorSetID)
	p.expect(schemas.Request{Question: "Compare Dorvexa and Veltrazor"}, samples.DorvexaSetID, samples.VeltrazorSetID)
	p.expect(schemas.Request{Question: "Veltrazor dose", AsOf: "1990-01-01"})
	p.expect(schemas.Request{Question: "dose", SetID: "\x00"})
	if plan := p.plan(schemas.Request{Question: "zeta receptor antagonists warnings"}); len(plan.Targets) != 2 {
		t.Errorf("the class has %d members", len(plan.Targets))
	}

	text := []samples.Section{{Code: samples.Dosage, Title: "DOSAGE", Text: strings.Repeat("Take one. ", 200)}}
	old, other, successor := samples.SetID("old"), samples.SetID("other"), samples.SetID("successor")
	p.add(samples.Spec{SetID: old, Date: "2024-01-01", Sections: text}.XML())
	p.add(samples.Spec{SetID: other, Date: "2020-01-01", Sections: text}.XML())
	dose := schemas.Request{Question: "testamol dose"}
	p.expect(dose, old)
	p.add(samples.Spec{SetID: successor, Date: "2023-01-01", Replaces: old, Sections: text}.XML())
	p.expect(dose, successor)
	p.expect(schemas.Request{Question: "dose", SetID: old}, successor)
	p.check(catalog.SetListed(t.Context(), p.pool, successor, false))
	p.memory.Remove(successor, "2025-01-01")
	p.expect(dose, other)
}

func TestMetforminAmongAllItsLabels(t *testing.T) {
	if testing.Short() {
		t.Skip("it parses 2,719 labels")
	}
	p := newPair(t)
	p.addReal("labels", "release.zip", "class-indexing.zip")
	plan := p.plan(schemas.Request{Question: "What is the maximum dose of metformin?"})
	if len(plan.Targets) != 1 {
		t.Fatalf("got %+v", plan)
	}
	choice := plan.Targets[0].Choice
	t.Logf("%+v", choice)
	if choice.Release != "immediate-release" || choice.Status != "Rx" || !strings.Contains(choice.Why, "from a manufacturer") ||
		!strings.Contains(choice.Warning, "extended-release") || strings.Contains(choice.Warning, "incomplete") {
		t.Errorf("got %+v", choice)
	}
	for _, stub := range []string{"54b25106", "5043d03e"} {
		if plan := p.plan(schemas.Request{Question: "dose", SetID: stub}); len(plan.Targets) != 1 || !strings.Contains(plan.Targets[0].Choice.Warning, "incomplete") {
			t.Errorf("%s is not marked: %+v", stub, plan)
		}
	}
	for _, text := range []string{"statins and myopathy", "Compare metformin ER vs glimepiride", "metforman dose as of 2015", "ibuprofen warnings"} {
		if plan := p.plan(schemas.Request{Question: text}); len(plan.Targets) == 0 {
			t.Errorf("%s: %+v", text, plan.Refusal)
		}
	}
}

// BenchmarkPlan measures the real labels, and then ten copies of each under the same names, which is the worst case.
func BenchmarkPlan(b *testing.B) {
	p := newPair(b)
	p.addReal("labels", "release.zip", "class-indexing.zip")
	planner := plan.NewPlanner(catalog.New(p.pool), nil)
	for _, size := range []string{"x1", "x10"} {
		for _, text := range []string{"Eliquis dose", "metformin dose", "xarelto dose", "statins warnings"} {
			b.Run(size+"/"+text, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					_, err := planner.Plan(b.Context(), schemas.Request{Question: text})
					p.check(err)
				}
			})
		}
		if size == "x1" {
			_, err := p.pool.Exec(b.Context(), `
				CREATE TEMP VIEW copies AS SELECT '-' || n AS n FROM generate_series(1, 9) n;
				INSERT INTO label_sets (set_id, current_version) SELECT set_id || n, current_version FROM label_sets, copies;
				INSERT INTO label_texts (set_id, version, source_sha256, renderer, label) SELECT set_id || n, version, '', '', '' FROM label_texts, copies;
				INSERT INTO label_versions (set_id, version, effective_date, drug_name, generic_name, labeler)
					SELECT set_id || n, version, effective_date, '', '', '' FROM label_versions, copies;
				INSERT INTO catalog_entries (set_id, rules, drug, status, route, release, form, source, originator, incomplete, entry)
					SELECT set_id || n, rules, drug, status, route, release, form, source, originator, incomplete, entry FROM catalog_entries, copies;
				INSERT INTO catalog_keys SELECT k.key, k.role, k.drug, c.id
					FROM catalog_entries c JOIN catalog_entries e ON e.set_id = left(c.set_id, -2) JOIN catalog_keys k ON k.entry = e.id`)
			p.check(err)
		}
	}
}
