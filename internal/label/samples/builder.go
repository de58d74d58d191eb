package samples

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"html"
	"strings"
	"time"
)

// Section codes that tests often need.
const (
	BoxedWarning      = "34066-1"
	Indications       = "34067-9"
	Dosage            = "34068-7"
	Contraindications = "34070-3"
	Warnings          = "43685-7"
	AdverseReactions  = "34084-4"
	Interactions      = "34073-7"
	HowSupplied       = "34069-5"
	Unclassified      = "42229-5"
)

// Spec describes an invented label. Every field may be left out.
type Spec struct {
	SetID   string // by default SetID(Drug)
	Version int    // by default 1
	Date    string // YYYY-MM-DD; by default as many days into 2024 as the version says
	Drug    string // by default "Testamol"
	Generic string // by default Drug in lower case; also the one active ingredient
	UNII    string // of the active moiety; by default derived from Generic
	Labeler string
	NDC     string
	Form    string // by default TABLET
	Route   string // by default ORAL
	// Type is the document's LOINC code; by default that of a human prescription label.
	Type string
	// Replaces is the id of a set that this one replaces.
	Replaces string
	Sections []Section
}

// Section is a section of an invented label.
type Section struct {
	Code, Title string
	// Text is plain text, a paragraph to a line. XML is SPL markup, which follows it.
	Text, XML string
	// Highlight is plain text for the Highlights.
	Highlight string
	Sections  []Section
}

// Build returns the SPL XML of an invented label with these sections.
func Build(setID string, version int, drug string, sections ...Section) []byte {
	return Spec{SetID: setID, Version: version, Drug: drug, Sections: sections}.XML()
}

// SetID returns a UUID that depends only on the name.
func SetID(name string) string {
	h := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%x-%x-%x-%x-%x", h[:4], h[4:6], h[6:8], h[8:10], h[10:16])
}

func (s Spec) withDefaults() Spec {
	s.Drug = cmp.Or(s.Drug, "Testamol")
	s.SetID = cmp.Or(s.SetID, SetID(s.Drug))
	s.Version = cmp.Or(s.Version, 1)
	s.Date = cmp.Or(s.Date, time.Date(2024, 1, min(s.Version, 366), 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
	s.Generic = cmp.Or(s.Generic, strings.ToLower(s.Drug))
	s.UNII = cmp.Or(s.UNII, "ZZ"+strings.ToUpper(SetID(s.Generic)[:8]))
	s.Labeler = cmp.Or(s.Labeler, "Invented Labs")
	s.NDC = cmp.Or(s.NDC, "00000-001")
	s.Form, s.Route, s.Type = cmp.Or(s.Form, "TABLET"), cmp.Or(s.Route, "ORAL"), cmp.Or(s.Type, "34391-3")
	return s
}

// XML returns the label as SPL. As in real labels, no id but the set's survives from one version to the next.
func (s Spec) XML() []byte {
	s = s.withDefaults()
	esc, ids := html.EscapeString, 0
	nextID := func() string {
		ids++
		return SetID(fmt.Sprint(strings.ToLower(s.SetID), "/", s.Version, "/", ids))
	}
	var b strings.Builder
	fmt.Fprintf(&b, header, nextID(), esc(s.Type), esc(s.Drug), esc(strings.ReplaceAll(s.Date, "-", "")), esc(s.SetID), s.Version, esc(s.Labeler))
	if s.Replaces != "" {
		fmt.Fprintf(&b, replaces, esc(s.Replaces))
	}
	fmt.Fprintf(&b, product, nextID(), esc(s.NDC), esc(s.Drug), esc(s.Form), esc(s.Generic), esc(s.UNII), esc(s.Route))
	writeSections(&b, s.Sections, nextID)
	b.WriteString("</structuredBody></component>\n</document>\n")
	return []byte(b.String())
}

func writeSections(b *strings.Builder, sections []Section, nextID func() string) {
	for _, s := range sections {
		fmt.Fprintf(b, `<component><section><id root="%s"/>`, nextID())
		if s.Code != "" {
			fmt.Fprintf(b, `<code code="%s" codeSystem="2.16.840.1.113883.6.1"/>`, html.EscapeString(s.Code))
		}
		fmt.Fprintf(b, "<title>%s</title>\n<text>%s%s</text>\n", html.EscapeString(s.Title), paragraphs(s.Text), s.XML)
		if s.Highlight != "" {
			fmt.Fprintf(b, "<excerpt><highlight><text>%s</text></highlight></excerpt>\n", paragraphs(s.Highlight))
		}
		writeSections(b, s.Sections, nextID)
		b.WriteString("</section></component>\n")
	}
}

func paragraphs(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString("<paragraph>" + html.EscapeString(strings.TrimSpace(line)) + "</paragraph>")
	}
	return b.String()
}

const header = `<?xml version="1.0" encoding="UTF-8"?>
<document xmlns="urn:hl7-org:v3">
<id root="%s"/><code code="%s" codeSystem="2.16.840.1.113883.6.1"/>
<title>%s (an invented label, not a real medicine)</title>
<effectiveTime value="%s"/><setId root="%s"/><versionNumber value="%d"/>
<author><assignedEntity><representedOrganization><name>%s</name></representedOrganization></assignedEntity></author>
`

const replaces = `<relatedDocument typeCode="RPLC"><relatedDocument><setId root="%s"/><versionNumber value="1"/></relatedDocument></relatedDocument>
`

const product = `<component><structuredBody>
<component><section><id root="%[1]s"/><code code="48780-1" codeSystem="2.16.840.1.113883.6.1"/>
<subject><manufacturedProduct><manufacturedProduct>
<code code="%[2]s"/><name>%[3]s</name><formCode displayName="%[4]s"/>
<asEntityWithGeneric><genericMedicine><name>%[5]s</name></genericMedicine></asEntityWithGeneric>
<ingredient classCode="ACTIB"><quantity><numerator value="10" unit="mg"/><denominator value="1" unit="1"/></quantity>
<ingredientSubstance><code code="%[6]s"/><name>%[5]s</name>
<activeMoiety><activeMoiety><code code="%[6]s"/><name>%[5]s</name></activeMoiety></activeMoiety></ingredientSubstance></ingredient>
<asContent><containerPackagedProduct><code code="%[2]s-30"/></containerPackagedProduct></asContent>
</manufacturedProduct>
<consumedIn><substanceAdministration><routeCode displayName="%[7]s"/></substanceAdministration></consumedIn>
</manufacturedProduct></subject></section></component>
`
