package rank

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"
)

// Local is the extractor that needs no LLM. It takes the best unit, and then others that are nearly as likely
// and say something new, then its neighbours, while the answer stays short.
type Local struct{}

// Method names the extractor. It has no prompt.
func (Local) Method() (extractor, prompt string) { return "local", "" }

// Extract never fails.
func (Local) Extract(_ context.Context, task Task) (Pick, error) {
	const leastScore, mostUnits, gap = 0.015, 9, 4
	units := slices.Clone(task.Units)
	slices.SortStableFunc(units, func(a, b Offered) int { return cmp.Compare(b.Score, a.Score) })
	var pick Pick
	var taken []Offered
	quoted, room := map[[2]string]bool{}, answerRoom
	units = slices.DeleteFunc(units, func(u Offered) bool { return u.Score < leastScore })
	if len(units) > 0 {
		units = append(units, neighbours(task.Units, units[0])...)
	}
	for _, u := range units {
		if len(taken) == mostUnits {
			break
		}
		if slices.Contains(pick.Units, u.Number) {
			continue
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

// neighbours are the sentences after and before the best one, which often hold its figure or its limit.
func neighbours(offered []Offered, best Offered) (near []Offered) {
	for _, number := range []int{best.Number + 1, best.Number - 1} {
		if number < 1 || number > len(offered) {
			continue
		}
		if u := offered[number-1]; u.Section == best.Section && !strings.HasPrefix(u.Text, "|") {
			near = append(near, u)
		}
	}
	return near
}

// repeats reports whether a unit says again, in another section, what an earlier one said, as Highlights do.
func (o Offered) repeats(earlier Offered) bool {
	return o.Section != earlier.Section && claimOf(o.Text, nil).within(claimOf(earlier.Text, nil), 0.9)
}
