package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/evaluate"
	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/schemas"
)

// example is a line of questions.jsonl, which is model-labelled.
// The labels' text is not ours to publish, so a unit that answers is named
// by a digest; a question with no units is one that its label does not answer.
type example struct {
	Question string   `json:"question"`
	SetID    string   `json:"set_id"`
	Units    []string `json:"units"`

	Answer schemas.Answer `json:"answer"`
	// Found is set when the extractor's choice holds a unit that answers, whatever its confidence.
	Found     bool `json:"found"`
	retrieval labelqa.Retrieval
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(evaluate.Fold(text)))
	return fmt.Sprintf("%x", sum[:3])
}

func (e *example) answeredBy(ref rank.Ref) bool {
	return slices.Contains(e.Units, digest(e.retrieval.Document.Label.Sections[ref.Section].UnitText(ref.Unit)))
}

func (e *example) quotesAnswer() bool {
	for _, q := range e.Answer.Quotes {
		section := e.retrieval.Document.Label.Section(q.SectionID)
		for i, u := range section.Units {
			if q.Start <= u.Start && u.End <= q.End && slices.Contains(e.Units, digest(section.UnitText(i))) {
				return true
			}
		}
	}
	return false
}

func develop(ctx context.Context, qa *labelqa.Corpus) error {
	questionFile, err := os.ReadFile(*questions)
	if err != nil {
		return err
	}
	var examples []*example
	for line := range bytes.Lines(questionFile) {
		e := &example{}
		if err := json.Unmarshal(line, e); err != nil {
			return err
		}
		request := schemas.Request{Question: e.Question, SetID: e.SetID}
		answer, retrievals, err := qa.Inspect(ctx, corpus.Question{Request: request, Thorough: true})
		if err != nil {
			return err
		}
		if len(retrievals) != 1 {
			fmt.Printf("not searched (%s): %s\n", answer.Reason, e.Question)
			continue
		}
		e.Answer, e.retrieval = answer, retrievals[0]
		e.Found = e.quotesAnswer()
		examples = append(examples, e)
	}
	training := slices.DeleteFunc(slices.Clone(examples), (*example).heldOut)
	summarize("fitted to", training)
	summarize("held out", slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return !e.heldOut() }))
	if *part == "" {
		return writeDetails(examples)
	}
	return refit(training)
}

// heldOut keeps a quarter of the labels, with all their questions, out of every fit.
func (e *example) heldOut() bool { return sha256.Sum256([]byte(e.SetID))[0]%4 == 0 }

func summarize(name string, examples []*example) {
	var answerable, found, right, declined, answered int
	for _, e := range examples {
		confident := e.Answer.Confidence.Overall >= rank.DefaultThreshold
		for counter, counts := range map[*int]bool{
			&answerable: len(e.Units) > 0, &found: e.Found, &right: e.Found && confident,
			&declined: len(e.Units) == 0 && !confident, &answered: confident,
		} {
			if counts {
				*counter++
			}
		}
	}
	fmt.Printf("%s: of %d answerable: found %d, answered rightly %d; of %d unanswerable: declined %d; precision %d of %d\n",
		name, answerable, found, right, len(examples)-answerable, declined, right, answered)
}

func refit(examples []*example) error {
	data, err := os.ReadFile(*weights)
	if err != nil {
		return err
	}
	var m rank.Model
	if err := json.Unmarshal(data, &m); err != nil {
		return fmt.Errorf("%s: %w", *weights, err)
	}
	switch *part {
	case "rank":
		m.Rank = descend(rankings(examples))
	case "confidence":
		m.Confidence = fitConfidence(examples)
	default:
		return fmt.Errorf("there is no model %q to fit", *part)
	}
	if data, err = json.MarshalIndent(m, "", "  "); err != nil {
		return err
	}
	return os.WriteFile(*weights, append(data, '\n'), 0o644)
}

func rankings(examples []*example) (lists []choice) {
	for _, e := range examples {
		var list choice
		for _, c := range e.retrieval.Ranked {
			list = append(list, option{c.Features, e.answeredBy(c.Ref)})
		}
		if slices.ContainsFunc(list, func(o option) bool { return o.right }) {
			lists = append(lists, list)
		}
	}
	return lists
}

// fitConfidence is logistic regression, put as a choice between answering and refusing.
func fitConfidence(examples []*example) rank.Weights {
	var lists []choice
	for _, e := range examples {
		if len(e.retrieval.Ranked) > 0 {
			features := rank.Features(e.Answer.Confidence.Factors)
			features["bias"] = 1
			lists = append(lists, choice{{features, e.Found}, {nil, !e.Found}})
		}
	}
	weights := descend(lists)
	for bias := weights["bias"]; safe(examples, weights) && bias < 0; weights["bias"] = bias {
		bias = math.Round(bias*100+biasStep*100) / 100
	}
	weights["bias"] = math.Round(weights["bias"]*100-biasStep*100) / 100
	return weights
}

// The bias is set last: it is raised, a step at a time, for as long as the default threshold keeps this share of
// answers right and refuses this share of the questions that have none.
const biasStep, leastRight = 0.05, 0.93

func safe(examples []*example, weights rank.Weights) bool {
	var answered, right, unanswerable, declined float64
	for _, e := range examples {
		confident := rank.FactorsOf(e.Answer.Confidence.Factors).Under(weights) >= rank.DefaultThreshold
		for counter, counts := range map[*float64]bool{
			&answered: confident, &right: confident && e.Found, &unanswerable: len(e.Units) == 0, &declined: len(e.Units) == 0 && !confident,
		} {
			if counts {
				*counter++
			}
		}
	}
	return right >= leastRight*answered && declined >= leastRight*unanswerable
}
