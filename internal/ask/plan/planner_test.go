package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/loinc"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
	"github.com/labelwire/labelwire/schemas"
)

// made is an invented label. Its id stands for its set id.
type made struct {
	id, name, actives, form, route, document, category, ndc, source, date, replaces, indications string
	generic, strength, labeler                                                                   string
	version                                                                                      int
	stub                                                                                         bool
}

func (m made) label() *spl.Label {
	product := spl.Product{
		Name: cmp.Or(m.name, m.actives), GenericName: cmp.Or(m.generic, m.actives), Form: cmp.Or(m.form, "TABLET"), Routes: []string{cmp.Or(m.route, "ORAL")},
		MarketingCategory: cmp.Or(m.category, "ANDA"), NDC: m.ndc, SourceNDC: m.source,
	}
	if m.ndc != "" {
		product.PackageNDCs = []string{m.ndc + "-01"}
	}
	for name := range strings.SplitSeq(m.actives, " and ") {
		product.Ingredients = append(product.Ingredients, spl.Ingredient{Name: name, Active: true, Strength: m.strength})
	}
	label := &spl.Label{
		SetID: m.id, Version: max(1, m.version), EffectiveDate: cmp.Or(m.date, "2020-01-01"), DrugName: product.Name, GenericName: product.GenericName,
		Labeler: cmp.Or(m.labeler, "Example Labs"), DocumentName: cmp.Or(m.document, "HUMAN PRESCRIPTION DRUG LABEL"), Products: []spl.Product{product},
		Replaces: strings.Fields(m.replaces),
	}
	if !m.stub {
		label.Sections = []spl.Section{{Kind: spl.Body, TopLOINCCode: loinc.Indications, Text: m.indications + strings.Repeat(" Invented text.", 120)}}
	}
	return label
}

func catalogOf(labels ...made) *drug.Memory {
	catalog := drug.NewMemory()
	for _, m := range labels {
		catalog.Add(m.label())
	}
	return catalog
}

func shelf() *drug.Memory {
	const zeta = "It is a zeta receptor antagonist indicated for examples."
	catalog := catalogOf(
		made{id: "brand", name: "Veltrazor", actives: "zelvaprant hydrochloride", category: "NDA", date: "2019-01-01", ndc: "0001-0001", indications: zeta},
		made{id: "maker", actives: "zelvaprant hydrochloride", date: "2021-01-01", ndc: "00002-002"},
		made{id: "maker", actives: "zelvaprant hydrochloride", date: "2023-01-01", ndc: "00002-002", version: 2},
		made{id: "twin", actives: "zelvaprant hydrochloride", date: "2018-01-01", ndc: "00002-002"},
		made{id: "repack", actives: "zelvaprant", date: "2025-01-01", ndc: "00003-0003", source: "00002-002"},
		made{id: "stub", actives: "zelvaprant", date: "2026-01-01", stub: true},
		made{id: "slow", actives: "zelvaprant", form: "TABLET, EXTENDED RELEASE", date: "2026-01-01"},
		made{id: "shot", actives: "zelvaprant", form: "INJECTION", route: "INTRAVENOUS", date: "2026-01-01"},
		made{id: "vet", actives: "zelvaprant", document: "PRESCRIPTION ANIMAL DRUG LABEL", date: "2026-01-01"},
		made{id: "pair", name: "Duovex", actives: "zelvaprant and quenadrine"},
		made{id: "morla", name: "Dorvexa", actives: "morlaprant", category: "NDA"},
		made{id: "cosmetic", name: "Dorvexa Cosmetic", actives: "tolvexin", category: "BLA"},
		made{id: "merla", actives: "merlaprant"},
		made{id: "cells", name: "Kytravo", actives: "examplecleucel", document: "CELLULAR THERAPY", category: "BLA"},
		made{id: "horse", actives: "equinazole", document: "OTC ANIMAL DRUG LABEL"},
		made{id: "amox", actives: "amoxicillin"},
		made{id: "sert", actives: "sertraline"},
		made{id: "hydra", actives: "hydralazine"},
	)
	catalog.AddClassIndex(&spl.ClassIndex{SetID: "index", Moiety: "MORLAPRANT", Classes: []spl.Class{{Name: "Zeta Receptor Antagonist", Type: "EPC"}}})
	return catalog
}

