package rank_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
)

type madeProduct struct {
	ndc, form, schedule string
	// Each active ingredient is "name value unit per perUnit".
	actives, inactives []string
}

func (p madeProduct) xml() string {
	var b strings.Builder
	fmt.Fprintf(&b, `<subject><manufacturedProduct><manufacturedProduct><code code="%s"/><name>Testamol</name><formCode displayName="%s"/>`, p.ndc, p.form)
	for _, active := range p.actives {
		f := strings.Fields(active)
		fmt.Fprintf(&b, `<ingredient classCode="ACTIB"><quantity><numerator value="%s" unit="%s"/><denominator value="%s" unit="%s"/></quantity>
			<ingredientSubstance><name>%s</name></ingredientSubstance></ingredient>`, f[1], f[2], f[3], f[4], f[0])
	}
	for _, name := range p.inactives {
		fmt.Fprintf(&b, `<ingredient classCode="IACT"><ingredientSubstance><name>%s</name></ingredientSubstance></ingredient>`, name)
	}
	fmt.Fprintf(&b, `<asContent><containerPackagedProduct><code code="%s-30"/></containerPackagedProduct></asContent></manufacturedProduct>
		<subjectOf><approval><id extension="NDA000009"/><code displayName="NDA"/></approval></subjectOf>`, p.ndc)
	if p.schedule != "" {
		fmt.Fprintf(&b, `<subjectOf><policy><code displayName="%s"/></policy></subjectOf>`, p.schedule)
	}
	return b.String() + "</manufacturedProduct></subject>"
}

func labelOf(t *testing.T, products ...madeProduct) *rank.Document {
	t.Helper()
	before, rest, _ := strings.Cut(string(samples.Spec{Sections: []samples.Section{
		{Code: samples.Indications, Title: "USES", Text: "It did well in a controlled trial."},
	}}.XML()), "<subject>")
	_, after, _ := strings.Cut(rest, "</subject>")
	for _, p := range products {
		before += p.xml()
	}
	label, err := spl.Parse([]byte(before + after))
	if err != nil {
		t.Fatal(err)
	}
	return rank.NewDocument(label, nil)
}

// lookUp returns the verified quotes and then the notes, or what happens instead.
func lookUp(t *testing.T, doc *rank.Document, question string) (quoted, notes string) {
	t.Helper()
	w, settled := doc.Search(strings.ReplaceAll(question, "Testamol", ""), []string{"Testamol"}).ProductData(question)
	switch notes = strings.Join(w.Notes, "\n"); {
	case !settled:
		return "searched", notes
	case len(w.Units) == 0:
		return "refused", notes
	}
	selections, err := doc.Select(w.Units)
	if err != nil {
		t.Fatal(err)
	}
	quotes, err := quote.Cut(doc.Label, selections, nil, "")
	if faults := quote.Faults(quote.Verify(quotes, []*spl.Label{doc.Label})); err != nil || len(faults) > 0 {
		t.Fatalf("%v, %+v", err, faults)
	}
	return quote.Render(quotes), notes
}

