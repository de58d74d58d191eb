package rank

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
)

// presence says how surely one concept is found at each unit of a label, from 0 to 1.
type presence struct {
	concept
	// weight is higher for a concept that is rare in the label and binds the answer.
	weight float64
	// own is by the unit's words; framed adds the headings, lead-ins and table headers that it is read under.
	own, framed []float64
	// inSection is the best level anywhere in each section, and inLabel the best of those.
	inSection []float64
	inLabel   float64
}

var roleWeight = map[role]float64{everyday: 0.35, topical: 0.7, binding: 1}

func (d *Document) locate(c concept) presence {
	p := presence{
		concept: c, own: make([]float64, len(d.units)), framed: make([]float64, len(d.units)),
		inSection: make([]float64, len(d.Label.Sections)),
	}
	for _, f := range c.forms {
		for _, i := range d.postings[f.stems[0]] {
			if f.level > p.own[i] && f.in(d.units[i].stems) {
				p.own[i] = f.level
			}
		}
	}
	var holders float64
	for s := range d.Label.Sections {
		heading := c.levelIn(d.headings[s])
		for i := d.first[s]; i < d.first[s+1]; i++ {
			holders += p.own[i]
			if c.number != nil && p.own[i] == 0 && inRange(d.units[i].text, *c.number) {
				p.own[i] = rangeLevel
			}
		}
		for i := d.first[s]; i < d.first[s+1]; i++ {
			p.framed[i] = max(p.own[i], heading, math.Floor(c.preference(d.units[i].kinds)))
			for _, need := range d.units[i].Needs {
				p.framed[i] = max(p.framed[i], p.own[d.first[s]+need])
			}
			p.inSection[s] = max(p.inSection[s], p.framed[i])
		}
		p.inLabel = max(p.inLabel, p.inSection[s])
	}
	// A small label would make every word look common, so rarity is judged as if it had some length.
	const least = 200
	p.weight = roleWeight[c.role] * (1 - c.floor) * math.Log(1+float64(len(d.units)+least)/(holders+2))
	return p
}

func (c concept) levelIn(stems []string) (level float64) {
	for _, f := range c.forms {
		if f.level > level && f.in(stems) {
			level = f.level
		}
	}
	return level
}

// preference says how likely sections of these kinds are to deal with the concept's topic.
func (c concept) preference(kinds kindSet) (best float64) {
	if c.topic == nil {
		return 0
	}
	for key, weight := range c.topic.Sections {
		if kinds.has(key) {
			best = max(best, weight)
		}
	}
	return best
}

// inSameSection is the level of a concept that only a distant part of a unit's section holds.
const inSameSection = 0.35

// near is the level at unit i, counting for less what only its neighbours or its section say.
func (p *presence) near(d *Document, i int) float64 {
	const neighbour, paragraph, reach = 0.8, 0.6, 6
	u := &d.units[i]
	level := max(p.framed[i], inSameSection*p.inSection[u.Section])
	if u.Kind == spl.TableRow && u.declared.has("studies") {
		// A table of results leaves it to the prose around it to name the trial and its patients.
		level = max(level, paragraph*p.inSection[u.Section])
	}
	for j := max(d.first[u.Section], i-reach); j < min(d.first[u.Section+1], i+reach); j++ {
		switch {
		case d.units[j].Block != u.Block && j != i-1:
		case j == i-1 || j == i+1:
			level = max(level, neighbour*p.own[j])
		default:
			level = max(level, paragraph*p.own[j])
		}
	}
	return level
}

const (
	rangeLevel = 0.85
	figure     = `(\d+(?:\.\d+)?)`
	measure    = `(?: ?(?:years?|months?|weeks?|kg|lbs?|ml/min)(?: of age| old)?)?(?: \([^)]*\))?`
)

var (
	between = regexp.MustCompile(figure + measure + ` ?(?:to|-|–|and|through) ?(?:<|≤|less than|under)? ?` + figure)
	upTo    = regexp.MustCompile(`(?:<|≤|less than|below|under|younger than)(?: or equal to)? ?` + figure + `|` + figure + measure + ` (?:or|and) (?:less|under|younger|below)`)
	from    = regexp.MustCompile(`(?:>|≥|greater than|more than|above|over|at least|older than)(?: or equal to)? ?` + figure + `|` + figure + measure + ` (?:or|and) (?:more|over|older|above|greater|up)`)
)

// inRange reports whether text states a range that holds a value. An open range counts only near its bound,
// or "over 2" would hold almost every figure.
func inRange(text string, value float64) bool {
	if !strings.ContainsAny(text, "0123456789") {
		return false
	}
	const stretch = 4
	text = strings.ToLower(text)
	number := func(s string) float64 {
		n, _ := strconv.ParseFloat(s, 64) // the patterns admit only numbers
		return n
	}
	for _, m := range between.FindAllStringSubmatch(text, -1) {
		if number(m[1]) <= value && value <= number(m[2]) {
			return true
		}
	}
	text = between.ReplaceAllString(text, " ")
	for _, m := range upTo.FindAllStringSubmatch(text, -1) {
		if bound := number(m[1] + m[2]); value <= bound && value*stretch >= bound {
			return true
		}
	}
	for _, m := range from.FindAllStringSubmatch(text, -1) {
		if bound := number(m[1] + m[2]); value >= bound && value <= bound*stretch {
			return true
		}
	}
	return false
}
