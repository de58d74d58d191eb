// Package evaluate scores answers against a gold set, and shows what each stage of retrieval adds.
package evaluate

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/ask/learn"
	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/text/decode"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// GoldRow is a question and what counts as right: all of Evidence if it has any, and otherwise one of Reasons.
type GoldRow struct {
	ID       string     `json:"id,omitempty"`
	Kind     string     `json:"kind,omitempty" doc:"the heading under which it is counted"`
	Question string     `json:"question" minLength:"1" maxLength:"4000"`
	SetID    string     `json:"set_id,omitempty"`
	Version  int        `json:"version,omitempty"`
	AsOf     string     `json:"as_of,omitempty"`
	Evidence []GoldNeed `json:"evidence,omitempty"`
	Never    []string   `json:"never,omitempty" doc:"phrases that make an answer wrong if an evidence quote holds one"`
	Reasons  []string   `json:"reasons,omitempty"`
}

// GoldNeed is met when the quotes from one of the labels hold one of the phrases. With no labels named, any will do.
type GoldNeed struct {
	Any    []string `json:"any"`
	SetIDs []string `json:"set_ids,omitempty"`
}

// Read reads a gold set, a JSON object a line.
func Read(r io.Reader) ([]GoldRow, error) {
	r, err := decode.Reader(r, "")
	if err != nil {
		return nil, err
	}
	var rows []GoldRow
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, 1<<20)
	for n := 1; lines.Scan(); n++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		row := GoldRow{ID: fmt.Sprint("line ", n), Kind: "other"}
		if err := json.Unmarshal(line, &row); err != nil {
			return nil, fmt.Errorf("line %d is not a gold row: %w", n, err)
		}
		if err := row.check(); err != nil {
			return nil, fmt.Errorf("line %d: %w", n, err)
		}
		rows = append(rows, row)
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("it holds no questions")
	}
	return rows, nil
}

func (row GoldRow) request() schemas.Request {
	return schemas.Request{Question: row.Question, SetID: strings.ToLower(row.SetID), Version: row.Version, AsOf: row.AsOf}
}

func (row GoldRow) check() error {
	if len(row.Evidence)+len(row.Reasons) == 0 {
		return apierr.Invalid(`a row needs "evidence" or "reasons"`)
	}
	for _, need := range row.Evidence {
		// An empty phrase is in every answer, and would count each as right.
		if len(need.Any) == 0 || slices.ContainsFunc(need.Any, func(phrase string) bool { return Fold(phrase) == "" }) {
			return apierr.Invalid(`each need in "evidence" must have phrases in "any", each with a letter or digit`)
		}
	}
	if slices.ContainsFunc(row.Never, func(phrase string) bool { return Fold(phrase) == "" }) {
		return apierr.Invalid(`each phrase in "never" must have a letter or digit`)
	}
	return corpus.Check(row.request())
}

// Grade is how one row fared.
type Grade struct {
	Row    GoldRow        `json:"row"`
	Answer schemas.Answer `json:"answer"`
	Right  bool           `json:"right"`
	// Supported counts the answer's quotes that pass every check against the labels retrieved.
	Supported int      `json:"supported_quotes"`
	Contexts  []string `json:"contexts" doc:"the passages that were kept, best first"`
	// Precisions and Ranks have an entry for each label searched that the row expects a quote from.
	Precisions []float64        `json:"context_precisions"`
	Ranks      []map[string]int `json:"ranks" doc:"for each stage, the place of the first relevant passage, or 0"`
	// Search is given only on request, and only for a row that one search decides.
	Search *learn.Search `json:"search,omitempty" doc:"what eval --calibrate fits to; its features change between releases"`
}

// Inspector answers a question and shows how.
type Inspector interface {
	Inspect(ctx context.Context, q corpus.Question) (schemas.Answer, []labelqa.Retrieval, error)
}

// Ask puts a row's question to a corpus and grades the outcome. For calibrating, the grade keeps the search too.
func Ask(ctx context.Context, inspector Inspector, row GoldRow, calibrating bool) (Grade, error) {
	if err := row.check(); err != nil {
		return Grade{}, err
	}
	answer, retrievals, err := inspector.Inspect(ctx, corpus.Question{Request: row.request(), Thorough: true})
	if err != nil {
		return Grade{}, fmt.Errorf("question %s: %w", row.ID, err)
	}
	answer.Ref, answer.Question = row.ID, row.Question
	grade := Grade{Row: row, Answer: answer, Right: row.right(answer)}
	var labels []*spl.Label
	for _, r := range retrievals {
		labels = append(labels, r.Document.Label)
		grade.addRetrieval(r)
	}
	if calibrating && len(retrievals) == 1 && retrievals[0].Grounds() != nil {
		grade.Search = row.judge(retrievals[0])
	}
	faulty := map[int]bool{}
	for _, check := range quote.Faults(quote.Verify(answer.Quotes, labels)) {
		faulty[check.Quote] = true
	}
	grade.Supported = len(answer.Quotes) - len(faulty)
	return grade, nil
}

func (row GoldRow) right(answer schemas.Answer) bool {
	if len(row.Evidence) == 0 {
		return answer.Status != schemas.StatusValidated && slices.Contains(row.Reasons, answer.Reason)
	}
	quoted, length := map[string]string{}, 0
	for _, q := range answer.Quotes {
		if q.Role == schemas.RoleEvidence && row.misleads(q.Text) {
			return false
		}
		quoted[q.Metadata.SetID] += q.Text
		length += utf8.RuneCountInString(q.Text)
	}
	return length <= row.room(len(quoted)) && !slices.ContainsFunc(row.Evidence, func(need GoldNeed) bool {
		for setID, text := range quoted {
			if need.metBy(setID, text) {
				return false
			}
		}
		return true
	})
}

func (row GoldRow) misleads(text string) bool { return GoldNeed{Any: row.Never}.metBy("", text) }

// room is the most characters that an answer may quote, so that quoting everything does not count as right.
func (row GoldRow) room(labels int) int {
	const fact, section = 1500, 8000
	switch row.Kind {
	case "section":
		return section
	case "comparative", "class":
		return section * labels
	}
	return fact
}

func (n GoldNeed) concerns(setID string) bool {
	return len(n.SetIDs) == 0 || slices.ContainsFunc(n.SetIDs, func(id string) bool { return strings.EqualFold(id, setID) })
}

func (n GoldNeed) metBy(setID, text string) bool {
	text = Fold(text)
	return n.concerns(setID) && slices.ContainsFunc(n.Any, func(phrase string) bool { return strings.Contains(text, Fold(phrase)) })
}

// Fold keeps only letters and digits, in one case, so that spacing and punctuation never matter.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return r
		}
		return -1
	}, words.Fold(text))
}
