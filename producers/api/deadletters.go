package api

import (
	"context"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/topics"
)

// DeadLetterChoice names dead letters.
type DeadLetterChoice struct {
	IDs []int64 `json:"ids,omitempty" doc:"for a redrive, none means all"`
}

// DeadLetterCount says how many dead letters a request affected.
type DeadLetterCount struct {
	Count int64 `json:"count"`
}

// DeadLetters adds the routes that list, redrive and discard dead letters.
func DeadLetters(api huma.API, pool *pgxpool.Pool) {
	route(api, op(http.MethodGet, "/dead-letters", "list-dead-letters", "List dead letters"), func(ctx context.Context, in *struct{ Paging }) (paging.Page[backlog.DeadLetter], error) {
		after, err := in.number()
		if err != nil {
			return paging.Page[backlog.DeadLetter]{}, err
		}
		letters, err := backlog.DeadLetters(ctx, pool, after, in.Limit)
		return paging.Of(letters, in.Limit, func(d backlog.DeadLetter) string { return strconv.FormatInt(d.ID, 10) }), err
	})

	act := func(verb, summary string, do func(context.Context, postgres.DB, []int64) (int64, error)) {
		route(api, op(http.MethodPost, "/dead-letters/"+verb, verb+"-dead-letters", summary), func(ctx context.Context, in *struct{ Body DeadLetterChoice }) (out DeadLetterCount, err error) {
			err = topics.InTx(ctx, pool, func(tx *topics.Tx) error {
				if out.Count, err = do(ctx, tx, in.Body.IDs); err != nil {
					return err
				}
				return audit.Record(ctx, tx, audit.Entry{Kind: "dlq." + verb, Subject: "dead-letter", Detail: map[string]any{"ids": in.Body.IDs, "count": out.Count}})
			})
			return out, err
		})
	}
	act("redrive", "Put dead letters back on their topics", backlog.Redrive)
	act("discard", "Forget dead letters", backlog.Discard)
}
