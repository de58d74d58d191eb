package bulk

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

const resultPage = 200

type storedRow struct {
	Cells      []string
	Request    schemas.Request
	QuestionID string
	Problem    string
}

// Export writes one result for each of a job's rows, in order. For a standing job these are today's answers, and
// the rows whose answers have changed since that time are marked.
func (s *Store) Export(ctx context.Context, out io.Writer, j Job, format string, since time.Time) error {
	w, err := NewWriter(out, format, j, since)
	if err != nil {
		return err
	}
	defer w.Close()
	for from := 0; from < j.Rows; from += resultPage {
		results, err := s.results(ctx, j, from, since)
		if err != nil {
			return fmt.Errorf("read job %s from row %d: %w", j.ID, from+1, err)
		}
		for _, result := range results {
			if err := w.Write(result); err != nil {
				return err
			}
		}
	}
	return w.Finish()
}

func (s *Store) results(ctx context.Context, j Job, from int, since time.Time) (results []Result, err error) {
	// One snapshot, so that no question is seen with neither work pending nor an answer.
	err = postgres.InSnapshot(ctx, s.Pool, func(tx *postgres.Tx) error {
		stored, err := postgres.Rows[storedRow](ctx, tx, `
			SELECT cells, request, coalesce(question_id, ''), problem FROM job_rows
			WHERE job_id = $1 AND position > $2 AND position <= $3 ORDER BY position`, j.ID, from, from+resultPage)
		if err != nil {
			return err
		}
		if len(stored) != min(resultPage, j.Rows-from) {
			return errors.New("the job has been deleted")
		}
		ids := make([]string, len(stored))
		for i, row := range stored {
			ids[i] = row.QuestionID
		}
		h, err := readHistory(ctx, tx, ids, j.Standing)
		if err != nil {
			return err
		}
		work, err := backlog.Of(ctx, tx, answers.Stages, ids)
		for _, row := range stored {
			result := Result{Cells: row.Cells}
			if first, ok := h.answers[row.QuestionID]; !ok {
				result.Answer = unanswered(j, row, work[row.QuestionID])
			} else if result.Answer = first; j.Standing {
				h.bringUpToDate(&result, since)
			}
			result.Answer.Ref = row.Request.Ref
			results = append(results, result)
		}
		if err != nil {
			return err
		}
		shown := make([]*schemas.Answer, len(results))
		for i := range results {
			shown[i] = &results[i].Answer
		}
		return answers.AddCurrency(ctx, tx, shown...)
	})
	return results, err
}

// unanswered gives the error answer of a row that has no stored one.
func unanswered(j Job, row storedRow, work backlog.Work) schemas.Answer {
	a := schemas.Answer{Status: schemas.StatusError, Disclaimer: corpus.Disclaimer}
	switch {
	case row.Problem != "":
		a.Reason, a.Answer = schemas.ReasonBadRequest, row.Problem
	case work.Dead != "":
		a.Reason, a.Answer = schemas.ReasonInternal, "The question became a dead letter in "+work.Dead+". Once an administrator has had it tried again, download the results anew."
	case j.State == Cancelled:
		a.Reason, a.Answer = ReasonCancelled, "The job was cancelled before this row was answered."
	case j.State == Running || work.Pending:
		a.Reason, a.Answer = ReasonPending, "This row has not been answered yet."
	default:
		a.Reason, a.Answer = schemas.ReasonInternal, "The question became a dead letter, and was discarded."
	}
	a = answers.Complete(a, corpus.Question{Request: row.Request})
	a.Timestamp = j.CreatedAt.UTC().Truncate(time.Millisecond)
	return a
}

// history holds some answers and, if asked for, all that have followed them.
type history struct {
	answers map[string]schemas.Answer
	// ended is when each answer that no longer holds was superseded or withdrawn.
	ended map[string]time.Time
}

func readHistory(ctx context.Context, tx postgres.DB, ids []string, follow bool) (h history, err error) {
	if follow {
		endings, err := answers.Endings(ctx, tx, ids)
		if err != nil {
			return h, err
		}
		h.ended = map[string]time.Time{}
		for _, ending := range endings {
			h.ended[ending.ID], ids = ending.At, append(ids, ending.SupersededBy)
		}
	}
	h.answers, err = answers.GetAll(ctx, tx, ids)
	return h, err
}

// bringUpToDate replaces a result's answer by the last in its line, and notes the one that held at since.
func (h history) bringUpToDate(r *Result, since time.Time) {
	for range len(h.answers) {
		at, ended := h.ended[r.Answer.ID]
		if !ended {
			return
		}
		if r.ChangedAt = at; r.Previous == nil && !at.Before(since) {
			r.Previous = new(r.Answer)
		}
		next, ok := h.answers[r.Answer.SupersededBy]
		if !ok {
			return
		}
		r.Answer = next
	}
}
