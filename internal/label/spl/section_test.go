package spl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
)

func TestSections(t *testing.T) {
	label := parse(t, withSections(
		`<section><id root="A"/><code code="34066-1"/><effectiveTime value="201107025"/><text>Boxed.</text></section>`,
		`<section><id root="a"/><code code="43683-2"/><title/><effectiveTime/>
			<excerpt><highlight><text>Dosage 1/2025</text></highlight></excerpt></section>`,
		`<section><code code="34070-3"/><title>4 <content>CONTRA</content>INDICATIONS<br/>OF X<sup>2</sup></title>
			<component><section><id root="b"/><code code="34070-3"/><title>4.1 Allergy</title>
				<text><content styleCode="xmChange">Full.</content></text><excerpt><highlight><text>Short.</text></highlight></excerpt>
			</section></component></section>`,
		`<section><id root="c"/><code code="34070-3"/></section>`,
		`<section><id root="d"/><text><renderMultiMedia referencedObject="m"/></text><component>
			<observationMedia ID="m"><text>A carton</text><value><reference value="box.jpg"/></value></observationMedia></component></section>`,
	))
	var got []string
	for _, s := range label.Sections[1:] {
		got = append(got, strings.Join([]string{s.ID, s.ParentID, s.Kind, s.Path, s.Text}, "|"))
	}
	want := []string{
		"a||body|BOXED WARNING|Boxed.",
		"a-3||body|RECENT MAJOR CHANGES|",
		"a-3-highlight|a-3|highlight|HIGHLIGHTS > RECENT MAJOR CHANGES|Dosage 1/2025",
		"section-5||body|4 CONTRAINDICATIONS OF X²|",
		"b|section-5|body|4 CONTRAINDICATIONS OF X² > 4.1 Allergy|Full.",
		"b-highlight|b|highlight|HIGHLIGHTS > 4 CONTRAINDICATIONS OF X² > 4.1 Allergy|Short.",
		"c||body|CONTRAINDICATIONS|",
		"d||body||[Image: box.jpg]",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]spl.Picture{{File: "box.jpg", Description: "A carton"}}, label.Section("d").Images); diff != "" {
		t.Error(diff)
	}
}

func TestTopCodeFollowsAStandardTitle(t *testing.T) {
	for _, c := range []struct{ code, title, markup, want string }{
		{samples.Unclassified, "6 ADVERSE REACTIONS", "", samples.AdverseReactions},
		{"", "Dosage & Administration:", "", samples.Dosage},
		{"", "WARNING: LIVER INJURY", "", samples.BoxedWarning},
		{samples.Unclassified, "BOXED WARNING", "", samples.BoxedWarning},
		{samples.Unclassified, "", p(b("WARNING: LIVER INJURY"), "It may be fatal."), samples.BoxedWarning},
		{samples.Unclassified, "WARNINGS", "", "34071-1"},
		{samples.Unclassified, "About the maker", "", samples.Unclassified},
		{samples.HowSupplied, "WARNINGS", "", samples.HowSupplied},
	} {
		sub := samples.Section{Title: "CONTRAINDICATIONS"}
		got := parse(t, samples.Build("", 1, "", samples.Section{Code: c.code, Title: c.title, XML: c.markup, Sections: []samples.Section{sub}})).Sections
		if got[1].LOINCCode != c.code || got[1].TopLOINCCode != c.want || got[2].TopLOINCCode != c.want {
			t.Errorf("%+v: code %q, top codes %q and %q", c, got[1].LOINCCode, got[1].TopLOINCCode, got[2].TopLOINCCode)
		}
	}
}