// searched is the set ids of a plan's targets, or its reason for having none.
func searched(plan Plan) string {
	if plan.Refusal != nil {
		return plan.Refusal.Reason
	}
	var ids []string
	for _, target := range plan.Targets {
		ids = append(ids, target.Choice.SetID)
	}
	return strings.Join(ids, " ")
}

func TestWhichLabelsAreSearched(t *testing.T) {
	const notFound, ambiguous = schemas.ReasonDrugNotFound, schemas.ReasonAmbiguousDrug
	catalog := shelf()
	for _, c := range []struct{ name, question, want, says string }{
		{"newest manufacturer's of the commonest kind", "zelvaprant dose", "maker", "Other release types"},
		{"the choice is explained", "zelvaprant dose", "maker", "newest from a manufacturer"},
		{"salt", "Zelvaprant HCl dose", "maker", ""},
		{"brand", "Veltrazor dose", "brand", ""},
		{"release type", "zelvaprant ER dose", "slow", "asks for extended-release"},
		{"route", "IV zelvaprant dose", "shot", ""},
		{"a route that is not loaded", "dose of zelvaprant eye drops", notFound, "of another kind"},
		{"animal label when named", "veterinary zelvaprant dose", "vet", "not the label of an FDA-approved human drug"},
		{"animal label when not named", "equinazole dose", notFound, "give its set id"},
		{"combination in any order", "quenadrine/zelvaprant dose", "pair", ""},
		{"either ingredient finds a combination", "quenadrine dose", "pair", "No label for quenadrine alone"},
		{"a combination that is not loaded", "amoxicillin-clavulanate dose", notFound, "'amoxicillin-clavulanate'"},
		{"the same, in words", "amoxicillin and clavulanate potassium side effects", notFound, "'amoxicillin and clavulanate potassium'"},
		{"an ingredient, another drug, then the combination", "Is quenadrine, like morlaprant, in the Duovex label?", "pair", ""},
		{"two-word brand", "Dorvexa Cosmetic warnings", "cosmetic", ""},
		{"its first word", "Dorvexa warnings", "morla", ""},
		{"a variant that is not loaded", "Veltrazor PM warnings", notFound, ""},
		{"cell therapy", "Kytravo warnings", "cells", ""},
		{"typo is corrected aloud", "zelvaprnt dose", "maker", "'zelvaprnt' was read as 'zelvaprant'"},
		{"look-alikes", "marlaprant dose", ambiguous, "merlaprant or morlaprant"},
		{"a real drug is no typo", "hydroxyzine dose", notFound, "poll --once --drug hydroxyzine"},
		{"a brand with no label", "Zoloft dose", notFound, "sertraline dose"},
		{"a brand beside its generic name", "Zoloft (sertraline) dose", "sert", ""},
		{"the other drug needs no label", "Does zelvaprant interact with fluconazole?", "maker", "fluconazole"},
		{"the other drug's label is not used for a dose", "dose of fluconazole with zelvaprant", notFound, ""},
		{"package NDC", "warnings for 0001-0001-01", "brand", ""},
		{"11-digit NDC", "warnings for NDC 00001000101", "brand", ""},
		{"NDC with an asterisk", "warnings for 00002-*002-01", "maker", ""},
		{"NDC with spaces", "warnings for 00001 0001 01", "brand", ""},
		{"10-digit NDC", "warnings for 0001000101", "brand", ""},
		{"an NDC is matched whole", "warnings for NDC 0001-0001-02", notFound, ""},
		{"an NDC in two labels", "warnings for NDC 00002-002-01", "maker", "appears in 2 labels"},
		{"a code of another drug", "dose of morlaprant, NDC 0001-0001-01", ambiguous, "label given is for zelvaprant"},
		{"class, from the label and from the index", "warnings of zeta receptor antagonists", "morla maker shot", "may have members"},
		{"comparison", "Compare the warnings of Dorvexa and Veltrazor", "morla brand", ""},
		{"comparison with no topic", "Compare morlaprant vs zelvaprant", "morla maker", "Compare the dosage of morlaprant and zelvaprant"},
		{"date in the question", "zelvaprant dose as of 2020", "brand", "2020-12-31"},
		{"an unknown name near an English word", "What is Sniffex used for?", notFound, "name:sniffex"},
		{"the same, in lower case", "side effects of sniffex", notFound, "'sniffex'"},
		{"a typo is no drug", "maximun dose", schemas.ReasonDrugMissing, ""},
		{"no drug", "What is the maximum dose?", schemas.ReasonDrugMissing, ""},
		{"personal refusals name poison control", "Should I stop my zelvaprant?", schemas.ReasonMedicalAdvice, "poison control"},
	} {
		t.Run(c.name, func(t *testing.T) {
			plan := ask(t, catalog, c.question)
			if whole := fmt.Sprint(plan, plan.Refusal); searched(plan) != c.want || !strings.Contains(whole, c.says) {
				t.Errorf("%s: want %s and %q, got %s: %s", c.question, c.want, c.says, searched(plan), whole)
			}
		})
	}
}

