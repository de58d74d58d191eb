// Package spl reads FDA Structured Product Labeling XML and renders each section to one canonical text.
package spl

// Label is one version of one label. Its JSON is both the stored form and what `parse` prints.
type Label struct {
	SetID         string    `json:"set_id"`
	DocumentID    string    `json:"document_id"`
	Version       int       `json:"version"`
	EffectiveDate string    `json:"effective_date" doc:"YYYY-MM-DD; YYYY-MM or YYYY if the label says no more, and empty if it gives no date"`
	DrugName      string    `json:"drug_name"`
	GenericName   string    `json:"generic_name"`
	Labeler       string    `json:"labeler"`
	SourceSHA256  string    `json:"source_sha256"`
	DocumentType  string    `json:"document_type" doc:"LOINC code of the document, such as 34391-3"`
	DocumentName  string    `json:"document_type_name"`
	Title         string    `json:"title"`
	Replaces      []string  `json:"replaces,omitempty" doc:"ids of other sets that this one replaces"`
	Renderer      string    `json:"renderer" doc:"version of the rules that made the sections' text"`
	Products      []Product `json:"products"`
	Sections      []Section `json:"sections"`
}

// Product is one marketed product of a label. A kit lists the ingredients and routes of all its parts.
type Product struct {
	Name              string       `json:"name"`
	GenericName       string       `json:"generic_name"`
	NDC               string       `json:"ndc" doc:"the product code, as written in the label"`
	PackageNDCs       []string     `json:"package_ndcs,omitempty"`
	Form              string       `json:"form"`
	Routes            []string     `json:"routes,omitempty"`
	MarketingCategory string       `json:"marketing_category,omitempty"`
	Application       string       `json:"application,omitempty"`
	SourceNDC         string       `json:"source_ndc,omitempty" doc:"the product that this one repackages or relabels"`
	Ingredients       []Ingredient `json:"ingredients,omitempty"`
}

// Ingredient is one substance in a product.
type Ingredient struct {
	Name       string `json:"name"`
	UNII       string `json:"unii,omitempty"`
	Active     bool   `json:"active"`
	Moiety     string `json:"moiety,omitempty"`
	MoietyUNII string `json:"moiety_unii,omitempty"`
	Strength   string `json:"strength,omitempty"`
}

// Kinds of section.
const (
	Body        = "body"
	Highlight   = "highlight"
	ProductData = "product_data"
)

// Section holds its own text, without that of its subsections.
type Section struct {
	ID           string `json:"id"`
	ParentID     string `json:"parent_id"`
	Kind         string `json:"kind" enum:"body,highlight,product_data"`
	LOINCCode    string `json:"loinc_code"`
	TopLOINCCode string `json:"top_loinc_code" doc:"the code of its top-level section"`
	Title        string `json:"title"`
	Path         string `json:"path"`
	Text         string `json:"text"`
	Units        []Unit `json:"units,omitempty"`
	// Images lists the pictures that Text marks as "[Image: file]", in order.
	Images []Picture `json:"images,omitempty"`
}

// Picture is an image that a section shows. Its content is not read.
type Picture struct {
	File        string `json:"file"`
	Description string `json:"description,omitempty"`
}

// UnitKind says what a unit is.
type UnitKind string

// Kinds of unit.
const (
	Sentence    UnitKind = "sentence"
	Heading     UnitKind = "heading" // a heading inside a section's text
	ListItem    UnitKind = "item"    // a list item, or one sentence of a long one
	Caption     UnitKind = "caption"
	TableHeader UnitKind = "header"
	TableRow    UnitKind = "row"
	Footnote    UnitKind = "footnote"
	Image       UnitKind = "image"
)

// Unit is the smallest piece of text that may be quoted or diffed. Units are in order and do not overlap.
type Unit struct {
	Kind UnitKind `json:"kind"`
	// Start and End are byte offsets in the section's text, End excluded.
	Start int `json:"start"`
	End   int `json:"end"`
	// Block numbers the paragraph, whole list or table that holds the unit, within its section.
	Block int `json:"block"`
	// Needs holds the indexes, ascending, of all the section's units without which this one cannot be read:
	// lead-ins, captions, header rows, parent rows, footnotes and the headings above it.
	Needs []int `json:"needs,omitempty"`
}

// UnitText returns the text of the section's i-th unit.
func (s *Section) UnitText(i int) string {
	return s.Text[s.Units[i].Start:s.Units[i].End]
}

// Section returns the section with this id, or nil.
func (l *Label) Section(id string) *Section {
	for i := range l.Sections {
		if l.Sections[i].ID == id {
			return &l.Sections[i]
		}
	}
	return nil
}

// ClassIndex is one of FDA's pharmacologic-class indexing files: the classes of one active moiety.
type ClassIndex struct {
	SetID      string  `json:"set_id"`
	Version    int     `json:"version"`
	Moiety     string  `json:"moiety"`
	MoietyUNII string  `json:"moiety_unii"`
	Classes    []Class `json:"classes"`
}

// Class is a pharmacologic class.
type Class struct {
	Code string `json:"code"`
	Name string `json:"name"` // without the bracketed type
	Type string `json:"type"` // EPC, MoA, PE or Chemical/Ingredient
}

// Document is what an SPL file holds. With neither Label nor ClassIndex, it is of another type, named by TypeName.
type Document struct {
	TypeName   string
	Label      *Label
	ClassIndex *ClassIndex
}
