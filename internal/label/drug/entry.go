package drug

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/loinc"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/words"
)

// Entry is what the catalogue knows of a label.
type Entry struct {
	SetID         string `json:"set_id"`
	Version       int    `json:"version"`
	EffectiveDate string `json:"effective_date"`
	// Name is the label's own name for its product. Drug is its active ingredients without salts, sorted.
	Name        string   `json:"name"`
	Drug        string   `json:"drug"`
	Ingredients []string `json:"ingredients"`
	// Names are all that the label may call its product.
	Names   []string `json:"names"`
	Labeler string   `json:"labeler"`
	Kind    Kind     `json:"kind"`
	// Route and Form are in the label's own words.
	Route  string `json:"route"`
	Form   string `json:"form"`
	Source Source `json:"source"`
	// Originator marks a brand that is sold under its own NDA or BLA.
	Originator bool `json:"originator,omitempty"`
	// Incomplete marks a stub with no prescribing text.
	Incomplete bool `json:"incomplete,omitempty"`
	// Variant is the generic name, where it says more than the ingredients do: a biosimilar's suffix, an ester or "liposomal".
	Variant  string   `json:"variant,omitempty"`
	Classes  []string `json:"classes,omitempty"`
	Replaces []string `json:"replaces,omitempty"`
	// Keys are stored apart, and are absent from a Candidate.
	Keys []Key `json:"-"`
}

// Kind is what makes labels of one drug differ in substance. A label with several routes, release types or forms lists them.
type Kind struct {
	Status  string `json:"status"`
	Route   string `json:"route"`
	Release string `json:"release"`
	Form    string `json:"form"`
}

const listSeparator = ", "

// Source says how close a label is to the holder of the approval.
type Source int

// Sources, the preferred one first.
const (
	Manufacturer Source = iota
	Unapproved          // sold under a monograph, or without an application
	Repackager
)

// Values of Kind.Status, and the Kind.Release of a label that names none.
const (
	StatusRx          = "Rx"
	StatusOTC         = "OTC"
	StatusAnimal      = "animal"
	StatusExport      = "export"
	StatusBulk        = "bulk"
	StatusCompounded  = "compounded"
	StatusHomeopathic = "homeopathic"
	StatusOther       = "other"
	ImmediateRelease  = "immediate-release"
	extendedRelease   = "extended-release"
)

// Rules rises whenever NewEntry would file some label differently, so that stored entries are derived again.
const Rules = 2

// NewEntry derives a label's catalogue entry.
func NewEntry(label *spl.Label) Entry {
	e := Entry{
		SetID: label.SetID, Version: label.Version, EffectiveDate: label.EffectiveDate,
		Name: label.DrugName, Labeler: label.Labeler, Replaces: label.Replaces,
	}
	e.Replaces = slices.DeleteFunc(slices.Clone(e.Replaces), func(id string) bool { return id == e.SetID })
	main := mainIngredients(label)
	for _, ingredient := range main {
		e.Ingredients = words.AppendNew(e.Ingredients, baseName(ingredient.Name, ingredient.Moiety))
	}
	slices.Sort(e.Ingredients)
	e.Drug = cmp.Or(joinDrug(e.Ingredients), baseName(cmp.Or(label.GenericName, label.DrugName), ""), label.SetID)
	e.describeKind(label)
	e.Source, e.Incomplete = sourceOf(label), isStub(label, e.Kind.Status)
	if len(e.Ingredients) == 1 {
		e.Classes, e.Variant = statedClasses(label), e.variantIn(label)
	}
	e.fileUnderKeys(label)
	return e
}

// Subjects are the keys that this label matches among a Plan's Subjects. Links add more, which the catalogue knows.
func (e Entry) Subjects() []string {
	var subjects []string
	for _, k := range e.Keys {
		subjects = words.AppendNew(subjects, k.Text)
	}
	for _, replaced := range e.Replaces {
		subjects = words.AppendNew(subjects, SetKey(replaced))
	}
	return subjects
}

// activeIngredients leaves out a kit's swabs and diluents.
func activeIngredients(product spl.Product) []spl.Ingredient {
	var all, proper []spl.Ingredient
	for _, ingredient := range product.Ingredients {
		name := baseName(ingredient.Name, ingredient.Moiety)
		same := func(i spl.Ingredient) bool { return baseName(i.Name, i.Moiety) == name }
		if !ingredient.Active || name == "" || slices.ContainsFunc(all, same) {
			continue
		}
		if all = append(all, ingredient); !companions[name] {
			proper = append(proper, ingredient)
		}
	}
	if strings.EqualFold(product.Form, "kit") && len(proper) > 0 {
		return proper
	}
	return all
}

// mainIngredients are those of the first product that is not a diluent.
func mainIngredients(label *spl.Label) []spl.Ingredient {
	var first []spl.Ingredient
	for _, product := range label.Products {
		active := activeIngredients(product)
		if len(active) > 0 && !isCompanion(active) {
			return active
		}
		if first == nil {
			first = active
		}
	}
	return first
}