func TestPathShowsTheNestingThatWasMeant(t *testing.T) {
	var subsections []samples.Section
	for _, title := range []string{"Oral Use", "In Adults", "Intravenous Use", "Oral Anticoagulants"} {
		subsections = append(subsections, samples.Section{Title: title, Text: "Text."})
	}
	subsections = append(subsections, samples.Section{Title: "Children"}, samples.Section{Text: "Text."})
	var got []string
	for _, s := range parse(t, samples.Build("", 1, "", samples.Section{Title: "D", Sections: subsections})).Sections[2:] {
		got = append(got, s.Path)
	}
	want := []string{"D > Oral Use", "D > Oral Use > In Adults", "D > Intravenous Use", "D > Oral Anticoagulants", "D > Children", "D > Children"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestHeader(t *testing.T) {
	const setID, old = "ABCDEF00-0000-4000-8000-000000000001", "ABCDEF00-0000-4000-8000-000000000002"
	data := samples.Spec{SetID: setID, Version: 1111777777, Date: "2025-03-04", Replaces: old}.XML()
	title := "<title>Testamol (an invented label, not a real medicine)</title>"
	for _, with := range []string{"", "<title/>", "<title>These highlights do not include everything</title>"} {
		l := parse(t, replace(data, title, with))
		got := fmt.Sprint(l.SetID, l.Replaces, l.Version, " ", l.EffectiveDate, " ", l.DrugName, " ", l.GenericName, " ", l.Labeler)
		if want := strings.ToLower(setID+"["+old+"]") + " 1111777777 2025-03-04 Testamol testamol Invented Labs"; got != want {
			t.Errorf("with %q:\ngot  %s\nwant %s", with, got, want)
		}
	}
}

// Labelers copy each other's files, ids and all, and some give a document the id of its set.
func TestReusedIDsDoNotMixLabelsUp(t *testing.T) {
	first := parse(t, withMarkup("First."))
	data := replace(withMarkup("Second."), first.SetID, first.DocumentID)
	second := parse(t, data)
	if id := first.Sections[1].ID; second.SetID != second.DocumentID || second.Section(id).Text != "Second." || first.Section(id).Text != "First." {
		t.Errorf("got %+v and %+v", first, second)
	}
}

func TestProducts(t *testing.T) {
	ingredient := func(class, name string) string {
		return `<ingredient classCode="` + class + `"><ingredientSubstance><name>` + name + `</name></ingredientSubstance></ingredient>`
	}
	route := func(name string) string {
		return `<consumedIn><substanceAdministration><routeCode displayName="` + name + `"/></substanceAdministration></consumedIn>`
	}
	label := parse(t, withSections(
		`<section><subject><manufacturedProduct><manufacturedProduct><name>Duo<suffix>Pack</suffix></name><formCode displayName="KIT"/>
			<part><partProduct>`+ingredient("ACTIM", "ONE")+ingredient("IACT", "WAX")+`</partProduct>`+route("ORAL")+`</part>
			<part><partProduct>`+ingredient("ACTIR", "TWO")+ingredient("CNTM", "DUST")+`</partProduct>`+route("TOPICAL")+`</part>
		</manufacturedProduct></manufacturedProduct></subject></section>`,
		`<section><subject><manufacturedProduct><manufacturedMedicine><code code="1-2"/><name>Oldamol</name>
			<asEntityWithGeneric><genericMedicine><name>tsetamol</name></genericMedicine></asEntityWithGeneric>
			<activeIngredient><quantity><numerator value="125" unit="mg"/><denominator value="5" unit="mL"/></quantity>
				<activeIngredientSubstance><code code="U1"/><name>salt</name>
				<activeMoiety><activeMoiety><code code="U2"/><name>base</name></activeMoiety></activeMoiety></activeIngredientSubstance></activeIngredient>
			<asContent><containerPackagedMedicine><code code="1-2-3"/>
				<asContent><containerPackagedMedicine><code code="1-2-4"/></containerPackagedMedicine></asContent></containerPackagedMedicine></asContent>
		</manufacturedMedicine></manufacturedProduct></subject></section>`,
	))
	want := []spl.Product{
		{Name: "Duo Pack", Form: "KIT", Routes: []string{"ORAL", "TOPICAL"}, Ingredients: []spl.Ingredient{
			{Name: "ONE", Active: true}, {Name: "WAX"}, {Name: "TWO", Active: true}, {Name: "DUST"},
		}},
		{Name: "Oldamol", GenericName: "tsetamol", NDC: "1-2", PackageNDCs: []string{"1-2-3", "1-2-4"}, Ingredients: []spl.Ingredient{
			{Name: "salt", UNII: "U1", Active: true, Moiety: "base", MoietyUNII: "U2", Strength: "125 mg in 5 mL"},
		}},
	}
	if diff := cmp.Diff(want, label.Products[1:]); diff != "" {
		t.Error(diff)
	}
	if label.GenericName != "testamol" || label.Sections[2].Kind != spl.ProductData {
		t.Errorf("generic name %q; the uncoded section is %s", label.GenericName, label.Sections[2].Kind)
	}
}

func TestEstablishmentsAreProductData(t *testing.T) {
	data := replace(samples.Spec{}.XML(), "</representedOrganization>", `<assignedEntity><assignedOrganization><assignedEntity>
		<assignedOrganization><id extension="7"/><name>Plant One</name></assignedOrganization>
		<performance><actDefinition><code displayName="pack"/></actDefinition></performance>
	</assignedEntity></assignedOrganization></assignedEntity></representedOrganization>`)
	if got := parse(t, data).Sections[0].Text; !strings.HasSuffix(got, "Plant One, DUNS 7: PACK") {
		t.Errorf("got %q", got)
	}
}
