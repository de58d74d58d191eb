package redline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/label/loinc"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/schemas"
)

// grade is how much a difference matters.
type grade struct {
	category string
	severity int
}

var (
	editorial = grade{schemas.CategoryEditorial, 10}
	packaging = grade{schemas.CategoryPackaging, 20}
	other     = grade{schemas.CategoryOther, 30}
)

func (g grade) or(h grade) grade {
	if h.severity > g.severity {
		return h
	}
	return g
}

// A topic is what a section is about, whatever its code or title in one label. Its grade is that of a change to its substance.
type topic struct {
	name string
	grade
	kinds  []string
	titles *regexp.Regexp
	// standard holds if all its titles mean the same, so that one may replace another.
	standard bool
}

// Topics that rules refer to.
const (
	boxedWarning      = "boxed warning"
	contraindications = "contraindications"
	warnings          = "warnings"
	precautions       = "precautions"
	leaflet           = "patient leaflet"
	howSupplied       = "how supplied"
	majorChanges      = "recent major changes"
	packagePanel      = "package panel"
	productData       = "product data"
)

var unclassified = &topic{name: "unclassified", grade: other}

var topics = sync.OnceValue(func() []*topic {
	var all []*topic
	for _, column := range rulefile.Rows(topicFile) {
		kinds := strings.Fields(column[3])
		for _, kind := range kinds {
			loinc.MustBeKind(kind)
		}
		severity, err := strconv.Atoi(column[2])
		if err != nil {
			panic(err)
		}
		all = append(all, &topic{
			column[0], grade{column[1], severity}, kinds, regexp.MustCompile("^(?:" + column[5] + ")$"), column[4] == "same",
		})
	}
	return all
})

func findTopic(fits func(*topic) bool) *topic {
	if i := slices.IndexFunc(topics(), fits); i >= 0 {
		return topics()[i]
	}
	return unclassified
}

func topicNamed(name string) *topic {
	return findTopic(func(t *topic) bool { return t.name == name })
}

func topicCoded(code string) *topic {
	kind := loinc.Kind(code)
	return findTopic(func(t *topic) bool { return slices.Contains(t.kinds, kind) })
}

func topicTitled(key string) *topic {
	return findTopic(func(t *topic) bool { return t.titles.MatchString(key) })
}

func (t *topic) isSafety() bool { return t.category == schemas.CategorySafety }

func (t *topic) is(names ...string) bool { return slices.Contains(names, t.name) }

// ownTopic reads a section's code and title. Labelers miscode sections, so a title can raise what the code says.
func (p *part) ownTopic() *topic {
	if p.Kind == spl.ProductData {
		return topicNamed(productData)
	}
	coded, titled := topicCoded(p.LOINCCode), topicTitled(p.titleKey)
	if coded == unclassified && p.parent == nil {
		coded = topicCoded(p.TopLOINCCode)
	}
	if coded.is(packagePanel) && !titled.is(leaflet) {
		return coded
	}
	if p.LOINCCode == loinc.OtherSafety && titled.is("storage") {
		return titled
	}
	if coded == unclassified || !coded.isSafety() && titled.severity > coded.severity {
		return titled
	}
	return coded
}

// assignTopics gives each section, and each unit, its topic.
func (v *version) assignTopics() {
	previous, opening := unclassified, true
	for _, p := range v.parts {
		if p.parent != nil {
			p.topic = nestedTopic(p.parent.topic, p.ownTopic())
		} else {
			p.topic = p.topLevelTopic(previous, opening)
			if p.Kind == spl.Body {
				previous = p.topic
				opening = opening && (p.topic == unclassified || p.topic.is(boxedWarning, majorChanges, packagePanel))
			}
		}
		p.assignUnitTopics()
	}
}

func (p *part) topLevelTopic(previous *topic, opening bool) *topic {
	own := p.ownTopic()
	if p.Kind != spl.Body || topicCoded(p.LOINCCode) != unclassified || len(p.items) == 0 {
		return own
	}
	// Hundreds of labels have a boxed warning without its code. It is the warning that comes before everything else.
	if first := p.items[0].key; opening && (strings.HasPrefix(first, "warning") || own.is(warnings)) {
		return topicNamed(boxedWarning)
	}
	if own == unclassified && p.Title == "" {
		own = topicTitled(p.items[0].key)
	}
	warns := func(it *item) bool {
		return pattern("warning").MatchString(it.text) || opening && it.kind == spl.Sentence && len(it.tokens) >= 20
	}
	switch {
	case own != unclassified:
		return own
	case previous.isSafety() && !p.items[0].readsAsImprint():
		return previous // labelers often write subsections as top-level sections
	case slices.ContainsFunc(p.items, warns):
		return topicNamed(precautions)
	case previous.severity > other.severity && !p.items[0].readsAsImprint():
		return previous
	}
	return unclassified
}

func nestedTopic(parent, own *topic) *topic {
	switch {
	case own == unclassified, parent.is(boxedWarning):
		return parent
	case own.is(boxedWarning), parent == unclassified:
		return own
	case parent.is(precautions) && own.isSafety():
		return own // the Highlights format has these at the top level
	case parent.is("clinical pharmacology", "clinical studies", "nonclinical toxicology") && !own.is(warnings, contraindications):
		return parent // these report studies in children or with other drugs, and give no advice
	case parent.is(leaflet):
		return parent
	case parent.is(howSupplied) && own.is("storage"), own.severity > parent.severity:
		return own
	}
	return parent
}

// leafletLength is the least text that a leaflet has. A panel that only mentions one has less after the mention.
const leafletLength = 1500

// assignUnitTopics finds a Medication Guide that was appended to the text of another section.
func (p *part) assignUnitTopics() {
	current := p.topic
	for _, it := range p.items {
		if !current.isSafety() && it.unit >= 0 && len(it.text) < 120 &&
			len(p.Text)-p.Units[it.unit].End > leafletLength && pattern("leaflet").MatchString(it.text) {
			current = topicNamed(leaflet)
		}
		it.topic = current
	}
}

// Topic names what an edit's section is about, such as "adverse reactions". It reads a recorded change, whose
// severity tells the topic but for the few that share one.
func Topic(section *schemas.SectionChange, edit schemas.Edit) string {
	fits := func(t *topic) bool { return t.severity == edit.Severity }
	candidates := []*topic{topicCoded(section.LOINCCode)}
	for _, title := range slices.Backward(strings.Split(section.Path, spl.PathSeparator)) {
		candidates = append(candidates, topicTitled(keyOf(scan(withoutNumbering(normalize(title), titleKind)))))
	}
	candidates = append(candidates, topicCoded(section.TopLOINCCode), findTopic(fits))
	if i := slices.IndexFunc(candidates, fits); i >= 0 {
		return candidates[i].name
	}
	return unclassified.name
}

// TopicOfCodes names what a section is about by its own code or, failing that, its top-level section's.
func TopicOfCodes(own, top string) string { return nestedTopic(topicCoded(top), topicCoded(own)).name }
