package evidence

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"
)

// Local is the extractor that needs no LLM. It takes the best unit, and then others that are nearly as likely
// and say something new, while the answer stays short.
type Local struct{}

// Method names the extractor. It has no prompt.
func (Local) Method() (extractor, prompt string) { return "local", "" }

// Extract never fails.
func (Local) Extract(_ context.Context, task Task) (Pick, error) {
	const leastScore, mostUnits, gap = 0.05, 8, 4
	units := slices.Clone(task.Units)
	slices.SortStableFunc(units, func(a, b Offered) int { return cmp.Compare(b.Score, a.Score) })
	var pick Pick
	var taken []Offered
	quoted, room := map[[2]string]bool{}, answerRoom
	for _, u := range units {
		if u.Score < leastScore || len(taken) == mostUnits {
			break
		}
		fresh := slices.DeleteFunc(append([]string{u.Text}, u.Context...), func(text string) bool { return quoted[[2]string{u.Section, text}] })
		cost := 0
		for _, text := range fresh {
			cost += utf8.RuneCountInString(text) + gap
		}
		if len(taken) > 0 && (cost > room || slices.ContainsFunc(taken, u.repeats)) {
			continue
		}
		for _, text := range fresh {
			quoted[[2]string{u.Section, text}] = true
		}
		room -= cost
		taken, pick.Units = append(taken, u), append(pick.Units, u.Number)
	}
	return pick, nil
}

// repeats reports whether a unit says again, in another section, what an earlier one said, as Highlights do.
func (o Offered) repeats(earlier Offered) bool {
	return o.Section != earlier.Section && claimOf(o.Text, nil).within(claimOf(earlier.Text, nil), 0.9)
}
