// Package criteria derives what each recommendation asks of a case from the recommendation's own wording, and checks
// cases against it.
package criteria

import (
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/text/words"
)

// Criterion is a condition on a case.
type Criterion interface {
	Check(c *clinical.Case) Outcome
	fmt.Stringer
}

// Outcome is how a case stands against a criterion.
type Outcome struct {
	Truth clinical.Truth
	// Touched is set when something in the case bears on the criterion, so that its open questions are worth asking.
	Touched bool
	Met     []Evidence
	// Open holds what is unknown and could decide it or, if it is met, what was presumed and could undo it.
	Open []Question
	// Unchecked holds the wording that was not understood and could decide it.
	Unchecked []string
	// Assumed holds sentences that say what was taken for granted.
	Assumed []string
}

// Evidence pairs a criterion with the fact that met it.
type Evidence struct {
	Criterion, Fact string
}

// Question is something unknown. If Text is empty, it is whether the patient has Thing.
type Question struct {
	Text  string
	Thing clinical.Thing
	// Quality or Suspect is what a "yes" would affirm of Thing.
	Quality, Suspect string
	// Inverted is set where a "yes" denies Thing, and Measure where the answer is a test's value.
	Inverted bool
	Measure  string
}

// Group is met when Need of its parts are.
type Group struct {
	Need  int
	Parts []Criterion
}

func all(parts ...Criterion) Criterion {
	var flat []Criterion
	for _, part := range parts {
		if g, ok := part.(Group); ok && g.Need == len(g.Parts) {
			flat = append(flat, g.Parts...)
		} else if part != nil {
			flat = append(flat, part)
		}
	}
	return atLeast(len(flat), flat...)
}

func atLeast(need int, parts ...Criterion) Criterion {
	parts = slices.DeleteFunc(slices.Clone(parts), func(c Criterion) bool { return c == nil })
	switch {
	case len(parts) == 0:
		return nil
	case len(parts) == 1 && need == 1:
		return parts[0]
	}
	return Group{Need: need, Parts: parts}
}

// Check implements Criterion.
func (g Group) Check(c *clinical.Case) Outcome {
	var met, open []Outcome
	for _, part := range g.Parts {
		switch o := part.Check(c); o.Truth {
		case clinical.Yes:
			met = append(met, o)
		case clinical.Unknown:
			open = append(open, o)
		}
	}
	switch {
	case len(met) >= g.Need:
		return merge(clinical.Yes, met)
	case len(met)+len(open) < g.Need:
		return Outcome{Truth: clinical.No}
	}
	// Where the alternatives that the case has touched would be enough, the others are not asked about.
	touched := slices.DeleteFunc(slices.Clone(open), func(o Outcome) bool { return !o.Touched })
	if len(touched) > 0 && len(met)+len(touched) >= g.Need {
		open = touched
	}
	for i := range met {
		met[i].Open = nil
	}
	return merge(clinical.Unknown, append(met, open...))
}

func merge(truth clinical.Truth, parts []Outcome) Outcome {
	sum := Outcome{Truth: truth}
	for _, o := range parts {
		sum.Touched, sum.Unchecked = sum.Touched || o.Touched, words.AppendNew(sum.Unchecked, o.Unchecked...)
		sum.Met, sum.Open, sum.Assumed = words.AppendNew(sum.Met, o.Met...), words.AppendNew(sum.Open, o.Open...), words.AppendNew(sum.Assumed, o.Assumed...)
	}
	return sum
}

func (g Group) String() string {
	var parts []string
	for _, part := range g.Parts {
		if _, nested := part.(Group); nested {
			parts = append(parts, "["+part.String()+"]")
		} else {
			parts = append(parts, part.String())
		}
	}
	switch g.Need {
	case len(parts):
		return strings.Join(parts, " AND ")
	case 1:
		return strings.Join(parts, " OR ")
	}
	return fmt.Sprintf("%d OF: %s", g.Need, strings.Join(parts, "; "))
}

// Leaves returns the criteria under c that are not groups.
func Leaves(c Criterion) []Criterion {
	g, ok := c.(Group)
	if !ok {
		return slices.DeleteFunc([]Criterion{c}, func(c Criterion) bool { return c == nil })
	}
	var leaves []Criterion
	for _, part := range g.Parts {
		leaves = append(leaves, Leaves(part)...)
	}
	return leaves
}

// Unchecked is wording that was not understood. It is never met, and never ruled out.
type Unchecked struct {
	Text string
	// About holds the things that it names.
	About []clinical.Thing
}

// Check implements Criterion.
func (u Unchecked) Check(c *clinical.Case) Outcome {
	return Outcome{Unchecked: []string{u.Text}, Touched: slices.ContainsFunc(u.About, func(thing clinical.Thing) bool {
		_, truth := c.Lookup(thing)
		return truth == clinical.Yes
	})}
}

func (u Unchecked) String() string { return fmt.Sprintf("UNCHECKED %q", u.Text) }

// Age limits the age in whole years.
type Age struct {
	clinical.Range
	// Group is the glossary's term, if the limit came from there.
	Group string
}

// Check implements Criterion.
func (a Age) Check(c *clinical.Case) Outcome {
	if c.Age == nil || c.Age.Within(a.Range) == clinical.Unknown {
		return Outcome{Open: []Question{{Text: AskAge}}}
	}
	return Outcome{Truth: c.Age.Within(a.Range), Met: []Evidence{{a.String(), "age " + c.AgeSaid}}}
}

func (a Age) String() string {
	if a.Group != "" {
		return fmt.Sprintf("%s (age %s)", clinical.Label(a.Group), a.Range)
	}
	return "age " + a.Range.String()
}

// Sex limits a recommendation to people who have the organs of one sex.
type Sex string

// Check implements Criterion.
func (s Sex) Check(c *clinical.Case) Outcome {
	if c.Sex == "" {
		return Outcome{Open: []Question{{Text: AskSex}}}
	}
	o := Outcome{Truth: clinical.TruthOf(c.Sex == string(s)), Met: []Evidence{{string(s), c.Sex}}}
	if c.SexBasis != "" {
		o.Assumed = []string{c.SexBasis}
	}
	return o
}

func (s Sex) String() string { return string(s) }

// The questions that any recommendation may raise.
const (
	AskAge = "How old is the patient?"
	AskSex = "Is the patient female or male?"
)
