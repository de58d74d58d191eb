// Package emergency finds what in a case needs care now: vital signs and results beyond their limits, presentations
// that it knows, and whatever the tagger takes for one.
package emergency

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/casetagger"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/text/rulefile"
)

// Alarm is a reason to escalate.
type Alarm struct {
	// Why names what it may be, and From holds the clinician's words that show it.
	Why  string
	From []clinical.Span
}

//go:embed presentations.txt
var presentationFile string

type presentation struct {
	name string
	// needs must each have one term that holds.
	needs [][]term
}

type term struct {
	not bool
	clinical.Thing
	// without is a quality that must have been denied, and limit what the age or a result must lie in.
	without string
	limit   *clinical.Range
}

var termPattern = regexp.MustCompile(`^(!)?([a-z-]+?)(?:@([a-z-]+))?(?:/not:([a-z-]+))?(?:([<>]=?)([\d.]+))?$`)

var presentations = sync.OnceValue(func() (all []presentation) {
	for _, line := range rulefile.Entries(presentationFile, " ") {
		name, needs, _ := strings.Cut(line, " = ")
		p := presentation{name: name}
		for _, need := range rulefile.Split(needs, "&") {
			var terms []term
			for _, text := range rulefile.Split(need, "|") {
				m := termPattern.FindStringSubmatch(text)
				if m == nil || m[2] != "age" && clinical.Trait(m[2], "kind") == nil {
					panic(fmt.Sprintf("presentation %q: unknown term %q", name, text))
				}
				t := term{not: m[1] != "", Thing: clinical.Thing{What: m[2], Where: m[3]}, without: m[4]}
				if n, err := strconv.ParseFloat(m[6], 64); err == nil {
					t.limit = new(clinical.Bounded(m[5], n))
				}
				terms = append(terms, t)
			}
			p.needs = append(p.needs, terms)
		}
		all = append(all, p)
	}
	return all
})

// Check returns the presentations that a case fits.
func Check(c *clinical.Case) (alarms []Alarm) {
next:
	for _, p := range presentations() {
		alarm := Alarm{Why: p.name}
		for _, terms := range p.needs {
			met := false
			for _, t := range terms {
				from, holds := t.check(c)
				if met = met || holds != t.not; holds && !t.not && !slices.Contains(alarm.From, from) {
					alarm.From = append(alarm.From, from)
				}
			}
			if !met {
				continue next
			}
		}
		alarms = append(alarms, alarm)
	}
	return alarms
}

func (t term) check(c *clinical.Case) (from clinical.Span, holds bool) {
	switch r := c.Readings[t.What]; {
	case t.What == "age":
		return c.AgeFrom, c.Age != nil && c.Age.Within(*t.limit) == clinical.Yes
	case t.limit != nil:
		return r.From, r.Value != nil && casefacts.InUKUnits(t.What, *r.Value).Within(*t.limit) == clinical.Yes
	}
	found, _ := c.Lookup(t.Thing)
	for _, f := range found {
		if stated, ok := f.Qualities[t.without]; !f.Settled && (t.without == "" || ok && !stated) {
			return f.From, true
		}
	}
	return from, false
}

// The tagger's probability of an emergency from which a message is escalated, and from which that is asked about.
const escalateFrom, askFrom = 0.5, 0.1

// Tagged returns the words that the tagger takes for an emergency, and whether it is sure enough to escalate.
func Tagged(message casefacts.Message) (from []clinical.Span, escalate bool) {
	tags := message.Tags
	if tags.Emergency < askFrom {
		return nil, false
	}
	top := 0.0
	for _, w := range tags.Words {
		top = max(top, w.Danger)
	}
	for i, w := range tags.Words {
		switch last := len(from) - 1; {
		case w.Danger < top/2:
		case last >= 0 && from[last].End >= tags.Words[max(0, i-2)].End:
			from[last] = message.Span(from[last].Start, w.End)
		default:
			from = append(from, message.Span(w.Start, w.End))
		}
	}
	// Of a message with no word that it has learned, it can only guess.
	learned := slices.ContainsFunc(tags.Words, func(w casetagger.Word) bool { return casetagger.HasSeen(strings.ToLower(message.Text[w.Start:w.End])) })
	return from, tags.Emergency >= escalateFrom && learned
}
