package bulk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/text/sheet"
	"github.com/labelwire/labelwire/schemas"
)

// mostChecked bounds the time and memory that a submission spends on looking for missing labels.
const mostChecked = 2000

// drugCheck collects one request for each drug, to say up front which have no label.
type drugCheck struct {
	requests map[schemas.Request]bool
	full     bool
}

func (c *drugCheck) add(r schemas.Request) {
	r = schemas.Request{Question: r.Question, Drug: r.Drug, SetID: r.SetID}
	if r.Drug != "" || r.SetID != "" {
		r.Question = "What are the indications?"
	}
	switch {
	case c.requests[r]:
	case len(c.requests) == mostChecked:
		c.full = true
	case c.requests == nil:
		c.requests = map[schemas.Request]bool{r: true}
	default:
		c.requests[r] = true
	}
}

func (c *drugCheck) missing(ctx context.Context, tx postgres.DB, catalog drug.Catalog) ([]string, error) {
	planner, names := plan.NewPlanner(catalog, nil), map[string]string{}
	active := time.Now()
	for request := range c.requests {
		// On a busy machine, the submission's transaction would otherwise be ended as idle.
		if time.Since(active) > time.Second {
			if _, err := tx.Exec(ctx, `SELECT 1`); err != nil {
				return nil, err
			}
			active = time.Now()
		}
		plan, err := planner.Plan(ctx, request)
		if err != nil {
			return nil, fmt.Errorf("look for missing labels: %w", err)
		}
		if plan.Refusal != nil && plan.Refusal.Reason == schemas.ReasonDrugNotFound {
			// The sentence is part of the public interface, and names the drug between quotes.
			_, name, _ := strings.Cut(strings.TrimSuffix(plan.Refusal.Text, "'."), "'")
			names[strings.ToLower(name)] = max(name, names[strings.ToLower(name)])
		}
	}
	return slices.SortedFunc(maps.Values(names), func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) }), nil
}

// matrixDrugs returns the drugs that a submission names, each once.
func (s *Store) matrixDrugs(ctx context.Context, sub Submission) ([]drug.Ref, error) {
	var drugs []drug.Ref
	for _, name := range sub.Drugs {
		if name = strings.TrimSpace(name); name == "" {
			return nil, apierr.Invalid("a drug's name is empty")
		}
		drugs = append(drugs, drug.Ref{Name: name})
	}
	for _, class := range sub.Classes {
		members, err := s.classMembers(ctx, class)
		if err != nil {
			return nil, err
		}
		drugs = append(drugs, members...)
	}
	for _, name := range sub.Watchlists {
		if s.Watchlist == nil {
			return nil, apierr.NotFound("no watchlist is named %q", name)
		}
		watched, err := s.Watchlist(ctx, name)
		if err != nil {
			return nil, err
		}
		if len(watched) == 0 {
			return nil, apierr.Invalid("the watchlist %q has no drugs", name)
		}
		drugs = append(drugs, watched...)
	}
	seen := map[drug.Ref]bool{}
	drugs = slices.DeleteFunc(drugs, func(d drug.Ref) bool {
		d.Name = strings.ToLower(d.Name)
		repeated := seen[d]
		seen[d] = true
		return repeated
	})
	if len(drugs) > MaxMatrixDrugs {
		return nil, apierr.Invalid("the matrix has %d drugs, and the limit is %d", len(drugs), MaxMatrixDrugs)
	}
	return drugs, nil
}

func (s *Store) classMembers(ctx context.Context, class string) ([]drug.Ref, error) {
	matches, err := s.Catalog.Find(ctx, drug.ClassKeys(class))
	if err != nil {
		return nil, fmt.Errorf("look up the class %q: %w", class, err)
	}
	if len(matches) == 0 {
		return nil, apierr.Invalid("no loaded label is in the class %q: check its name, or load FDA's class indexing files", class)
	}
	var members []drug.Ref
	for _, match := range matches {
		members = append(members, drug.Ref{Name: match.Drug})
	}
	slices.SortFunc(members, func(a, b drug.Ref) int { return cmp.Compare(a.Name, b.Name) })
	return members, nil
}

// cross makes the rows a matrix: all of the sheet's questions for the first drug, then for the next.
func (in *upload) cross(drugs []drug.Ref) error {
	var questions []sheet.Row
	for {
		row, err := in.reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if v := row.Values; v["drug"]+v["ndc"]+v["set_id"] != "" {
			return apierr.Invalid("row %d names a drug or label of its own, but a matrix asks each question of every drug: empty that cell", row.Number)
		}
		if questions = append(questions, row); len(questions) > MaxMatrixQuestions {
			return apierr.Invalid("the matrix has more than %d questions, which is the limit", MaxMatrixQuestions)
		}
	}
	total, i := len(drugs)*len(questions), 0
	if total > MaxRows {
		return apierr.Invalid("%d questions of %d drugs make %d rows, and the limit is %d", len(questions), len(drugs), total, MaxRows)
	}
	in.matrix, in.next = true, func() (sheet.Row, error) {
		if i == total {
			return sheet.Row{}, io.EOF
		}
		row := askOf(questions[i%len(questions)], drugs[i/len(questions)])
		i++
		return row, nil
	}
	return nil
}

func askOf(row sheet.Row, drug drug.Ref) sheet.Row {
	fill := strings.NewReplacer("{drug}", drug.Name, "{Drug}", drug.Name, "{DRUG}", drug.Name).Replace
	v, cells := maps.Clone(row.Values), []string{drug.Name}
	v["question"], v["drug"], v["set_id"] = fill(v["question"]), drug.Name, drug.SetID
	v["id"] = strings.TrimSuffix(drug.Name+"/"+v["id"], "/")
	for _, cell := range row.Cells {
		cells = append(cells, fill(cell))
	}
	row.Values, row.Cells = v, cells
	return row
}
