package evaluate

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/schemas"
)

// Mean is an average, and the number of things that it is over.
type Mean struct {
	Value float64 `json:"value"`
	Of    int     `json:"of"`
}

func (m *Mean) add(value float64) {
	m.Of++
	m.Value += (value - m.Value) / float64(m.Of)
}

func (m *Mean) count(yes bool) {
	if yes {
		m.add(1)
	} else {
		m.add(0)
	}
}

func (m Mean) String() string {
	if m.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", m.Value)
}

// Scores sum up the rows of one kind.
type Scores struct {
	Rows    int `json:"rows"`
	Right   int `json:"right"`
	Refused int `json:"refused"`
	// Precision is the share of validated answers that are right.
	Precision        Mean `json:"precision"`
	Faithfulness     Mean `json:"faithfulness"`
	ContextPrecision Mean `json:"context_precision"`
	// First and Top5 give, for each stage, the share of searches with a relevant passage that high.
	First map[string]Mean `json:"first,omitempty"`
	Top5  map[string]Mean `json:"top5,omitempty"`
}

// Report sums up a gold set.
type Report struct {
	Kinds map[string]*Scores `json:"kinds"`
	// Answerable is over the rows with evidence, Unanswerable over the rest, and All over both.
	Answerable   Scores   `json:"answerable"`
	Unanswerable Scores   `json:"unanswerable"`
	All          Scores   `json:"all"`
	Wrong        []string `json:"wrong"`
}

// Summarize counts grades.
func Summarize(grades []Grade) Report {
	report := Report{Kinds: map[string]*Scores{}, Wrong: []string{}}
	for _, g := range grades {
		if report.Kinds[g.Row.Kind] == nil {
			report.Kinds[g.Row.Kind] = &Scores{}
		}
		report.Kinds[g.Row.Kind].add(g)
		report.All.add(g)
		if len(g.Row.Evidence) > 0 {
			report.Answerable.add(g)
		} else {
			report.Unanswerable.add(g)
		}
		if !g.Right {
			report.Wrong = append(report.Wrong, g.Row.ID)
		}
	}
	return report
}

func (s *Scores) add(g Grade) {
	if s.Rows++; g.Right {
		s.Right++
	}
	if g.Answer.Status == schemas.StatusValidated {
		s.Precision.count(g.Right)
		s.Faithfulness.add(float64(g.Supported) / float64(max(len(g.Answer.Quotes), 1)))
	} else {
		s.Refused++
	}
	for _, precision := range g.Precisions {
		s.ContextPrecision.add(precision)
	}
	for _, ranks := range g.Ranks {
		if s.First == nil {
			s.First, s.Top5 = map[string]Mean{}, map[string]Mean{}
		}
		for stage, rank := range ranks {
			first, top := s.First[stage], s.Top5[stage]
			first.count(rank == 1)
			top.count(rank >= 1 && rank <= 5)
			s.First[stage], s.Top5[stage] = first, top
		}
	}
}

// Line is one kind of question, or a total.
type Line struct {
	Name string
	Scores
}

// Lines returns the kinds by name, then the totals, of which the last is over all rows.
func (r Report) Lines() (lines []Line) {
	for _, name := range slices.Sorted(maps.Keys(r.Kinds)) {
		lines = append(lines, Line{name, *r.Kinds[name]})
	}
	return append(lines, Line{"(answerable)", r.Answerable}, Line{"(unanswerable)", r.Unanswerable}, Line{"(all)", r.All})
}

// WriteGrades writes each grade as a line of JSON.
func WriteGrades(w io.Writer, grades []Grade) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, g := range grades {
		if err := encoder.Encode(g); err != nil {
			return err
		}
	}
	return nil
}

// WriteRAGAS writes the answerable rows as JSON lines that RAGAS's EvaluationDataset.from_jsonl reads.
func WriteRAGAS(w io.Writer, grades []Grade) error {
	encoder := json.NewEncoder(w)
	for _, g := range grades {
		if len(g.Row.Evidence) == 0 {
			continue
		}
		var reference []string
		for _, need := range g.Row.Evidence {
			reference = append(reference, need.Any[:min(len(need.Any), 1)]...)
		}
		if err := encoder.Encode(map[string]any{
			"user_input": g.Row.Question, "retrieved_contexts": append([]string{}, g.Contexts...),
			"response": g.Answer.Answer, "reference": strings.Join(reference, "\n"),
		}); err != nil {
			return err
		}
	}
	return nil
}
