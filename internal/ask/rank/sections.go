package rank

import (
	_ "embed"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/labelwire/labelwire/internal/label/loinc"
	"github.com/labelwire/labelwire/internal/label/spl"
)

//go:embed data/sections.yaml
var sectionFile []byte

// sectionKind is one entry of data/sections.yaml.
type sectionKind struct {
	Key, Name, Asked string
	Instead          []string
	Title            pattern
	bit              kindSet
}

// kindSet holds a bit for each sectionKind.
type kindSet uint64

func (s kindSet) has(key string) bool { return s&kindByKey[key].bit != 0 }

var sectionKinds, kindByKey = loadSectionKinds()

func loadSectionKinds() ([]*sectionKind, map[string]*sectionKind) {
	var kinds []*sectionKind
	mustLoad(sectionFile, &kinds)
	byKey := map[string]*sectionKind{}
	for i, kind := range kinds {
		loinc.MustBeKind(kind.Key)
		kind.bit = 1 << i
		byKey[kind.Key] = kind
	}
	return kinds, byKey
}

// pattern is a regular expression in a data file.
type pattern struct{ *regexp.Regexp }

func (p *pattern) UnmarshalText(text []byte) (err error) {
	p.Regexp, err = regexp.Compile(string(text))
	return err
}

func mustLoad(file []byte, into any) {
	if err := yaml.Unmarshal(file, into); err != nil {
		panic("evidence: an embedded data file is broken: " + err.Error())
	}
}

func kindsOfCode(code string) (set kindSet) {
	for _, kind := range sectionKinds {
		if loinc.Is(code, kind.Key) {
			set |= kind.bit
		}
	}
	return set
}

func kindsOfTitle(title string) (set kindSet) {
	title = spl.PlainTitle(title)
	for _, kind := range sectionKinds {
		if title != "" && kind.Title.MatchString(title) {
			set |= kind.bit
		}
	}
	return set
}

// classify says of each section what it is declared to be (by a code, or the title of its top-level section),
// and what any title above it calls it.
func classify(label *spl.Label) (declared, titled []kindSet) {
	declared, titled = make([]kindSet, len(label.Sections)), make([]kindSet, len(label.Sections))
	index := map[string]int{}
	front := true
	for i := range label.Sections {
		section := &label.Sections[i]
		index[section.ID] = i
		declared[i] = kindsOfCode(section.LOINCCode) | kindsOfCode(section.TopLOINCCode)
		titled[i] = kindsOfTitle(section.Title)
		if parent, nested := index[section.ParentID]; nested && parent != i {
			declared[i] |= declared[parent]
			titled[i] |= titled[parent]
			continue
		}
		declared[i] |= titled[i]
		front = front && !declared[i].has("indications") && !declared[i].has("description") && !declared[i].has("contraindications")
		if front && looksBoxed(label, section) {
			declared[i] |= kindByKey["boxed"].bit
		}
	}
	return declared, titled
}

var (
	boxedOpening = regexp.MustCompile(`^\W*(WARNINGS?\b|(?i:warnings? ?:|boxed warning))`)
	boxedMention = regexp.MustCompile(`(?i)\b(see|in|the) (also )?(the )?box(ed)? warning`)
)

// looksBoxed tells a boxed warning that lacks its code: a warning at the very front of a prescription label.
func looksBoxed(label *spl.Label, section *spl.Section) bool {
	prescription := slices.ContainsFunc(label.Sections, func(s spl.Section) bool { return loinc.Is(s.LOINCCode, "contraindications") })
	if !prescription || section.Kind == spl.ProductData || loinc.Is(section.LOINCCode, "changes") {
		return false
	}
	return boxedOpening.MatchString(section.Title) || boxedOpening.MatchString(section.Text)
}
