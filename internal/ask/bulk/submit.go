package bulk

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/text/sheet"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

const shownProblems = 20

// SubmittedSignal is the postgres.Signals signal of a new job.
const SubmittedSignal = "jobs"

// errPreview rolls back a job that was only to be read.
var errPreview = errors.New("preview")

// Submit reads a sheet and stores it as a job, whole or not at all.
func (s *Store) Submit(ctx context.Context, body io.Reader, sub Submission) (j Job, err error) {
	drugs, err := s.matrixDrugs(ctx, sub)
	if err != nil {
		return j, err
	}
	file, size, err := spool(body)
	if err != nil {
		return j, err
	}
	defer file.Close()
	reader, err := sheet.Open(file, size, sheet.Options{
		Columns: Columns, MaxRows: MaxRows, Dates: sub.Dates, Encoding: sub.Encoding, Worksheet: sub.Worksheet,
	})
	if err != nil {
		return j, blameSheet(err)
	}
	defer reader.Close()
	in := &upload{id: uuid.Must(uuid.NewV7()).String(), salt: rand.Text(), sub: sub, reader: reader, next: reader.Next}
	if len(drugs) > 0 {
		if err := in.cross(drugs); err != nil {
			return j, blameSheet(err)
		}
	}
	err = topics.InTx(ctx, s.Pool, func(tx *topics.Tx) error {
		if j, err = s.store(ctx, tx, in); err == nil && sub.Preview {
			return errPreview
		}
		return err
	})
	if errors.Is(err, errPreview) {
		j.ID, j.State = "", Previewed
		return j, nil
	}
	return j, blameSheet(err)
}

func blameSheet(err error) error {
	if bad, ok := errors.AsType[*sheet.Error](err); ok {
		return apierr.Invalid("%w", bad)
	}
	return err
}

// spool copies an upload to a file without a name, so that nothing is left behind if the process is killed.
func spool(body io.Reader) (*os.File, int64, error) {
	file, err := os.CreateTemp("", "labelwire-sheet-")
	if err != nil {
		return nil, 0, fmt.Errorf("receive the sheet: %w", err)
	}
	_ = os.Remove(file.Name())
	size, err := io.Copy(file, io.LimitReader(body, MaxBytes+1))
	switch {
	case err != nil:
		err = fmt.Errorf("receive the sheet: %w", err)
	case size > MaxBytes:
		err = apierr.Invalid("the sheet is larger than %d MiB, which is the limit: split it", MaxBytes>>20)
	default:
		return file, size, nil
	}
	return nil, 0, errors.Join(err, file.Close())
}

// upload is a sheet on its way into Postgres.
type upload struct {
	id     string
	sub    Submission
	reader *sheet.Reader
	next   func() (sheet.Row, error)
	matrix bool
	// salt is never stored. Question ids join the audit chain, where a guess at an erased question could be tested against them.
	salt string

	rows, bad int
	problems  []string
	drugs     drugCheck
	// err is why reading stopped. A copy that is given up reports only the text of its cause.
	err error
}

func (s *Store) store(ctx context.Context, tx *topics.Tx, in *upload) (Job, error) {
	_, err := tx.Exec(ctx, `INSERT INTO jobs (id, name, actor, standing) VALUES ($1, $2, $3, $4)`, in.id, in.sub.Name, audit.Actor(ctx), in.sub.Standing)
	if err != nil {
		return Job{}, fmt.Errorf("store the job: %w", err)
	}
	columns := []string{"job_id", "position", "cells", "request", "question_id", "problem"}
	if _, err := tx.CopyFrom(ctx, pgx.Identifier{"job_rows"}, columns, pgx.CopyFromFunc(in.values)); err != nil {
		return Job{}, cmp.Or(in.err, fmt.Errorf("store the job's rows: %w", err))
	}
	if in.rows == 0 {
		return Job{}, apierr.Invalid("the sheet has no questions")
	}
	reading, err := s.reading(ctx, tx, in)
	if err != nil {
		return Job{}, err
	}
	_, err = tx.Exec(ctx, `
		UPDATE jobs SET reading = $2, row_count = $3, bad_rows = $4, advanced_at = clock_timestamp(),
			questions = (SELECT count(DISTINCT question_id COLLATE "C") FROM job_rows WHERE job_id = $1)
		WHERE id = $1`, in.id, reading, in.rows, in.bad)
	if err != nil {
		return Job{}, fmt.Errorf("store the job: %w", err)
	}
	tx.Signal(SubmittedSignal)
	detail := map[string]any{"rows": in.rows, "bad_rows": in.bad, "standing": in.sub.Standing}
	if err := audit.Record(ctx, tx, audit.Entry{Kind: "job.submitted", Subject: in.id, Detail: detail}); err != nil {
		return Job{}, err
	}
	return get(ctx, tx, in.id)
}

// values returns the next row for the copy, or nil after the last.
func (in *upload) values() ([]any, error) {
	row, err := in.next()
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if in.err = err; err != nil {
		return nil, err
	}
	in.rows++
	v := row.Values
	version, _ := strconv.Atoi(v["version"]) // The reader has checked it.
	request := schemas.Request{
		Question: v["question"], Ref: v["id"], Drug: cmp.Or(v["drug"], v["ndc"]), SetID: strings.ToLower(v["set_id"]),
		Version: version, AsOf: v["as_of"], Standing: in.sub.Standing,
	}
	if err := corpus.Check(request); err != nil && row.Problem == "" {
		row.Problem = fmt.Sprintf("row %d: %v", row.Number, err)
	}
	var questionID *string
	if row.Problem == "" {
		questionID = new(event.ID(in.salt, request.Question, request.Drug, request.SetID, v["version"], request.AsOf))
		in.drugs.add(request)
	} else if in.bad++; len(in.problems) < shownProblems && !slices.Contains(in.problems, row.Problem) {
		in.problems = append(in.problems, row.Problem)
	}
	return []any{in.id, in.rows, append([]string{}, row.Cells...), request, questionID, row.Problem}, nil
}

func (s *Store) reading(ctx context.Context, tx *topics.Tx, in *upload) (r Reading, err error) {
	r = Reading{Columns: in.reader.Header(), Used: in.reader.Known(), Notes: in.reader.Notes(), Problems: in.problems}
	if r.Used["question"] == "" && len(r.Columns) > 0 {
		return r, apierr.Invalid("no record has the key \"question\": the keys are %q", r.Columns)
	}
	if in.matrix {
		r.Columns = append([]string{"drug"}, r.Columns...)
	}
	if in.drugs.full {
		r.Notes = append(r.Notes, fmt.Sprintf(
			"Only the first %d distinct drugs and questions were checked for missing labels. The results show all.", mostChecked))
	}
	r.MissingDrugs, err = in.drugs.missing(ctx, tx, s.Catalog)
	return r, err
}
