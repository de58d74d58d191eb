package redline

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// window is how many holders of one feature are looked at, which keeps a table of like rows linear.
	window = 12
	// shortlist is how many candidates of one element are scored.
	shortlist = 6
)

// features is a sorted set of strings by which two things may resemble each other.
type features []string

func newFeatures(all []string) features {
	slices.Sort(all)
	return slices.Compact(all)
}

// overlap returns Dice's coefficient, from 0 to 1.
func (f features) overlap(g features) float64 {
	common := 0
	for i, j := 0, 0; i < len(f) && j < len(g); {
		order := cmp.Compare(f[i], g[j])
		if order == 0 {
			common++
		}
		if order <= 0 {
			i++
		}
		if order >= 0 {
			j++
		}
	}
	return 2 * float64(common) / float64(max(1, len(f)+len(g)))
}

// pairUp pairs elements of two lists one to one, best first. Shared features nominate; score decides, and refuses a
// pair with zero. Among equals, the pair nearest in position wins.
func pairUp(as, bs []features, score func(a, b int) float64) []pair {
	holders := map[string][]int{}
	for b, fs := range bs {
		for _, f := range fs {
			holders[f] = append(holders[f], b)
		}
	}
	type candidate struct {
		pair
		score    float64
		distance int
	}
	var candidates []candidate
	for a, fs := range as {
		expected := a * len(bs) / len(as)
		for _, b := range nominate(fs, holders, expected) {
			if s := score(a, b); s > 0 {
				candidates = append(candidates, candidate{pair{a, b}, s, abs(b - expected)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int {
		return cmp.Or(cmp.Compare(y.score, x.score), cmp.Compare(x.distance, y.distance))
	})
	var pairs []pair
	takenA, takenB := make([]bool, len(as)), make([]bool, len(bs))
	for _, c := range candidates {
		if !takenA[c.a] && !takenB[c.b] {
			takenA[c.a], takenB[c.b] = true, true
			pairs = append(pairs, c.pair)
		}
	}
	return pairs
}

// nominate returns the elements that share most with fs, counting rare features for more.
func nominate(fs features, holders map[string][]int, expected int) []int {
	votes := map[int]float64{}
	for _, f := range fs {
		all := holders[f]
		middle, _ := slices.BinarySearch(all, expected)
		start := max(0, min(middle-window/2, len(all)-window))
		for _, b := range all[start:min(len(all), start+window)] {
			votes[b] += 1 / float64(len(all))
		}
	}
	nominees := slices.SortedFunc(maps.Keys(votes), func(x, y int) int {
		return cmp.Or(cmp.Compare(votes[y], votes[x]), cmp.Compare(abs(x-expected), abs(y-expected)), cmp.Compare(x, y))
	})
	return nominees[:min(len(nominees), shortlist)]
}

func abs(n int) int { return max(n, -n) }
