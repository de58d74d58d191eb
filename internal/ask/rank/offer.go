package rank

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"
)

// Choice is what came of asking an extractor.
type Choice struct {
	// Units are those chosen, best first.
	Units []Ref `json:"units,omitempty"`
	// Faults holds what was wrong with each failed try. It never repeats the extractor's words.
	Faults []string `json:"faults,omitempty"`
	// Failed is set when the retry was faulty too.
	Failed bool `json:"failed,omitempty"`
	// Picks are the extractor's replies as it gave them. They may repeat the question, so they are kept apart.
	Picks []Pick `json:"-"`
}

// Choose offers the matches to an extractor and turns its pick into units of this label. A faulty pick gets one
// retry with the fault named. An error is an outage.
func (d *Document) Choose(ctx context.Context, extractor Extractor, question, drug string, matches []Match) (Choice, error) {
	const tries = 2
	matches = slices.SortedFunc(slices.Values(matches), func(a, b Match) int { return compareRefs(a.Ref, b.Ref) })
	var choice Choice
	task := Task{Question: question, Drug: drug}
	for range tries {
		task.Units = d.offer(matches)
		pick, err := extractor.Extract(ctx, task)
		switch {
		case errors.Is(err, ErrUnusable):
			task.Fault = "the reply could not be read"
		case err != nil:
			return Choice{}, err
		default:
			choice.Picks = append(choice.Picks, pick)
			if choice.Units, task.Fault = d.resolve(pick, matches); task.Fault == "" {
				return choice, nil
			}
		}
		choice.Faults = append(choice.Faults, task.Fault)
	}
	choice.Failed = true
	return choice, nil
}

func (d *Document) offer(matches []Match) []Offered {
	offered := make([]Offered, len(matches))
	for i, m := range matches {
		u := d.at(m.Ref)
		offered[i] = Offered{Number: i + 1, Section: d.section(u).Path, Text: u.text, Score: m.Score}
		for _, other := range d.companions(m.Ref) {
			offered[i].Context = append(offered[i].Context, d.at(other).text)
		}
	}
	return offered
}

func (d *Document) resolve(pick Pick, matches []Match) (refs []Ref, fault string) {
	numbers := pick.Units
	if len(numbers) == 0 {
		for i, passage := range pick.Passages {
			located := d.locatePassage(passage, matches)
			if located == nil {
				return nil, fmt.Sprintf("passage %d is not whole units of the text offered; give unit numbers instead", i+1)
			}
			numbers = append(numbers, located...)
		}
	}
	for _, n := range numbers {
		if n < 1 || n > len(matches) {
			return nil, fmt.Sprintf("there is no unit %d; the units are numbered 1 to %d", n, len(matches))
		}
		if !slices.Contains(refs, matches[n-1].Ref) {
			refs = append(refs, matches[n-1].Ref)
		}
	}
	return refs, ""
}

// locatePassage returns the numbers of the run of adjacent units that a text matches best, if by 95% or more.
// So close a match says where to look and nothing about truth: a tenfold dose is one character.
func (d *Document) locatePassage(passage string, matches []Match) (numbers []int) {
	flat := func(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }
	passage = flat(passage)
	best := 0.95
	for first := range matches {
		var run []int
		for last := first; last < len(matches); last++ {
			start, end := d.at(matches[first].Ref), d.at(matches[last].Ref)
			if end.Ref != (Ref{start.Section, start.Ref.Unit + last - first}) {
				break
			}
			run = append(run, last+1)
			source := flat(d.section(start).Text[start.Start:end.End])
			longer := float64(max(len(source), len(passage)))
			if float64(min(len(source), len(passage))) < best*longer {
				continue
			}
			if match := 1 - float64(edlib.LevenshteinDistance(source, passage))/longer; match > best || match == best && numbers == nil {
				best, numbers = match, slices.Clone(run)
			}
		}
	}
	return numbers
}