func TestProductData(t *testing.T) {
	plain := labelOf(t,
		madeProduct{"00000-001", "TABLET", "CIV", []string{"testamol 0.5 mg 1 1"}, []string{"LACTOSE MONOHYDRATE", "TALC"}},
		madeProduct{"00000-002", "TABLET", "CIV", []string{"testamol 5 mg 1 1"}, []string{"TALC", "LACTOSE MONOHYDRATE"}},
		madeProduct{"00000-003", "SOLUTION", "", []string{"testamol 50 mg 5 mL"}, []string{"CHERRY", "FD&amp;C YELLOW NO. 5"}})
	pair := labelOf(t,
		madeProduct{ndc: "00000-001", form: "TABLET", actives: []string{"testamol 10 mg 1 1", "quenadrine 12.5 mg 1 1"}},
		madeProduct{ndc: "00000-002", form: "TABLET", actives: []string{"testamol 20 mg 1 1", "quenadrine 25 mg 1 1"}})
	for _, c := range []struct {
		doc                         *rank.Document
		question, want, avoid, note string
	}{
		{plain, "What is the NDA number of Testamol?", "NDA000009", "", "listed for 00000-002 (5 mg) and 00000-003 (50 mg in 5 mL) too"},
		{plain, "Testamol NDCs", "00000-001-30|00000-002-30|00000-003-30", "", "coded data"},
		{plain, "NDC for Testamol 5 mg", "00000-002-30", "00000-001|00000-003", "1 of this label's 3 products"},
		{plain, "NDC for Testamol 500 mcg tablets", "00000-001-30", "00000-002", ""},
		{plain, "NDC for Testamol 0.5 mg and 5 mg", "00000-001-30|00000-002-30", "00000-003", ""},
		{plain, "package code of Testamol 10 mg per mL", "00000-003-30", "00000-001", ""},
		{plain, "NDC of Testamol 1%", "00000-003-30", "00000-001", ""},
		{plain, "NDC of Testamol 5", "00000-002-30", "00000-001", ""},
		{plain, "NDC of Testamol, bottle of 5", "00000-001-30|00000-002-30", "", ""},
		{plain, "NDC of Testamol 7 mg", "refused", "", "no strength of 7 mg"},
		{plain, "NDC of Testamol solution 5 mg", "refused", "", "50 mg in 5 mL"},
		{plain, "Does Testamol come in 7 mg?", "0.5 mg|50 mg in 5 mL", "", "no strength of 7 mg"},
		{plain, "What strength is Testamol 00000000230?", "testamol 5 mg", "0.5 mg", ""},
		{plain, "excipients of Testamol solution", "CHERRY", "TALC", ""},
		{plain, "inactive ingredients of Testamol", "TALC|CHERRY", "", "listed for 00000-002 (5 mg) too"},
		{plain, "Does Testamol contain lactose?", "00000-001|00000-002|LACTOSE", "TALC", "no 'lactose' for 00000-003"},
		{plain, "Is there tartrazine in Testamol?", "YELLOW NO. 5", "TALC", ""},
		{plain, "Is Testamol gelatin-free?", "TALC|CHERRY", "", "could still be there"},
		{plain, "Does Testamol contain cherry?", "CHERRY", "TALC", ""},
		{plain, "Is Testamol a controlled substance?", "Schedule: CIV", "", "no DEA schedule for 00000-003"},
		{pair, "Is Testamol controlled?", "refused", "", "gives no DEA schedule"},
		{pair, "NDC of Testamol 20/25", "00000-002-30", "00000-001", ""},
		{pair, "NDC of Testamol 10-12.5 mg", "00000-001-30", "00000-002", ""},
		{pair, "NDC of Testamol 10 mg / 25 mg", "refused", "", "no strength"},

		{pair, "Does Testamol contain lactose?", "searched", "", ""},
		{plain, "Does Testamol contain gluten?", "searched", "", ""},
		{plain, "Can I have alcohol with Testamol?", "searched", "", ""},
		{plain, "Can Testamol be taken with products that contain talc?", "searched", "", ""},
		{plain, "Which strength of Testamol is recommended?", "searched", "", ""},
		{plain, "What is the dosing schedule of Testamol?", "searched", "", ""},
		{plain, "Was Testamol tested in a controlled trial?", "searched", "", ""},
	} {
		t.Run(c.question, func(t *testing.T) {
			quoted, notes := lookUp(t, c.doc, c.question)
			wrong := !strings.Contains(notes, c.note)
			for want := range strings.SplitSeq(c.want, "|") {
				wrong = wrong || !strings.Contains(quoted, want)
			}
			for avoid := range strings.SplitSeq(c.avoid, "|") {
				wrong = wrong || avoid != "" && strings.Contains(quoted, avoid)
			}
			if wrong {
				t.Errorf("got\n%s\n%s", quoted, notes)
			}
		})
	}
}

func TestNoProductIsLeftOutSilently(t *testing.T) {
	var many []madeProduct
	for i := range 200 {
		many = append(many, madeProduct{ndc: fmt.Sprintf("00000-%03d", i), form: "TABLET", actives: []string{fmt.Sprintf("testamol %d mg 1 1", i+1)}})
	}
	if quoted, notes := lookUp(t, labelOf(t, many...), "Testamol NDCs"); strings.Contains(quoted, "00000-199") || !strings.Contains(notes, "Not quoted, for length") {
		t.Errorf("%d characters, with the notes %q", len(quoted), notes)
	}
}
