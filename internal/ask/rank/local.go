package rank

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"
)

// Local is the extractor that needs no LLM. For each part of the question that it is sure enough of, it takes the best unit,
// and then a few that may answer too and say something else.
type Local struct{}

// A part's answer has at most mostUnits, each of at least this Score.
const mostUnits, leastScore = 3, 0.1

// Method names the extractor. It has no prompt.
func (Local) Method() (extractor, prompt string) { return "local", "" }

// Extract never fails.
func (Local) Extract(_ context.Context, task Task) (Pick, error) {
	const gap = 4
	units := slices.Clone(task.Units)
	slices.SortStableFunc(units, func(a, b Offered) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Part-b.Part) })
	var pick Pick
	var taken []Offered
	best, count, quoted, room := map[int]Offered{}, map[int]int{}, map[[2]string]bool{}, answerRoom
	for _, u := range units {
		leader, follows := best[u.Part]
		if !follows {
			leader, best[u.Part] = u, u
		}
		fresh := slices.DeleteFunc(append([]string{u.Text}, u.Context...), func(text string) bool { return quoted[[2]string{u.Section, text}] })
		cost := 0
		for _, text := range fresh {
			cost += utf8.RuneCountInString(text) + gap
		}
		if leader.Confidence < task.Threshold || follows && (cost > room || u.Score < leastScore || u.Strays || count[u.Part] == mostUnits || slices.ContainsFunc(taken, u.repeats)) {
			continue
		}
		for _, text := range fresh {
			quoted[[2]string{u.Section, text}] = true
		}
		room -= cost
		count[u.Part]++
		taken, pick.Units = append(taken, u), append(pick.Units, u.Number)
	}
	return pick, nil
}

// repeats reports whether a unit says again, in another section, what an earlier one said, as Highlights do.
func (o Offered) repeats(earlier Offered) bool {
	return o.Number == earlier.Number || o.Section != earlier.Section && claimOf(o.Text, nil).within(claimOf(earlier.Text, nil), 0.7)
}