func planFor(t *testing.T, catalog drug.Catalog, request schemas.Request) Plan {
	t.Helper()
	plan, err := NewPlanner(catalog, modeltest.Open(t).Encoder).Plan(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestAsOfHoldsForEveryIntent(t *testing.T) {
	for _, question := range []string{"zelvaprant dose", "Compare zelvaprant and morlaprant", "zeta receptor antagonists warnings"} {
		plan := planFor(t, shelf(), schemas.Request{Question: question, AsOf: "2022-06-01"})
		if !slices.ContainsFunc(plan.Targets, func(t Target) bool { return t.Choice.SetID == "maker" && t.Choice.Version == 1 }) {
			t.Errorf("%s: %+v", question, plan)
		}
	}
}

func TestSeveralSetIDsKeepTheTopic(t *testing.T) {
	for _, question := range []string{
		"Compare the warnings of Dorvexa and Veltrazor", "Compare the dose of morlaprant and zelvaprant ER", "warnings of zeta receptor antagonists",
	} {
		free := planFor(t, shelf(), schemas.Request{Question: question})
		given := planFor(t, shelf(), schemas.Request{Question: question, SetID: "morla, twin,"})
		if searched(given) != "morla twin" || given.Topic != free.Topic || len(given.Alternatives) > 0 {
			t.Errorf("%s: got %+v, want the topic %q", question, given, free.Topic)
		}
	}
	for field, want := range map[string]string{
		"morla,none": schemas.ReasonDrugNotFound, ",": schemas.ReasonDrugNotFound, "morla,morla": "morla", strings.Repeat("morla,", 21): schemas.ReasonBadRequest,
	} {
		if got := searched(planFor(t, shelf(), schemas.Request{Question: "warnings", SetID: field})); got != want {
			t.Errorf("%q: got %s, want %s", field, got, want)
		}
	}
}

func TestNearDuplicatesStayApart(t *testing.T) {
	target := ask(t, shelf(), "zelvaprant dose").Targets[0]
	if target.Brand == nil || target.Brand.SetID != "brand" || len(target.Siblings) == 0 || target.Choice.OtherLabels != 7 {
		t.Errorf("got %+v", target)
	}
}

func TestStubIsUsedOnlyWhenNamedAndIsMarked(t *testing.T) {
	plan := planFor(t, shelf(), schemas.Request{Question: "What is the dose?", SetID: "stub"})
	if searched(plan) != "stub" || !strings.Contains(plan.Targets[0].Choice.Warning, "incomplete") {
		t.Errorf("got %+v", plan)
	}
}

func TestAnswersFollowAReplacement(t *testing.T) {
	catalog := catalogOf(made{id: "old", name: "Veltrazor", actives: "zelvaprant", date: "2024-01-01"})
	before := ask(t, catalog, "zelvaprant dose")
	// The successor is a repackager's, and would lose to the old set on its merits.
	successor := made{id: "new", actives: "zelvaprant", date: "2025-01-01", ndc: "00003-0003", source: "00002-002", replaces: "old"}.label()
	catalog.Add(successor)
	if !slices.ContainsFunc(drug.NewEntry(successor).Subjects(), func(k string) bool { return slices.Contains(before.Subjects, k) }) {
		t.Error("the earlier answer would not be checked again")
	}
	for request, want := range map[[3]string]string{
		{"zelvaprant dose"}: "new", {"Veltrazor dose"}: "new", {"dose", "old"}: "new", {"zelvaprant dose", "", "2024-06-01"}: "old",
	} {
		if got := searched(planFor(t, catalog, schemas.Request{Question: request[0], SetID: request[1], AsOf: request[2]})); got != want {
			t.Errorf("%v: got %s", request, got)
		}
	}
}

func TestClaimToReplaceAnotherDrugIsNotFollowed(t *testing.T) {
	catalog := catalogOf(made{id: "old", actives: "zelvaprant"}, made{id: "wrong", actives: "morlaprant", replaces: "old"})
	if got := searched(ask(t, catalog, "zelvaprant dose")); got != "old" {
		t.Errorf("got %s", got)
	}
}

// probed notes the signatures whose spellings are fetched.
type probed struct {
	drug.Catalog
	signatures []string
}

func (p *probed) Spellings(ctx context.Context, signatures []string) ([]string, error) {
	p.signatures = append(p.signatures, signatures...)
	return p.Catalog.Spellings(ctx, signatures)
}

func TestLookAlikesAreFetchedOnlyForAnUnknownName(t *testing.T) {
	for name, fetched := range map[string]bool{"zelvaprant": false, "zelvaprent": true} {
		catalog := &probed{Catalog: shelf()}
		plan, err := NewPlanner(catalog, modeltest.Open(t).Encoder).Plan(t.Context(), schemas.Request{Question: name + " dose"})
		if err != nil || searched(plan) != "maker" || (len(catalog.signatures) > 0) != fetched {
			t.Errorf("%s: searched %q (%v) after fetching %q", name, searched(plan), err, catalog.signatures)
		}
	}
}

func FuzzPlan(f *testing.F) {
	for _, seed := range []string{"", "?", "\xff\x00", "zelvaprant/", "a-b and", "İ zelvaprant®'s ½", "ndc 1", strings.Repeat("zelvaprant and ", 100)} {
		f.Add(seed, "")
		f.Add("dose", seed)
	}
	catalog := shelf()
	f.Fuzz(func(t *testing.T, question, drug string) {
		if plan := planFor(t, catalog, schemas.Request{Question: question, Drug: drug}); (plan.Refusal == nil) == (len(plan.Targets) == 0) {
			t.Errorf("a plan must refuse or search: %+v", plan)
		}
	})
}

func ask(t *testing.T, catalog drug.Catalog, question string) Plan {
	t.Helper()
	return planFor(t, catalog, schemas.Request{Question: question})
}

func TestANameIsNotCorrectedToOneThatIsNotLoaded(t *testing.T) {
	plan := ask(t, shelf(), "What is the dose of Lisinipril?")
	if plan.Refusal.Text != "No FDA labeling found for 'Lisinipril'." || !slices.Equal(plan.FollowUps, []string{"What is the dose of lisinopril?"}) {
		t.Errorf("got %q, with the follow-ups %q", plan.Refusal.Text, plan.FollowUps)
	}
}

func TestAVariantSpellingLeadsToItsDrug(t *testing.T) {
	catalog := catalogOf(made{id: "listed", actives: "methadone"}, made{id: "british", actives: "sulfazelvide"})
	for question, want := range map[string]string{"methadon dose": "listed", "sulphazelvide dose": "british"} {
		if got := searched(ask(t, catalog, question)); got != want {
			t.Errorf("%q searches %q, want %q", question, got, want)
		}
	}
}

func TestAPersonalQuestionKeepsItsLabelApart(t *testing.T) {
	plan := ask(t, shelf(), "Should I stop my zelvaprant?")
	if plan.Refusal == nil || len(plan.Targets)+len(plan.Subjects) > 0 || len(plan.Related) != 1 || plan.Related[0].Choice.SetID != "maker" || plan.Topic == "" {
		t.Errorf("got %+v", plan)
	}
}

func TestADateOrVersionThatIsNotLoadedIsNamed(t *testing.T) {
	for want, request := range map[string]schemas.Request{
		"'Dorvexa (version 7)'":        {Question: "Dorvexa dose", Version: 7},
		"'Dorvexa (as of 2001-01-01)'": {Question: "Dorvexa dose", AsOf: "2001-01-01"},
	} {
		if plan := planFor(t, shelf(), request); plan.Refusal == nil || !strings.Contains(plan.Refusal.Text, want) || !strings.HasSuffix(plan.Fetch, "--history") {
			t.Errorf("want a refusal for %s, got %+v: %+v", want, plan.Refusal, plan)
		}
	}
}
