package news

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// Candidate is an edit of substance in a section that can make news.
type Candidate struct {
	schemas.Edit
	Section *schemas.SectionChange
	Kind    string
	// Features describe it to the model.
	Features map[string]float64

	came, went side
	// place is its index among the candidates of its section, and run how many added or removed units stand in a row with it.
	place, run, inRun int
}

// Key names the edit without repeating its words.
func (c *Candidate) Key() string {
	return fmt.Sprintf("%.3x", sha256.Sum256([]byte(c.Old+"\x00"+c.New)))
}

// lead returns the side that a headline shows: the old one only if more went than came.
func (c *Candidate) lead() *side {
	if c.New == "" || c.went.weight() > 2*c.came.weight()+1 {
		return &c.went
	}
	return &c.came
}

// Candidates returns those of a change, in the label's order. Either label may be nil, if it is no longer stored.
// An edit that brings and takes no word, number or pair of words, as a move does, is left out unless it changes a section's kind.
func Candidates(change *schemas.Change, old, new *spl.Label) (all []*Candidate) {
	for i := range change.Sections {
		section := &change.Sections[i]
		for _, edit := range section.Edits {
			if kind := kindOf(section, edit); kind != "" && (edit.Kind != schemas.KindMoved || edit.Severity >= 80) {
				all = append(all, &Candidate{Edit: edit, Section: section, Kind: kind})
			}
		}
	}
	if all == nil {
		return nil
	}
	names := productNames(change, old, new)
	was, is := indexOf(old, all, func(c *Candidate) string { return c.Old }), indexOf(new, all, func(c *Candidate) string { return c.New })
	all = slices.DeleteFunc(all, func(c *Candidate) bool {
		spans := redline.Words(c.Old, c.New)
		c.came = was.compare(c.New, withoutRestated(spans, redline.Inserted), redline.Inserted, c.Kind, names)
		c.went = is.compare(c.Old, withoutRestated(spans, redline.Deleted), redline.Deleted, c.Kind, names)
		return c.came.weight()+c.went.weight() == 0 && !c.turns() && (c.Severity < 90 || c.came.words+c.went.words == 0 && c.Edit.Kind == schemas.KindModified)
	})
	describe(all, change, new)
	return all
}

// Kinds are the values of Headline.Kind, gravest first.
var Kinds = []string{"boxed_warning", "contraindication", "warning", "indication", "dosage", "interaction", "population", "adverse_reaction"}

var kindsByTopic = map[string]string{
	"boxed warning": "boxed_warning", "contraindications": "contraindication", "warnings": "warning", "precautions": "warning",
	"overdosage": "warning", "abuse and dependence": "warning", "adverse reactions": "adverse_reaction", "interactions": "interaction",
	"specific populations": "population", "indications": "indication", "dosage": "dosage",
}

// kindOf returns "" for an edit that is editorial, or stands in a leaflet or any other section that only repeats or explains.
func kindOf(section *schemas.SectionChange, edit schemas.Edit) string {
	if edit.Category != schemas.CategorySafety && edit.Category != schemas.CategoryUse {
		return ""
	}
	return kindsByTopic[redline.Topic(section, edit)]
}

var (
	quantity = regexp.MustCompile(`(?i)\d+(?:\.\d+)?\s*(?:[mµμn]?g|mcg|ml|meq|mmol|units?|kg|tablets?|capsules?|times|hours?|minutes?|days?|weeks?|months?|years?)\b`)
	negation = regexp.MustCompile(`(?i)\b(?:not?|never|cannot|without|unless|once|twice|daily|weekly|monthly)\b|[<>≤≥]`)
)

// turns reports whether a few words changed in a sentence that stayed, and among them a quantity, a frequency, a
// comparison or a negation. Such edits are too rare to learn from, and too grave to miss.
func (c *Candidate) turns() bool {
	if c.Old == "" || c.New == "" || c.came.words > 4 || c.went.words > 4 {
		return false
	}
	// Among adverse reactions, quantities describe trials, and are updated with them.
	advises := c.Kind != "adverse_reaction"
	all := func(pattern *regexp.Regexp, text string) string {
		return strings.Join(strings.Fields(strings.ToLower(strings.Join(pattern.FindAllString(text, -1), ""))), "")
	}
	return advises && all(quantity, inDigits(c.Old)) != all(quantity, inDigits(c.New)) && c.came.numbers+c.went.numbers > 0 || all(negation, c.Old) != all(negation, c.New)
}

var numberWords = []string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"}

func inDigits(text string) string {
	all := strings.Fields(text)
	for i, word := range all {
		if n := slices.Index(numberWords, strings.ToLower(word)); n >= 0 {
			all[i] = strconv.Itoa(n)
		}
	}
	return strings.Join(all, " ")
}
