package api

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/erasure"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/paging"
)

// Audit adds the routes that read and check the audit trail, and erase questions from it.
func Audit(api huma.API, pool *pgxpool.Pool, eraser erasure.Eraser) {
	route(api, op(http.MethodGet, "/audit/subjects/{id}", "get-audit-steps", "List the records about a question, label or change"), func(ctx context.Context, in *struct {
		ID string `path:"id" maxLength:"500"`
	},
	) (paging.Page[audit.Step], error) {
		steps, err := audit.Steps(ctx, pool, in.ID)
		if err == nil && len(steps) == 0 {
			steps, err = stepsByShortID(ctx, pool, in.ID)
		}
		if err == nil && len(steps) == 0 {
			err = apierr.NotFound("the audit trail holds nothing about %q", in.ID)
		}
		if err == nil {
			err = answers.AuditRead(ctx, pool, in.ID)
		}
		return paging.Page[audit.Step]{Items: steps}, err
	})

	// An export holds a database connection for as long as its reader takes, so others wait for their turn without one.
	exports := semaphore.NewWeighted(4)
	const lines = "application/x-ndjson"
	export := op(http.MethodGet, "/audit/export", "export-audit-trail", "Export the whole trail, with the questions that have not been erased")
	export.Responses = map[string]*huma.Response{"200": {Description: "One record a line.", Content: map[string]*huma.MediaType{lines: {}}}}
	register(api, export, func(ctx context.Context, _ *struct{}) (*huma.StreamResponse, error) {
		// An export hands out every question, so the trail says who took one.
		err := audit.Record(ctx, pool, audit.Entry{Kind: "audit.exported", Subject: audit.Trail})
		return &huma.StreamResponse{Body: func(out huma.Context) {
			if exports.Acquire(ctx, 1) != nil {
				panic(http.ErrAbortHandler)
			}
			defer exports.Release(1)
			out.SetHeader("Content-Type", lines)
			if err := audit.Export(ctx, pool, out.BodyWriter()); err != nil {
				_ = problemFor(ctx, err)
				// The start of a chain is a valid chain. Only a broken connection shows that there was more.
				panic(http.ErrAbortHandler)
			}
		}}, err
	})

	route(api, op(http.MethodGet, "/audit/verify", "verify-audit-trail", "Check the stored trail"), func(ctx context.Context, in *struct {
		Head string `query:"head" maxLength:"100" doc:"a head that was kept elsewhere, which the trail must pass through"`
	},
	) (audit.TrailCheck, error) {
		kept, err := audit.ParseHead(in.Head)
		if err != nil {
			return audit.TrailCheck{}, err
		}
		return audit.VerifyStore(ctx, pool, kept)
	})

	route(api, op(http.MethodPost, "/audit/erase", "erase-questions", "Erase the text of questions, by id or by age"), func(ctx context.Context, in *struct{ Body erasure.ErasureOrder }) (erasure.ErasureCount, error) {
		return eraser.Erase(ctx, in.Body)
	})
}

// stepsByShortID takes the start of a set id for the whole, alone or in a change's id.
func stepsByShortID(ctx context.Context, pool *pgxpool.Pool, id string) ([]audit.Step, error) {
	expand := labelstore.FullID
	if strings.Contains(id, "_") {
		expand = changestore.FullID
	}
	full, err := expand(ctx, pool, id)
	if errors.Is(err, apierr.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return audit.Steps(ctx, pool, full)
}
