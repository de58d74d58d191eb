package main

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/label/spl"
)

// example is a question as train.py reads it. It holds the labels' text, so it is never committed.
type example struct {
	Query   string `json:"query"`
	HeldOut bool   `json:"held_out"`
	// Passages are the first stage's best, and the marked units that it missed.
	Passages []passage `json:"passages"`
}

type passage struct {
	Text string `json:"text"`
	// Place is its rank in the first stage, from 0, or -1.
	Place int  `json:"place"`
	Right bool `json:"right,omitempty"`
	Near  bool `json:"near,omitempty"`
}

func export(path string, trials []trial) error {
	const depth = 2 * rank.ShortlistSize
	var out bytes.Buffer
	digests := map[*spl.Label][][]string{}
	for _, t := range trials {
		if !t.searched() {
			continue
		}
		e, label := example{Query: t.Search.Query(), HeldOut: t.heldOut()}, t.Document.Label
		if digests[label] == nil {
			digests[label] = digestAll(label)
		}
		for s := range label.Sections {
			for u := range label.Sections[s].Units {
				ref := rank.Ref{Section: s, Unit: u}
				place := slices.IndexFunc(t.Pool[:min(len(t.Pool), depth)], func(c rank.Candidate) bool { return c.Ref == ref })
				d := digests[label][s][u]
				if p := (passage{Place: place, Right: t.answeredBy(d), Near: slices.Contains(t.Near, d)}); !t.Document.InProductData(ref) && (place >= 0 || p.Right || p.Near) {
					p.Text = unflatten(t.Search.Passage(ref), &label.Sections[s], u)
					e.Passages = append(e.Passages, p)
				}
			}
		}
		if err := json.NewEncoder(&out).Encode(e); err != nil {
			return err
		}
	}
	return os.WriteFile(path, out.Bytes(), 0o600)
}

func digestAll(label *spl.Label) [][]string {
	all := make([][]string, len(label.Sections))
	for s, section := range label.Sections {
		for u := range section.Units {
			all[s] = append(all[s], digest(label, rank.Ref{Section: s, Unit: u}))
		}
	}
	return all
}
