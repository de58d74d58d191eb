package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// QuestionPath names a question or its answer, which share an id.
type QuestionPath struct {
	ID string `path:"id" maxLength:"500"`
}

type askInput struct {
	Wait     int    `query:"wait" minimum:"0" maximum:"600" doc:"seconds to wait before returning 202; by default, until the answer is there"`
	Prefer   string `header:"Prefer" doc:"respond-async is the same as wait=0"`
	Key      string `header:"Idempotency-Key" maxLength:"255" doc:"the same request with the same value is asked once, and gets the same answer id"`
	Thorough bool   `query:"thorough" doc:"wait for all of the label's vectors, as bulk jobs do"`
	Body     schemas.Request

	untilAnswered bool
}

func (in *askInput) Resolve(ctx huma.Context) []error {
	in.untilAnswered = ctx.Query("wait") == "" && !strings.Contains(strings.ToLower(in.Prefer), "respond-async")
	return nil
}

// outcome is an answer, or with 202 the progress towards one.
type outcome struct {
	Status   int
	Location string `header:"Location"`
	Body     any
}

type questions struct {
	pool    *pgxpool.Pool
	signals *postgres.Signals
}

// Questions adds the routes that ask questions and fetch answers. All state is in Postgres, so any server can take
// any of these requests, whichever took the question.
func Questions(api huma.API, pool *pgxpool.Pool, signals *postgres.Signals) {
	q, spec := questions{pool, signals}, api.OpenAPI()
	answering := func(operation huma.Operation) huma.Operation {
		operation.Responses = map[string]*huma.Response{
			"200": {Description: "The answer. A refusal is one too.", Content: map[string]*huma.MediaType{"application/json": {Schema: schemaOf[schemas.Answer](spec)}}},
			"202": {
				Description: "It has no answer yet. Get it from Location, or follow its stages at Location plus /events.",
				Headers:     map[string]*huma.Header{"Location": {Schema: &huma.Schema{Type: huma.TypeString}}},
				Content:     map[string]*huma.MediaType{"application/json": {Schema: schemaOf[answers.QuestionProgress](spec)}},
			},
		}
		return operation
	}
	register(api, answering(unstored(op(http.MethodPost, "/questions", "ask", "Ask a question"))), q.ask)

	register(api, answering(op(http.MethodGet, "/questions/{id}", "get-question", "Get a question's answer, or its progress")), func(ctx context.Context, in *struct {
		QuestionPath
		Wait int `query:"wait" minimum:"0" maximum:"600" doc:"seconds to wait before returning 202"`
	},
	) (*outcome, error) {
		return q.within(ctx, in.ID, in.Wait)
	})

	register(api, streaming(api, op(http.MethodGet, "/questions/{id}/events", "stream-question", "Follow a question through its stages"),
		"A `stage` event for each stage, past ones included, and last an `answer` event.",
		map[string]*huma.Schema{"stage": schemaOf[answers.PassedStage](spec), "answer": schemaOf[schemas.Answer](spec)}), q.follow)

	route(api, op(http.MethodGet, "/answers/{id}", "get-answer", "Get an answer, with its present state"), func(ctx context.Context, in *QuestionPath) (schemas.Answer, error) {
		return q.answer(ctx, in.ID)
	})
}

func (q questions) ask(ctx context.Context, in *askInput) (*outcome, error) {
	id, err := q.submit(ctx, in)
	if err != nil {
		return nil, err
	}
	out := &outcome{Status: http.StatusOK, Location: locationOf(id)}
	if in.untilAnswered {
		var answer schemas.Answer
		if answer, err = answers.Await(ctx, q.pool, q.signals, id); err == nil {
			err = answers.AddCurrency(ctx, q.pool, &answer)
		}
		out.Body = answer
	} else if in.Wait == 0 {
		// Even if the answer is there already: a caller that asks for 202 should have one case to handle.
		out.Status = http.StatusAccepted
		out.Body, err = answers.Progress(ctx, q.pool, id)
	} else {
		out, err = q.within(ctx, id, in.Wait)
	}
	if err != nil {
		// The question is kept, and its answer will be there when the outage is over.
		return nil, huma.ErrorWithHeaders(err, http.Header{"Location": {locationOf(id)}})
	}
	return out, nil
}

