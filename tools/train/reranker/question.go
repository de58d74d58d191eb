package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/evaluate"
	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// question is model-written and model-labelled. The labels' text is not ours to publish, so a unit is named by a digest.
type question struct {
	Text    string `json:"question"`
	Drug    string `json:"drug"`
	SetID   string `json:"set_id"`
	Version int    `json:"version"`
	// Needs has, for each fact that a whole answer gives, every unit that states it. It is empty if the label has no answer.
	Needs [][]string `json:"needs,omitempty"`
	// Near holds units that look like the answer and are wrong.
	Near []string `json:"near,omitempty"`
}

func readQuestions(path string) (questions []question, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(data) {
		var q question
		if err := json.Unmarshal(line, &q); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, len(questions)+1, err)
		}
		questions = append(questions, q)
	}
	return questions, nil
}

// heldOut keeps a fifth of the drugs, with all their labels, from the reranker and the shortlist.
func (q question) heldOut() bool { return sha256.Sum256([]byte(q.Drug))[0]%5 == 0 }

func digest(label *spl.Label, ref rank.Ref) string {
	sum := sha256.Sum256([]byte(evaluate.Fold(label.Sections[ref.Section].UnitText(ref.Unit))))
	return fmt.Sprintf("%x", sum[:3])
}

func (q question) answeredBy(digest string) bool {
	return slices.ContainsFunc(q.Needs, func(need []string) bool { return slices.Contains(need, digest) })
}

// verdict grades an answer's quotes. It is right if they meet every need and give no near miss as evidence.
func (q question) verdict(label *spl.Label, quotes []schemas.Quote) (right, first bool) {
	var quoted []string
	right, leading := len(q.Needs) > 0, true
	for _, one := range quotes {
		s := slices.IndexFunc(label.Sections, func(s spl.Section) bool { return s.ID == one.SectionID })
		units, _ := quote.Units(one, &label.Sections[s])
		evidence := one.Role == schemas.RoleEvidence
		for _, u := range units {
			d := digest(label, rank.Ref{Section: s, Unit: u})
			quoted = append(quoted, d)
			first = first || evidence && leading && q.answeredBy(d)
			right = right && (!evidence || !slices.Contains(q.Near, d))
		}
		leading = leading && !evidence
	}
	for _, need := range q.Needs {
		right = right && slices.ContainsFunc(need, func(d string) bool { return slices.Contains(quoted, d) })
	}
	return right, first
}
