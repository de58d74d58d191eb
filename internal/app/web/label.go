package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/label/loinc"
	"github.com/labelwire/labelwire/internal/label/phrasesearch"
	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/schemas"
)

type labelPage struct {
	*spl.Label
	Set      labelstore.Set
	Timeline []timelineEntry
	// Retired is the change by which the label was removed or replaced, if it was.
	Retired *schemas.Change
	// Withdrawn is set if another text once had this version's number.
	Withdrawn bool
	Parts     []labelPart
	// Dated is set if each sentence is shown with its first version.
	Dated bool
}

// timelineEntry is a version, and the change that led to it, if that is recorded.
type timelineEntry struct {
	Version int
	Date    string
	Change  *schemas.Change
}

// labelPart is the Highlights, the body or the product data.
type labelPart struct {
	Kind, Title string
	Sections    []labelSection
}

type labelSection struct {
	Anchor, Title string
	Depth         int
	Boxed         bool
	Blocks        []block
}

func (s *site) label(r *http.Request) (view, error) {
	ctx, query := r.Context(), r.URL.Query()
	label, err := fetch[*spl.Label](ctx, s.api, at("/labels", r.PathValue("id")), pick(query, "version", "as_of"))
	if err != nil {
		return view{}, err
	}
	p := labelPage{Label: label, Dated: query.Get("origins") != ""}
	if p.Set, err = s.set(ctx, label.SetID); err != nil {
		return view{}, err
	}
	changes, err := fetchAll[schemas.Change](ctx, s.api, "/changes", url.Values{"set_id": {label.SetID}, "event": {everyEvent}})
	if err != nil {
		return view{}, err
	}
	p.buildTimeline(changes)
	withdrawals, err := fetchAll[labelstore.Withdrawal](ctx, s.api, at("/labels", label.SetID, "withdrawals"), nil)
	if err != nil {
		return view{}, err
	}
	p.Withdrawn = slices.ContainsFunc(withdrawals, func(w labelstore.Withdrawal) bool { return w.Version == label.Version })
	var origins phrasesearch.Origins
	if p.Dated {
		if origins, err = fetch[phrasesearch.Origins](ctx, s.api, at("/labels", label.SetID, "origins"), url.Values{"version": {strconv.Itoa(label.Version)}}); err != nil {
			return view{}, err
		}
	}
	p.typeset(parseMarks(query["mark"]), origins)
	return view{template: "label", Title: fmt.Sprintf("%s v%d", label.DrugName, label.Version), Tab: "/labels", Data: p}, nil
}

// set takes a whole set id.
func (s *site) set(ctx context.Context, setID string) (labelstore.Set, error) {
	sets, err := fetchAll[labelstore.Set](ctx, s.api, "/labels", url.Values{"name": {setID}})
	if at := slices.IndexFunc(sets, func(set labelstore.Set) bool { return set.SetID == setID }); at >= 0 {
		return sets[at], nil
	}
	return labelstore.Set{}, cmp.Or(err, apierr.NotFound("no loaded label has the set id %q", setID))
}

// buildTimeline makes the timeline, newest first, from the set's changes in their order.
func (p *labelPage) buildTimeline(changes []schemas.Change) {
	dates := map[int]string{p.Version: p.EffectiveDate, p.Set.CurrentVersion: p.Set.EffectiveDate}
	ledTo := map[int]*schemas.Change{}
	for i, change := range changes {
		if change.WithdrawnVersion != 0 {
			continue
		}
		switch change.Event {
		case schemas.EventChanged:
			dates[change.FromVersion], dates[change.ToVersion], ledTo[change.ToVersion] = change.FromDate, change.ToDate, &changes[i]
		case schemas.EventRemoved, schemas.EventReplaced:
			p.Retired = &changes[i]
		case schemas.EventAdded:
			if p.Retired != nil && p.Retired.Event == schemas.EventRemoved && change.DetectedAt.After(p.Retired.DetectedAt) {
				p.Retired = nil
			}
		}
	}
	for _, version := range slices.Backward(p.Set.Versions) {
		p.Timeline = append(p.Timeline, timelineEntry{version, dates[version], ledTo[version]})
	}
}

func (p *labelPage) typeset(marks []mark, origins phrasesearch.Origins) {
	parts := []labelPart{
		{Kind: spl.Highlight, Title: "Highlights"}, {Kind: spl.Body, Title: "Full text"}, {Kind: spl.ProductData, Title: "Product data"},
	}
	setter := typesetter{origin: func(version int) *origin {
		at := slices.Index(origins.Versions, version)
		if at < 1 {
			return nil
		}
		if i := slices.IndexFunc(p.Timeline, func(e timelineEntry) bool { return e.Version == version && e.Change != nil }); i >= 0 {
			return &origin{version, p.Timeline[i].Change.ID}
		}
		return &origin{version, redline.ChangeID(p.SetID, origins.Versions[at-1], version)}
	}}
	depths := map[string]int{}
	for i := range p.Sections {
		section := &p.Sections[i]
		// Such a section only holds a place for its Highlights.
		if section.Title == "" && section.Text == "" && !slices.ContainsFunc(p.Sections, func(s spl.Section) bool { return s.ParentID == section.ID && s.Kind == section.Kind }) {
			continue
		}
		part := &parts[max(0, slices.IndexFunc(parts, func(part labelPart) bool { return part.Kind == section.Kind }))]
		depth := depths[section.Kind+section.ParentID]
		title := section.Title
		if depth == 0 {
			_, name := wording.SplitPath(section.Path)
			if section.TopLOINCCode == loinc.BoxedWarning {
				name = "Boxed warning" // its text starts with the words of its path
			}
			title = cmp.Or(title, name)
		}
		// An untitled section adds no level to the headings below it.
		if depths[section.Kind+section.ID] = depth; title != "" {
			depths[section.Kind+section.ID]++
		}
		own := slices.DeleteFunc(slices.Clone(marks), func(m mark) bool { return m.section != section.ID })
		part.Sections = append(part.Sections, labelSection{
			Anchor: anchor(section.ID), Title: title, Depth: depth, Boxed: section.TopLOINCCode == loinc.BoxedWarning,
			Blocks: setter.blocks(section, own, origins.Sections[section.ID]),
		})
	}
	p.Parts = slices.DeleteFunc(parts, func(part labelPart) bool { return part.Sections == nil })
}

func anchor(sectionID string) string {
	return "s-" + strings.ReplaceAll(url.QueryEscape(sectionID), "%", "_")
}
