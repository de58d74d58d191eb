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
	// Offered counts the units that it chose among.
	Offered int `json:"offered"`
	// Units are those chosen, best first.
	Units []Ref `json:"units,omitempty"`
	// Faults holds what was wrong with each failed try. It never repeats the extractor's words.
	Faults []string `json:"faults,omitempty"`
	// Failed is set when the retry was faulty too.
	Failed bool `json:"failed,omitempty"`
	// Picks are the extractor's replies as it gave them. They may repeat the question, so they are kept apart.
	Picks []Pick `json:"-"`
}

// Choose completes a task with the matches, which come best first, and turns the extractor's pick into units of this label.
// A faulty pick gets one retry with the fault named. An error is an outage.
func (d *Document) Choose(ctx context.Context, extractor Extractor, task Task, best []Match) (Choice, error) {
	const tries, fewest = 2, 4
	var choice Choice
	for len(choice.Faults) < tries {
		matches := slices.SortedStableFunc(slices.Values(best), func(a, b Match) int { return compareRefs(a.Ref, b.Ref) })
		task.Units, choice.Offered = d.offer(matches), len(matches)
		pick, err := extractor.Extract(ctx, task)
		switch {
		case errors.Is(err, ErrTooLong) && len(best) > fewest:
			best = best[:len(best)/2]
			continue
		case errors.Is(err, ErrTooLong):
			choice.Faults, choice.Failed = append(choice.Faults, "even the best few units are too long for the extractor"), true
			return choice, nil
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

// offeredSize counts the characters that offering a unit takes.
func (d *Document) offeredSize(ref Ref) int {
	return len(d.section(d.at(ref)).Path) + d.size(append(d.companions(ref), ref))
}

func (d *Document) offer(matches []Match) []Offered {
	offered := make([]Offered, len(matches))
	for i, m := range matches {
		u := d.at(m.Ref)
		offered[i] = Offered{Number: i + 1, Section: d.section(u).Path, Text: u.text, Part: m.Part, Strays: m.Strays, Score: m.Score, Confidence: m.Confidence}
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
