package edition

import (
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/text/bm25"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

var crossReference = regexp.MustCompile(`\d+\.\d+\.\d+`)

var severities = map[string]int{schemas.CategorySafety: 70, schemas.CategoryUse: 50, schemas.CategoryEditorial: 5}

// Diff compares two editions recommendation by recommendation, then their glossaries. Recommendations are paired by
// their wording and not by number, because one removal renumbers the rest of its section.
func Diff(from, to *Edition) []schemas.SectionChange {
	partner := pair(from.Recommendations, to.Recommendations)
	renumbered := map[string]string{}
	for j, i := range partner {
		renumbered[from.Recommendations[i].ID] = to.Recommendations[j].ID
	}
	changes := []schemas.SectionChange{}
	for _, r := range from.Recommendations {
		if renumbered[r.ID] == "" {
			edit := schemas.Edit{Old: whole(r)}
			if slices.Contains(to.Missing, r.ID) {
				edit.Note = "the new copy skips this number, so the copy may be at fault"
			}
			changes = append(changes, change(label(r), schemas.KindRemoved, schemas.CategorySafety, edit))
		}
	}
	for j, r := range to.Recommendations {
		i, paired := partner[j]
		if !paired {
			changes = append(changes, change(label(r), schemas.KindAdded, schemas.CategorySafety, schemas.Edit{New: whole(r)}))
			continue
		}
		old := from.Recommendations[i]
		edit := schemas.Edit{Old: whole(old), New: whole(r)}
		switch {
		case substance(renumber(full(old), renumbered)) != substance(full(r)):
			changes = append(changes, change(label(r), schemas.KindModified, schemas.CategorySafety, edit))
		case old.ID != r.ID:
			changes = append(changes, change(label(r), schemas.KindMoved, schemas.CategoryEditorial, edit))
		case full(old) != full(r):
			changes = append(changes, change(label(r), schemas.KindModified, schemas.CategoryEditorial, edit))
		}
	}
	return append(changes, diffTerms(from.Terms, to.Terms)...)
}

// diffTerms matters because the glossary sets the ages of children and the time allowed by each urgency.
func diffTerms(from, to []Passage) []schemas.SectionChange {
	var changes []schemas.SectionChange
	for _, old := range from {
		if !slices.ContainsFunc(to, func(p Passage) bool { return p.ID == old.ID }) {
			changes = append(changes, change("Terms > "+old.Title, schemas.KindRemoved, schemas.CategoryUse, schemas.Edit{Old: old.Text}))
		}
	}
	for _, term := range to {
		i := slices.IndexFunc(from, func(p Passage) bool { return p.ID == term.ID })
		if i < 0 {
			changes = append(changes, change("Terms > "+term.Title, schemas.KindAdded, schemas.CategoryUse, schemas.Edit{New: term.Text}))
		} else if substance(from[i].Text) != substance(term.Text) {
			changes = append(changes, change("Terms > "+term.Title, schemas.KindModified, schemas.CategoryUse, schemas.Edit{Old: from[i].Text, New: term.Text}))
		}
	}
	return changes
}

func change(path, kind, category string, edit schemas.Edit) schemas.SectionChange {
	edit.Kind, edit.Category, edit.Severity = kind, category, severities[category]
	return schemas.SectionChange{Path: path, Kind: kind, Category: category, Severity: edit.Severity, Edits: []schemas.Edit{edit}}
}

func label(r Recommendation) string { return r.SectionPath() + " > " + r.ID }

func whole(r Recommendation) string { return r.ID + " " + full(r) }

func full(r Recommendation) string {
	parts := []string{yearless(r.Text)}
	for _, p := range slices.Concat(r.Annexes, r.Intros) {
		if strings.Contains(p.ID, "annex") || strings.Contains(p.Text, "apply to") {
			parts = append(parts, p.Text)
		}
	}
	return strings.Join(parts, "\n")
}

func yearless(text string) string { return strings.TrimSpace(yearTag.ReplaceAllString(text, "")) }

var notSubstance = regexp.MustCompile(`[^\pL\d.<>≤≥]+|\.\B|\.(\pL)`)

// substance leaves out case, spacing and punctuation, but keeps decimal points, comparisons and the nesting of lists.
func substance(text string) string {
	return notSubstance.ReplaceAllString(strings.ReplaceAll(strings.ToLower(text), "\n  - ", ">"), "$1")
}

func renumber(text string, numbers map[string]string) string {
	return crossReference.ReplaceAllStringFunc(text, func(id string) string {
		if now, ok := numbers[id]; ok {
			return now
		}
		return id
	})
}

// pair maps positions in to onto positions in from, most alike first.
func pair(from, to []Recommendation) map[int]int {
	const leastAlike = 0.5
	before := make([][]string, len(from))
	for i, r := range from {
		before[i] = wordSet(r)
	}
	var candidates []bm25.Hit
	for j, r := range to {
		own := wordSet(r)
		for i, old := range from {
			score := overlap(before[i], own)
			if old.SectionPath() == r.SectionPath() {
				score += 0.1
			}
			if old.ID == r.ID {
				score += 0.01
			}
			if score >= leastAlike {
				candidates = append(candidates, bm25.Hit{Doc: j*len(from) + i, Score: score})
			}
		}
	}
	partner, taken := map[int]int{}, map[int]bool{}
	for _, c := range bm25.Top(candidates, len(candidates)) {
		j, i := c.Doc/len(from), c.Doc%len(from)
		if _, done := partner[j]; !done && !taken[i] {
			partner[j], taken[i] = i, true
		}
	}
	return partner
}

func wordSet(r Recommendation) []string {
	return slices.Compact(slices.Sorted(slices.Values(words.Terms(yearless(r.Text)))))
}

func overlap(a, b []string) float64 {
	if slices.Equal(a, b) {
		return 1
	}
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(a)+len(b)-shared))
}
