// Package uptake finds which other labels of a drug have made the edits of a change.
package uptake

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// Uptake says, for each edit of a change, which labels have it.
type Uptake struct {
	ChangeID   string        `json:"change_id"`
	DrugName   string        `json:"drug_name"`
	Labeler    string        `json:"labeler"`
	Date       string        `json:"effective_date" doc:"of the version that made the edits"`
	Ingredient string        `json:"ingredient"`
	Route      string        `json:"route"`
	Labels     []PeerLabel   `json:"labels" doc:"the current version of each other label, newest first"`
	Edits      []AdoptedEdit `json:"edits"`
	LeftOut    int           `json:"edits_left_out" doc:"edits of substance that no wording would show, such as of a product's name or an image"`
}

// PeerLabel is another label with the same ingredients and route.
type PeerLabel struct {
	SetID     string `json:"set_id"`
	Version   int    `json:"version"`
	Date      string `json:"effective_date"`
	DrugName  string `json:"drug_name"`
	Labeler   string `json:"labeler"`
	Form      string `json:"form"`
	Has       int    `json:"has" doc:"how many of the edits"`
	Lacks     int    `json:"lacks"`
	NotJudged string `json:"not_judged,omitempty" doc:"why no edit can be judged: stub, or the label's differing kind, such as OTC"`
}

// AdoptedEdit is one edit, and the set ids of the labels that have it, lack it or cannot be judged.
type AdoptedEdit struct {
	Number    int      `json:"number" doc:"from 1"`
	Path      string   `json:"path"`
	Highlight bool     `json:"highlight,omitempty"`
	Kind      string   `json:"kind" enum:"added,removed,modified,moved"`
	Category  string   `json:"category" enum:"safety,use,other"`
	Severity  int      `json:"severity"`
	Old       string   `json:"old"`
	New       string   `json:"new"`
	Has       []string `json:"has"`
	Lacks     []string `json:"lacks"`
	NotJudged []string `json:"not_judged" doc:"also labels without Highlights or a leaflet, for an edit of those"`
	PeerWords string   `json:"peer_words,omitempty" doc:"if one label is compared, its own or nearest words"`
	PeerPath  string   `json:"peer_path,omitempty" doc:"the section that holds them"`
}

// Stub is the reason for not judging a label that has no prescribing text.
const Stub = "stub"

// Loader reads a version of a label.
type Loader func(ctx context.Context, setID string, version int) (*spl.Label, error)

// Measure looks for the edits that led from old to new in each of the peers.
func Measure(ctx context.Context, change schemas.Change, old, new *spl.Label, peers []drug.Entry, load Loader) (Uptake, error) {
	own := drug.NewEntry(new)
	u := Uptake{
		ChangeID: change.ID, DrugName: new.DrugName, Labeler: new.Labeler, Date: new.EffectiveDate,
		Ingredient: own.Drug, Route: own.Kind.Route, Labels: describe(peers, own), Edits: []AdoptedEdit{},
	}
	var probes []redline.Probe
	probes, u.LeftOut = redline.Probes(change, old, new)
	for i, p := range probes {
		u.Edits = append(u.Edits, AdoptedEdit{
			Number: i + 1, Path: p.Section.Path, Highlight: p.Section.Highlight, Kind: p.Edit.Kind, Category: p.Edit.Category,
			Severity: p.Edit.Severity, Old: p.Edit.Old, New: p.Edit.New, Has: []string{}, Lacks: []string{}, NotJudged: []string{},
		})
	}

	verdicts := make([][]redline.Verdict, len(u.Labels))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for i, peer := range u.Labels {
		if verdicts[i] = make([]redline.Verdict, len(probes)); peer.NotJudged != "" || len(probes) == 0 {
			continue
		}
		group.Go(func() error {
			label, err := load(ctx, peer.SetID, peer.Version)
			if err != nil {
				return err
			}
			text := redline.NewText(label, old, new)
			for j, p := range probes {
				verdicts[i][j] = p.Judge(text)
				if len(u.Labels) == 1 {
					u.Edits[j].PeerWords, u.Edits[j].PeerPath = p.Nearest(text)
				}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return Uptake{}, err
	}
	u.tally(verdicts)
	return u, nil
}

func describe(peers []drug.Entry, own drug.Entry) []PeerLabel {
	labels := []PeerLabel{}
	for _, e := range peers {
		label := PeerLabel{SetID: e.SetID, Version: e.Version, Date: e.EffectiveDate, DrugName: e.Name, Labeler: e.Labeler, Form: e.Form}
		if e.Incomplete {
			label.NotJudged = Stub
		} else if e.Kind.Status != own.Kind.Status {
			// Drug Facts give a warning in other words than a prescription label, so "lacks" would mislead.
			label.NotJudged = e.Kind.Status
		}
		labels = append(labels, label)
	}
	slices.SortFunc(labels, func(a, b PeerLabel) int { return cmp.Or(cmp.Compare(b.Date, a.Date), cmp.Compare(a.SetID, b.SetID)) })
	return labels
}

func (u *Uptake) tally(verdicts [][]redline.Verdict) {
	for i := range u.Labels {
		label := &u.Labels[i]
		for j, verdict := range verdicts[i] {
			switch e := &u.Edits[j]; verdict {
			case redline.Has:
				e.Has, label.Has = append(e.Has, label.SetID), label.Has+1
			case redline.Lacks:
				e.Lacks, label.Lacks = append(e.Lacks, label.SetID), label.Lacks+1
			case redline.Unknown:
				e.NotJudged = append(e.NotJudged, label.SetID)
			}
		}
	}
}