// submit makes a repeat harmless by deriving the question's id from its idempotency key. No response is stored, so
// there is no further copy of the question to erase.
func (q questions) submit(ctx context.Context, in *askInput) (string, error) {
	if err := corpus.Check(in.Body); err != nil {
		return "", err
	}
	id, origin := uuid.Must(uuid.NewV7()).String(), answers.FromAPI
	if in.Key != "" {
		id = event.ID("question", audit.Actor(ctx), in.Key)
	}
	if in.Thorough {
		origin = answers.FromEval
	}
	return id, topics.InTx(ctx, q.pool, func(tx *topics.Tx) error {
		if fresh, err := answers.Submit(ctx, tx, id, in.Body, origin); err != nil || fresh {
			return err
		}
		earlier, err := answers.Question(ctx, tx, id)
		if err != nil {
			return err
		}
		// They are compared as they are stored, where an empty list is the same as none.
		then, _ := json.Marshal(earlier.Request)
		if now, _ := json.Marshal(in.Body); !bytes.Equal(then, now) {
			return errKeyReused
		}
		return nil
	})
}

func (q questions) answer(ctx context.Context, id string) (schemas.Answer, error) {
	if err := answers.RequireVisible(ctx, q.pool, id); err != nil {
		return schemas.Answer{}, err
	}
	answer, err := answers.Get(ctx, q.pool, id)
	if err != nil {
		return answer, err
	}
	return answers.ForCaller(ctx, q.pool, answer)
}

func (q questions) progress(ctx context.Context, id string) (none answers.QuestionProgress, err error) {
	if err := answers.RequireVisible(ctx, q.pool, id); err != nil {
		return none, err
	}
	return answers.Progress(ctx, q.pool, id)
}

// within returns the answer if it comes in time, and otherwise the progress.
func (q questions) within(ctx context.Context, id string, seconds int) (*outcome, error) {
	progress, err := q.progress(ctx, id)
	if err != nil {
		return nil, err
	}
	if seconds > 0 {
		waiting, cancel := context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
		defer cancel()
		if _, err := answers.Await(waiting, q.pool, q.signals, id); err != nil && waiting.Err() == nil {
			return nil, err
		}
		return q.within(ctx, id, 0)
	}
	answer, err := q.answer(ctx, id)
	if errors.Is(err, apierr.ErrNotFound) {
		return &outcome{http.StatusAccepted, locationOf(id), progress}, answers.Stuck(ctx, q.pool, id, progress.AcceptedAt)
	}
	return &outcome{http.StatusOK, locationOf(id), answer}, err
}

func (q questions) follow(ctx context.Context, in *struct {
	QuestionPath
	Resume string `header:"Last-Event-ID" maxLength:"100" doc:"sent by a client that reconnects; stages up to this one are left out"`
},
) (*huma.StreamResponse, error) {
	_, err := q.progress(ctx, in.ID)
	return eventStream(func(ctx context.Context, emit emit) error {
		answer, err := answers.Follow(ctx, q.pool, q.signals, in.ID, func(passed answers.PassedStage) error {
			if slices.Index(answers.Stages, passed.Stage) <= slices.Index(answers.Stages, in.Resume) {
				return nil
			}
			return emit("stage", passed.Stage, passed)
		})
		if err == nil {
			answer, err = answers.ForCaller(ctx, q.pool, answer)
		}
		if err != nil {
			return err
		}
		return emit("answer", "", answer)
	}), err
}

func locationOf(id string) string { return "/v1/questions/" + id }