func isCompanion(active []spl.Ingredient) bool {
	return len(active) == 1 && companions[baseName(active[0].Name, active[0].Moiety)]
}

func (e *Entry) describeKind(label *spl.Label) {
	var routes, ownRoutes, releases, forms, ownForms []string
	for _, product := range label.Products {
		for _, route := range product.Routes {
			route = strings.ToLower(route)
			ownRoutes, routes = words.AppendNew(ownRoutes, route), words.AppendNew(routes, cmp.Or(valueIn(route, AspectRoute), route))
		}
		form := strings.ToLower(product.Form)
		ownForms, forms = words.AppendNew(ownForms, form), words.AppendNew(forms, valueIn(form, AspectForm))
		if form != "kit" {
			releases = words.AppendNew(releases, cmp.Or(valueIn(form, AspectRelease), valueIn(product.Name, AspectRelease), ImmediateRelease))
		}
	}
	// The topical part of an injection kit is its alcohol swab.
	if slices.Contains(ownForms, "kit") && slices.Contains(routes, "injected") {
		routes, ownRoutes = words.NewSet("topical").Strip(routes), words.NewSet("topical").Strip(ownRoutes)
	}
	join := func(values []string) string {
		return strings.Join(slices.Sorted(slices.Values(words.NewSet("").Strip(values))), listSeparator)
	}
	e.Kind = Kind{Status: statusOf(label), Route: join(routes), Release: cmp.Or(join(releases), ImmediateRelease), Form: join(forms)}
	e.Route, e.Form = join(ownRoutes), strings.Join(ownForms, "; ")
}

func statusOf(label *spl.Label) string {
	document := strings.ToLower(label.DocumentName)
	category := func(word string) bool {
		return len(label.Products) > 0 && !slices.ContainsFunc(label.Products, func(p spl.Product) bool {
			return !strings.Contains(strings.ToLower(p.MarketingCategory), word)
		})
	}
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(document, word) })
	}
	switch {
	case has("bulk", "further processing", "intermediate") || category("bulk") || category("further processing"):
		return StatusBulk
	case has("animal"):
		return StatusAnimal
	case has("compounded"):
		return StatusCompounded
	case category("export"):
		return StatusExport
	case category("homeopathic"):
		return StatusHomeopathic
	case has("device", "supplement", "cosmetic", "food"):
		return StatusOther
	case label.DocumentType == "34390-5" || has("otc"):
		return StatusOTC
	}
	// Vaccines, cell therapies, plasma derivatives and allergenics are prescription products too.
	return StatusRx
}

var (
	application = regexp.MustCompile(`(?i)^(a?nda|bla)\b`)
	repackaged  = regexp.MustCompile(`(?i)\bre-?(packaged|packed|labell?ed)( and \w+)? by\b`)
)

func sourceOf(label *spl.Label) Source {
	approved, copied := false, len(label.Products) > 0
	for _, product := range label.Products {
		approved = approved || application.MatchString(product.MarketingCategory)
		copied = copied && product.SourceNDC != "" && !sameLabeler(product.SourceNDC, product.NDC)
	}
	// Older repackagers' labels have no source code.
	copied = copied || slices.ContainsFunc(nameWords(label.Labeler), func(word string) bool { return repackagerWords[word] }) ||
		slices.ContainsFunc(label.Sections, func(s spl.Section) bool { return repackaged.MatchString(s.Text[max(0, len(s.Text)-600):]) })
	switch {
	case copied:
		return Repackager
	case approved:
		return Manufacturer
	}
	return Unapproved
}

func sameLabeler(a, b string) bool {
	a, _, _ = strings.Cut(a, "-")
	b, _, _ = strings.Cut(b, "-")
	return a == b
}

// Kinds of section that are not prescribing text.
var notPrescribing = words.NewSet("panel", "product_data", "leaflet", "supplied")

const (
	// The fewest bytes of text that a real prescription label and any other real label have.
	leastRxText    = 1500
	leastOtherText = 100
)

func isStub(label *spl.Label, status string) bool {
	size := 0
	for _, section := range label.Sections {
		if section.Kind == spl.Body && !notPrescribing[loinc.Kind(section.TopLOINCCode)] {
			size += len(section.Text)
		}
	}
	approved := slices.ContainsFunc(label.Products, func(p spl.Product) bool { return application.MatchString(p.MarketingCategory) })
	if status == StatusRx && approved {
		return size < leastRxText
	}
	return size < leastOtherText
}

// String describes a kind without its form.
func (k Kind) String() string {
	parts := []string{k.Route, k.Release, k.Status}
	if k.Release == ImmediateRelease && !strings.Contains(k.Route, "oral") {
		parts[1] = ""
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

// Routes lists the kind's routes.
func (k Kind) Routes() []string { return strings.Split(k.Route, listSeparator) }

// Releases lists the kind's release types.
func (k Kind) Releases() []string { return strings.Split(k.Release, listSeparator) }
