package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/change/uptake"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/schemas"
)

type uptakePage struct {
	Change schemas.Change
	uptake.Uptake
	// Chosen holds the edits that were asked about. It is empty for the whole change.
	Chosen   []schemas.Edit
	Bars     []editBar
	Peers    []peerBar
	Unjudged []uptake.PeerLabel
	Recalled paging.Page[recalled]
}

// bar is a count of labels or edits in three parts.
type bar struct{ Has, Lacks, NotJudged int }

func (b bar) Judged() int { return b.Has + b.Lacks }

func (b bar) Percent(part int) string {
	return fmt.Sprintf("%.2f%%", 100*float64(part)/float64(max(1, b.Judged()+b.NotJudged)))
}

type editBar struct {
	uptake.AdoptedEdit
	Bar      bar
	Passages []passage
}

type peerBar struct {
	uptake.PeerLabel
	Bar bar
}

type recalled struct {
	schemas.Answer
	// Quoted is set if it quoted words that the chosen edits changed.
	Quoted bool
}

func (s *site) uptake(r *http.Request) (view, error) {
	ctx, path, query := r.Context(), at("/changes", r.PathValue("id")), r.URL.Query()
	change, err := fetch[schemas.Change](ctx, s.api, path, nil)
	if err != nil {
		return view{}, err
	}
	p := uptakePage{Change: change}
	if p.Chosen, err = chosenEdits(change, query); err != nil {
		return view{}, err
	}
	if p.Uptake, err = fetch[uptake.Uptake](ctx, s.api, path+"/uptake", nil); err != nil {
		return view{}, err
	}
	p.chart()
	p.Recalled, err = s.recalled(ctx, change.ID, query.Get("cursor"), p.Chosen)
	return view{template: "uptake", Title: fmt.Sprintf("Uptake of %s %s", change.DrugName, wording.Step(change)), Tab: "/", Data: p}, err
}

// chosenEdits returns those numbered from `first` to `last`, counting through the change's sections from 1.
func chosenEdits(change schemas.Change, query url.Values) ([]schemas.Edit, error) {
	if !query.Has("first") {
		return nil, nil
	}
	var all []schemas.Edit
	for _, section := range change.Sections {
		all = append(all, section.Edits...)
	}
	first, _ := strconv.Atoi(query.Get("first"))
	last, _ := strconv.Atoi(query.Get("last"))
	if last = max(first, last); first < 1 || last > len(all) {
		return nil, apierr.NotFound("this change has no such edit: it has %d", len(all))
	}
	return all[first-1 : last], nil
}

func (p *uptakePage) chart() {
	// Labels of another kind can outnumber the rest, and would shrink each bar to a sliver. They are listed apart.
	bySet, otherKinds := map[string]bar{}, map[string]bool{}
	for _, label := range p.Labels {
		otherKinds[label.SetID] = label.NotJudged != ""
	}
	for _, e := range p.Edits {
		if p.Chosen != nil && !slices.ContainsFunc(p.Chosen, func(c schemas.Edit) bool { return c.Old == e.Old && c.New == e.New }) {
			continue
		}
		unjudged := slices.DeleteFunc(slices.Clone(e.NotJudged), func(setID string) bool { return otherKinds[setID] })
		p.Bars = append(p.Bars, editBar{e, bar{len(e.Has), len(e.Lacks), len(unjudged)}, p.inContext(e)})
		for _, label := range p.Labels {
			b := bySet[label.SetID]
			switch {
			case slices.Contains(e.Has, label.SetID):
				b.Has++
			case slices.Contains(e.Lacks, label.SetID):
				b.Lacks++
			default:
				b.NotJudged++
			}
			bySet[label.SetID] = b
		}
	}
	for _, label := range p.Labels {
		if b := bySet[label.SetID]; b.Judged() > 0 {
			p.Peers = append(p.Peers, peerBar{label, b})
		} else {
			p.Unjudged = append(p.Unjudged, label)
		}
	}
}

// inContext lays out an edit under the lead-in or table header that it has in the change.
func (p *uptakePage) inContext(e uptake.AdoptedEdit) []passage {
	edit := schemas.Edit{Kind: e.Kind, Old: e.Old, New: e.New}
	for _, section := range p.Change.Sections {
		for _, own := range section.Edits {
			if section.Path == e.Path && own.Old == e.Old && own.New == e.New {
				edit.Context = own.Context
			}
		}
	}
	return passages([]placedEdit{{Edit: edit}})
}

func (s *site) recalled(ctx context.Context, changeID, cursor string, chosen []schemas.Edit) (paging.Page[recalled], error) {
	answers, err := fetchPage[schemas.Answer](ctx, s.api, at("/changes", changeID, "answers"), cursor)
	list := paging.Page[recalled]{Next: answers.Next}
	for _, a := range answers.Items {
		list.Items = append(list.Items, recalled{a, slices.ContainsFunc(chosen, func(e schemas.Edit) bool {
			return e.Old != "" && slices.ContainsFunc(a.Quotes, func(q schemas.Quote) bool { return strings.Contains(q.Text, e.Old) })
		})})
	}
	return list, err
}
