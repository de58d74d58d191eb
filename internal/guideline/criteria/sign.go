package criteria

import (
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// PersistentDays is the duration from which a symptom is taken as persistent. The guideline leaves that to the
// clinician, so answers state the assumption, and a shorter duration is asked about.
const PersistentDays = 21

// Sign asks for a symptom, sign, circumstance or test report.
type Sign struct {
	clinical.Thing
	// Qualities must each be met by one of their alternatives.
	Qualities [][]string
	// Suggests is the condition or sign that it must point to.
	Suggests string
	Days     *clinical.Range
}

// Check implements Criterion.
func (s Sign) Check(c *clinical.Case) Outcome {
	found, truth := c.Lookup(s.Thing)
	if slices.Contains(clinical.Trait(s.Suggests, "kind"), clinical.Sign) {
		// Where a finding need only point to another sign, that sign itself is enough.
		o := Sign{Thing: clinical.Thing{What: s.Suggests}, Qualities: s.Qualities}.Check(c)
		o.Touched = o.Touched || found != nil && s.Where != ""
		return o
	}
	if truth == clinical.No {
		return Outcome{Truth: clinical.No}
	}
	if found == nil {
		near := func(f *clinical.Finding) bool {
			return f.Present != clinical.No && f.Near(s.Thing) && !clinical.HasTrait(f.What, "context")
		}
		q := Question{Thing: s.Thing, Suspect: s.Suggests}
		return Outcome{Touched: s.Suggests == "" && slices.ContainsFunc(c.Findings, near), Open: []Question{q}}
	}
	var outcomes []Outcome
	best := clinical.No
	for _, f := range found {
		outcomes = append(outcomes, s.checkFinding(f))
		best = max(best, outcomes[len(outcomes)-1].Truth)
	}
	return merge(best, slices.DeleteFunc(outcomes, func(o Outcome) bool { return o.Truth != best }))
}

func (s Sign) checkFinding(f *clinical.Finding) Outcome {
	parts := []Outcome{s.checkSuspicion(f), s.checkDays(f)}
	for _, alternatives := range s.Qualities {
		best := Outcome{Truth: clinical.No}
		for _, quality := range alternatives {
			if o := checkQuality(f, quality); o.Truth > best.Truth {
				best = o
			}
		}
		parts = append(parts, best)
	}
	o := merge(slices.MinFunc(parts, func(a, b Outcome) int { return int(a.Truth - b.Truth) }).Truth, parts)
	o.Touched = !clinical.HasTrait(f.What, "context")
	if o.Truth == clinical.Yes {
		o.Met = []Evidence{{s.String(), f.Describe()}}
		if f.Basis != "" {
			o.Assumed = append(o.Assumed, f.Basis)
		}
	}
	return o
}

func checkQuality(f *clinical.Finding, quality string) Outcome {
	if stated, ok := f.Qualities[quality]; ok {
		return Outcome{Truth: clinical.TruthOf(stated)}
	}
	switch {
	case quality == "unexplained":
		return Outcome{Truth: clinical.Yes, Assumed: []string{fmt.Sprintf("No cause was stated for %s, so it counts as unexplained.", f.Thing)}}
	case clinical.Trait(quality, "presumed") != nil:
		return Outcome{Truth: clinical.Yes, Assumed: []string{fmt.Sprintf("Nothing was said to the contrary, so %s counts as %s.", f.Thing, clinical.Label(quality))}}
	case quality == "persistent" && f.Qualities["despite-treatment"]:
		return Outcome{Truth: clinical.Yes}
	case quality == "persistent" && f.Days != nil && f.Days.Min >= PersistentDays:
		return Outcome{Truth: clinical.Yes, Assumed: []string{fmt.Sprintf("Having lasted %d weeks or more, %s counts as persistent.", PersistentDays/7, f.Thing)}}
	}
	text := fmt.Sprintf("Is the %s %s?", f.Thing, clinical.Label(quality))
	return Outcome{Open: []Question{{Text: text, Thing: f.Thing, Quality: quality}}}
}

func (s Sign) checkDays(f *clinical.Finding) Outcome {
	switch {
	case s.Days == nil:
		return Outcome{Truth: clinical.Yes}
	case f.Days != nil && f.Days.Within(*s.Days) != clinical.Unknown:
		return Outcome{Truth: f.Days.Within(*s.Days)}
	}
	return Outcome{Open: []Question{{Text: fmt.Sprintf("How long has the %s lasted?", f.Thing)}}}
}

func (s Sign) checkSuspicion(f *clinical.Finding) Outcome {
	if s.Suggests == "" {
		return Outcome{Truth: clinical.Yes}
	}
	arisesThere := slices.ContainsFunc(clinical.Trait(s.Suggests, "in"), func(site string) bool { return clinical.IsA(f.Where, site) })
	arisesThere = arisesThere || s.Suggests == "cancer"
	if stated, ok := f.Suspects[s.Suggests]; ok {
		return Outcome{Truth: clinical.TruthOf(stated)}
	}
	denied, other := false, false
	for suspect, affirmed := range f.Suspects {
		wider := clinical.IsA(s.Suggests, suspect)
		vague := wider && clinical.Trait(suspect, "vague") != nil && (suspect != "cancer" || arisesThere)
		if affirmed && (clinical.IsA(suspect, s.Suggests) || vague) {
			return Outcome{Truth: clinical.Yes}
		}
		denied, other = denied || !affirmed && wider, other || affirmed && !wider
	}
	if f.Qualities["suspicious"] && arisesThere && !other && !denied {
		return Outcome{Truth: clinical.Yes}
	}
	if denied || other || f.Qualities["normal"] {
		return Outcome{Truth: clinical.No}
	}
	text := fmt.Sprintf("Does the %s suggest %s?", f.Thing, clinical.Label(s.Suggests))
	return Outcome{Open: []Question{{Text: text, Thing: f.Thing, Suspect: s.Suggests}}}
}

func (s Sign) String() string {
	parts := []string{s.Thing.String()}
	for _, alternatives := range s.Qualities {
		var labels []string
		for _, quality := range alternatives {
			labels = append(labels, clinical.Label(quality))
		}
		parts = append(parts, strings.Join(labels, " or "))
	}
	if s.Suggests != "" {
		parts = append(parts, "suggesting "+clinical.Label(s.Suggests))
	}
	if s.Days != nil {
		parts = append(parts, "for "+s.Days.String()+" days")
	}
	return strings.Join(parts, ", ")
}

// Without asks that a competing cause be absent.
type Without struct {
	clinical.Thing
	// Proven is set where the cause must have been excluded. Otherwise one that nobody has stated is taken as absent,
	// just as a symptom with no stated cause is unexplained, and the answer asks about it.
	Proven bool
}

// Check implements Criterion.
func (w Without) Check(c *clinical.Case) Outcome {
	switch found, truth := c.Lookup(w.Thing); {
	case slices.ContainsFunc(found, func(f *clinical.Finding) bool { return !f.Unsure }):
		return Outcome{Truth: clinical.No}
	case truth == clinical.No && (!w.Proven || c.Denies(w.Thing)):
		return Outcome{Truth: clinical.Yes, Met: []Evidence{{w.String(), "no " + w.Thing.String()}}}
	case w.Proven:
		return Outcome{Open: []Question{{Text: fmt.Sprintf("Has %s been excluded?", w.Thing), Thing: w.Thing, Inverted: true}}}
	}
	return Outcome{
		Truth:   clinical.Yes,
		Open:    []Question{{Text: fmt.Sprintf("Is there evidence of %s?", w.Thing), Thing: w.Thing}},
		Assumed: []string{fmt.Sprintf("Nothing was said of %s, so it was not taken as the cause.", w.Thing)},
	}
}

func (w Without) String() string {
	if w.Proven {
		return w.Thing.String() + " excluded"
	}
	return "no " + w.Thing.String()
}
