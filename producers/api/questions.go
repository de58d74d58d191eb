package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/answers"
	"github.com/labelwire/labelwire/internal/postgres"
	"github.com/labelwire/labelwire/internal/query"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// Questions adds the routes that ask questions and fetch answers.
func Questions(api huma.API, pool *pgxpool.Pool, signals *postgres.Signals) {
	route(api, op(http.MethodPost, "/questions", "ask", "Ask a question"), func(ctx context.Context, in *struct {
		Thorough bool `query:"thorough" doc:"wait for all of the label's vectors, as bulk jobs do"`
		Body     schemas.Request
	},
	) (schemas.Answer, error) {
		if err := query.Check(in.Body); err != nil {
			return schemas.Answer{}, err
		}
		id, origin := uuid.Must(uuid.NewV7()).String(), answers.FromAPI
		if in.Thorough {
			origin = answers.FromEval
		}
		err := topics.InTx(ctx, pool, func(tx *topics.Tx) error {
			_, err := answers.Submit(ctx, tx, id, in.Body, origin)
			return err
		})
		if err != nil {
			return schemas.Answer{}, err
		}
		return answers.Await(ctx, pool, signals, id)
	})

	route(api, op(http.MethodGet, "/answers/{id}", "get-answer", "Get an answer, with its present state"), func(ctx context.Context, in *struct {
		ID string `path:"id"`
	},
	) (schemas.Answer, error) {
		return answers.Get(ctx, pool, in.ID)
	})
}
