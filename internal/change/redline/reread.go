package redline

import (
	"slices"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// CompareReread is Compare for an old version that was stored by another renderer than the new one. reread is its
// source as the new one's renderer reads it. The edits are those from reread, and their units are those of stored.
func CompareReread(stored, reread, new *spl.Label) schemas.Change {
	change := Compare(reread, new)
	if stored == reread {
		return change
	}
	places := map[string][][]int{}
	for _, section := range change.Sections {
		for i := range section.Edits {
			var refs []schemas.UnitRef
			for _, ref := range section.Edits[i].OldUnits {
				if _, ok := places[ref.SectionID]; !ok {
					places[ref.SectionID] = storedUnits(stored.Section(ref.SectionID), reread.Section(ref.SectionID))
				}
				units := []int{ref.Unit}
				if place := places[ref.SectionID]; place != nil && ref.Unit != schemas.TitleUnit {
					units = place[ref.Unit]
				}
				for _, unit := range units {
					refs = append(refs, schemas.UnitRef{SectionID: ref.SectionID, Unit: unit})
				}
			}
			section.Edits[i].OldUnits = slices.Compact(refs)
		}
	}
	return change
}

// storedUnits gives, for each unit of reread, the unit of stored with the same text, or else all that lie between
// its neighbours there. It is nil for what is no section, as the header is.
func storedUnits(stored, reread *spl.Section) [][]int {
	if stored == nil || reread == nil {
		return nil
	}
	byText := map[string][]int{}
	for i := range stored.Units {
		byText[stored.UnitText(i)] = append(byText[stored.UnitText(i)], i)
	}
	places, next, waiting := make([][]int, len(reread.Units)), 0, 0
	fill := func(end, storedEnd int) {
		var between []int
		for ; next < storedEnd; next++ {
			between = append(between, next)
		}
		for ; waiting < end; waiting++ {
			places[waiting] = between
		}
	}
	for i := range reread.Units {
		same := byText[reread.UnitText(i)]
		if at, _ := slices.BinarySearch(same, next); at < len(same) {
			fill(i, same[at])
			places[i], next, waiting = same[at:at+1], next+1, i+1
		}
	}
	fill(len(reread.Units), len(stored.Units))
	return places
}
