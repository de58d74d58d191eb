package api

import (
	"cmp"
	"context"
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/ask/bulk"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/paging"
	producer "github.com/labelwire/labelwire/producers/bulk"
)

// JobPath names a job.
type JobPath struct {
	ID string `path:"id" maxLength:"100"`
}

// sheetUpload hands the body over unread, since a sheet may be far larger than memory should hold.
type sheetUpload struct {
	bulk.Submission
	body io.Reader
}

func (u *sheetUpload) Resolve(ctx huma.Context) []error {
	u.body = ctx.BodyReader()
	return nil
}

type jobCreated struct {
	Status   int
	Location string `header:"Location"`
	Body     bulk.Job
}

// Jobs adds the routes of bulk jobs.
func Jobs(api huma.API, jobs *producer.Jobs) {
	file := &huma.MediaType{Schema: &huma.Schema{Type: "string", Format: "binary"}}
	submit := op(http.MethodPost, "/jobs", "submit-job", "Submit a sheet of questions")
	submit.DefaultStatus, submit.MaxBodyBytes = http.StatusAccepted, bulk.MaxBytes
	submit.RequestBody = &huma.RequestBody{
		Description: "XLSX, CSV, TSV, JSON lines or one question a line, told by content.",
		Required:    true, Content: map[string]*huma.MediaType{"application/octet-stream": file},
	}
	register(api, submit, func(ctx context.Context, in *sheetUpload) (*jobCreated, error) {
		j, err := jobs.Submit(ctx, in.body, in.Submission)
		created := &jobCreated{Status: http.StatusAccepted, Body: j}
		if j.ID != "" {
			created.Location = "/v1/jobs/" + j.ID
		}
		return created, err
	})

	route(api, op(http.MethodGet, "/jobs", "list-jobs", "List jobs, newest first"), func(ctx context.Context, in *Paging) (paging.Page[bulk.Job], error) {
		list, err := jobs.List(ctx, in.Cursor, in.Limit)
		return paging.Of(list, in.Limit, func(j bulk.Job) string { return j.ID }), err
	})

	route(api, op(http.MethodGet, "/jobs/{id}", "get-job", "Get a job's progress"), func(ctx context.Context, in *struct {
		JobPath
		Wait   float64 `query:"wait" minimum:"0" maximum:"60" doc:"seconds to wait for the job to end"`
		Waited float64 `query:"waited" minimum:"0" maximum:"1e9" doc:"seconds that the caller has waited already; after 30 in all, an outage gives 503"`
	},
	) (bulk.Job, error) {
		if in.Wait == 0 {
			return jobs.Get(ctx, in.ID)
		}
		seconds := func(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
		return jobs.Follow(ctx, in.ID, seconds(in.Wait), time.Now().Add(-seconds(in.Waited)))
	})

	route(api, op(http.MethodPost, "/jobs/{id}/cancel", "cancel-job", "Cancel a job"), func(ctx context.Context, in *JobPath) (bulk.Job, error) {
		return jobs.Cancel(ctx, in.ID)
	})

	register(api, op(http.MethodDelete, "/jobs/{id}", "delete-job", "Delete a job and its copy of the sheet"), func(ctx context.Context, in *JobPath) (*struct{}, error) {
		return nil, jobs.Delete(ctx, in.ID)
	})

	route(api, op(http.MethodGet, "/jobs/{id}/tally", "get-job-tally", "Count a job's answered, refused and changed rows"), func(ctx context.Context, in *struct {
		JobPath
		Since time.Time `query:"changed_since" timeFormat:"2006-01-02" doc:"count the rows that changed on or after this day (UTC); by default, since it was submitted"`
	},
	) (bulk.Tally, error) {
		j, err := jobs.Get(ctx, in.ID)
		if err != nil {
			return bulk.Tally{}, err
		}
		return jobs.Tally(ctx, j, cmp.Or(in.Since, j.CreatedAt))
	})

	results := op(http.MethodGet, "/jobs/{id}/results", "get-job-results", "Fetch a result for each row of a job")
	results.Responses = map[string]*huma.Response{"200": {Description: "The results, in the order of the rows.", Content: map[string]*huma.MediaType{}}}
	for _, mediaType := range bulk.MediaTypes {
		results.Responses["200"].Content[mediaType] = file
	}
	register(api, results, func(ctx context.Context, in *resultsQuery) (*huma.StreamResponse, error) { return in.stream(ctx, jobs) })
}

type resultsQuery struct {
	JobPath
	Format  string    `query:"format" enum:"jsonl,csv,xlsx" default:"jsonl"`
	Partial bool      `query:"partial" doc:"fetch a running job; rows without an answer yet are errors with the reason pending"`
	Since   time.Time `query:"changed_since" timeFormat:"2006-01-02" doc:"for a standing job, mark the rows that changed on or after this day (UTC); by default, since it was submitted"`
}

func (q *resultsQuery) stream(ctx context.Context, jobs *producer.Jobs) (*huma.StreamResponse, error) {
	j, err := jobs.Get(ctx, q.ID)
	switch {
	case err != nil:
		return nil, err
	case j.State == bulk.Running && !q.Partial:
		return nil, apierr.Conflict("the job has finished %d of %d questions: wait, or ask for partial results", j.Settled, j.Questions)
	case !j.Standing && !q.Since.IsZero():
		return nil, apierr.Conflict("only a standing job marks changed rows, and this one was not submitted as standing")
	case q.Since.IsZero():
		q.Since = j.CreatedAt
	}
	return &huma.StreamResponse{Body: func(out huma.Context) {
		out.SetHeader("Content-Type", bulk.MediaTypes[q.Format])
		out.SetHeader("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": "answers-" + j.ID + "." + q.Format}))
		if err := jobs.Export(ctx, out.BodyWriter(), j, q.Format, q.Since); err != nil {
			jobs.Log.Error("the results were broken off", "job", j.ID, "error", err)
			// The status may have gone out. Only a broken connection keeps half a file from passing for the whole.
			panic(http.ErrAbortHandler)
		}
	}}, nil
}
