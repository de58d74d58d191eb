package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/schemas"
)

type redlinePage struct {
	schemas.Change
	Versions []int
	// Main holds the sections of substance, or all that there are of the highest category. Minor holds the rest.
	Main, Minor []sectionEdits
	MinorEdits  int
	Split       bool
}

// Reviewable holds for a recorded change, unlike a comparison that was made on demand.
func (p redlinePage) Reviewable() bool { return !p.DetectedAt.IsZero() }

func (s *site) redline(r *http.Request) (view, error) {
	ctx := r.Context()
	change, err := fetch[schemas.Change](ctx, s.api, at("/changes", r.PathValue("id")), nil)
	if err != nil {
		return view{}, err
	}
	p := redlinePage{Change: change, Split: r.URL.Query().Get("view") == "split"}
	var both sides
	if !p.OfWithdrawn() {
		if p.Versions, both, err = s.sidesOf(ctx, change); err != nil {
			return view{}, err
		}
	}
	p.layOut(both)
	return view{template: "redline", Title: change.DrugName + " " + wording.Step(change), Tab: "/", Data: p}, nil
}

func (p redlinePage) OfWithdrawn() bool { return changestore.OfWithdrawn(p.Change) }

// sidesOf also returns the versions of the change's set.
func (s *site) sidesOf(ctx context.Context, change schemas.Change) (versions []int, both sides, err error) {
	set, err := s.set(ctx, change.SetID)
	if err != nil || len(change.Sections) == 0 {
		return set.Versions, both, err
	}
	if both.old, err = s.version(ctx, change.SetID, change.FromVersion); err == nil {
		both.new, err = s.version(ctx, cmp.Or(change.SuccessorSetID, change.SetID), cmp.Or(change.SuccessorVersion, change.ToVersion))
	}
	return set.Versions, both, err
}

// version returns an empty label for version 0, which is the missing side of a label that came or went.
func (s *site) version(ctx context.Context, setID string, version int) (spl.Label, error) {
	if version == 0 {
		return spl.Label{}, nil
	}
	return fetch[spl.Label](ctx, s.api, at("/labels", setID), url.Values{"version": {strconv.Itoa(version)}})
}

func (s *site) compare(r *http.Request) (view, error) {
	from, _ := strconv.Atoi(r.FormValue("from"))
	to, _ := strconv.Atoi(r.FormValue("to"))
	if from < 1 || to < 1 || from == to {
		return view{}, apierr.Invalid("choose two different versions to compare")
	}
	change, err := fetch[schemas.Change](r.Context(), s.api, at("/labels", r.PathValue("id"), "diff"), pick(r.Form, "from", "to"))
	return redirect(withQuery(at("/changes", change.ID), pick(r.Form, "view"))), err
}

func (p *redlinePage) layOut(both sides) {
	number := 0
	for i, section := range p.Sections {
		var shown, folded []placedEdit
		for j, edit := range section.Edits {
			number++
			placed := both.place(edit, section.Edits[:j])
			if placed.number = number; wording.Substantive(edit.Category) && !p.OfWithdrawn() {
				placed.href = at("/changes", p.ID, "uptake")
			}
			if edit.Category == schemas.CategoryEditorial && section.Category != schemas.CategoryEditorial {
				folded = append(folded, placed)
			} else {
				shown = append(shown, placed)
			}
		}
		laid := sectionEdits{
			SectionChange: section, Number: i + 1, Passages: passages(shown),
			Folded: passages(folded), FoldedEdits: len(folded), Source: both.source(section),
		}
		if wording.Substantive(section.Category) || section.Category == p.Category {
			p.Main = append(p.Main, laid)
		} else {
			p.Minor, p.MinorEdits = append(p.Minor, laid), p.MinorEdits+len(section.Edits)
		}
	}
}

// sides are the two versions that a change compares.
type sides struct{ old, new spl.Label }

func (b *sides) place(e schemas.Edit, earlier []schemas.Edit) placedEdit {
	label, refs := b.unitsOf(e)
	placed := placedEdit{Edit: e}
	if len(refs) == 0 {
		return placed
	}
	at, section := refs[0].Unit, label.Section(refs[0].SectionID)
	if at == schemas.TitleUnit {
		placed.unit = spl.Heading
	}
	if section == nil || at < 0 || at >= len(section.Units) {
		return placed
	}
	placed.unit = section.Units[at].Kind
	if n := len(earlier); n > 0 && at > 0 && earlier[n-1].Category == e.Category {
		_, before := b.unitsOf(earlier[n-1])
		placed.continues = len(before) > 0 && before[len(before)-1] == schemas.UnitRef{SectionID: section.ID, Unit: at - 1} &&
			!strings.Contains(section.Text[section.Units[at-1].End:section.Units[at].Start], "\n")
	}
	return placed
}

func (b *sides) unitsOf(e schemas.Edit) (*spl.Label, []schemas.UnitRef) {
	if len(e.NewUnits) > 0 {
		return &b.new, e.NewUnits
	}
	return &b.old, e.OldUnits
}

func (b *sides) source(s schemas.SectionChange) string {
	label, id := &b.new, s.NewSectionID
	if id == "" {
		label, id = &b.old, s.OldSectionID
	}
	if label.Section(id) == nil {
		return ""
	}
	return fmt.Sprintf("%s?version=%d#%s", at("/labels", label.SetID), label.Version, anchor(id))
}
