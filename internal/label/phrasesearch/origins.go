package phrasesearch

import (
	"context"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/text/phrase"
	"github.com/labelwire/labelwire/schemas"
)

// Origins says which version brought in each unit of one version of a label.
type Origins struct {
	SetID    string           `json:"set_id"`
	Version  int              `json:"version"`
	Versions []int            `json:"versions" doc:"the loaded ones up to this, ascending; a unit that dates from the first may be older"`
	Sections map[string][]int `json:"sections" doc:"by section id, for each unit, the version since which its words have stood"`
}

// place is where a unit stands. Sections keep neither ids nor titles from version to version.
type place struct{ kind, top string }

// placesOf lists where each wording stands.
func placesOf(label *spl.Label) map[string][]place {
	places := map[string][]place{}
	for i := range label.Sections {
		s := &label.Sections[i]
		for u := range s.Units {
			key := wording(s, u)
			places[key] = append(places[key], place{s.Kind, s.TopLOINCCode})
		}
	}
	return places
}

func wording(s *spl.Section, u int) string {
	text := s.UnitText(u)
	if s.Units[u].Kind == spl.ListItem {
		text = spl.TrimMarker(text)
	}
	return phrase.Key(text)
}

// Trace follows each unit back through the loaded versions until its words differ. Case, punctuation and the edits that between calls editorial do not count.
// A unit that moved keeps its age; one that was copied into another section, such as a boxed warning, is new there.
func Trace(ctx context.Context, db postgres.DB, labels Labels, setID string, version int, between func(from, to int) (schemas.Change, error)) (Origins, error) {
	o := Origins{SetID: setID, Version: version, Sections: map[string][]int{}}
	label, err := labels.Label(ctx, setID, version)
	if err != nil {
		return o, err
	}
	earlier, err := labelstore.VersionsBelow(ctx, db, setID, version)
	if err != nil {
		return o, err
	}
	o.Versions = append(earlier, version)

	var trails []*trail
	for i := range label.Sections {
		s := &label.Sections[i]
		since := slices.Repeat([]int{version}, len(s.Units))
		o.Sections[s.ID] = since
		for u := range since {
			trails = append(trails, &trail{wording(s, u), place{s.Kind, s.TopLOINCCode}, &since[u]})
		}
	}
	newer := placesOf(label)
	for i, v := range slices.Backward(earlier) {
		then, err := labels.LabelBy(ctx, setID, v, label.Renderer)
		if err != nil {
			return o, err
		}
		change, err := between(v, o.Versions[i+1])
		if err != nil {
			return o, err
		}
		older, was := placesOf(then), reworded(change)
		for _, t := range trails {
			if before, ok := was[t.wording]; ok && !slices.Contains(older[t.wording], t.at) {
				t.wording = before
			}
		}
		trails = slices.DeleteFunc(trails, func(t *trail) bool { return !t.follow(older[t.wording], newer[t.wording]) })
		for _, t := range trails {
			*t.since = v
		}
		newer = older
	}
	return o, nil
}

// reworded gives the old wording for the new one of each editorial edit. Of sentences that were joined, it gives the first.
func reworded(change schemas.Change) map[string]string {
	was := map[string]string{}
	for _, section := range change.Sections {
		for _, edit := range section.Edits {
			if edit.Category != schemas.CategoryEditorial || edit.Old == "" {
				continue
			}
			old, _, _ := strings.Cut(edit.Old, "\n")
			for _, new := range append(strings.Split(edit.New, "\n"), edit.New) {
				was[phrase.Key(new)] = phrase.Key(old)
				was[phrase.Key(spl.TrimMarker(new))] = phrase.Key(spl.TrimMarker(old))
			}
		}
	}
	return was
}

// trail is a unit that has been found in every version so far.
type trail struct {
	wording string
	at      place
	since   *int
}

func (t *trail) follow(older, newer []place) bool {
	if slices.Contains(older, t.at) {
		return true
	}
	left := slices.IndexFunc(older, func(p place) bool { return !slices.Contains(newer, p) })
	if left >= 0 {
		t.at = older[left]
	}
	return left >= 0
}
