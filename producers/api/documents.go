package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/label/ingest"
	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/topics"
)

// Documents adds the routes that take SPL files in.
func Documents(api huma.API, pool *pgxpool.Pool) {
	submit := op(http.MethodPost, "/documents", "submit-document", "Submit an SPL XML file")
	submit.DefaultStatus, submit.MaxBodyBytes, submit.BodyReadTimeout = http.StatusAccepted, spl.AdmittedBytes+1, 5*time.Minute
	route(api, submit, func(ctx context.Context, in *struct {
		Name        string    `query:"name" maxLength:"4096" doc:"where the file came from"`
		Fingerprint string    `query:"fingerprint" maxLength:"500" doc:"by which a later lookup can recognise the file"`
		Backfill    bool      `query:"backfill" doc:"raise no alert"`
		UnknownAt   time.Time `query:"unknown_at" doc:"raise no alert if the set was unknown at this time"`
		RawBody     []byte    `contentType:"application/xml"`
	},
	) (receipt ingest.Receipt, err error) {
		err = topics.InTx(ctx, pool, func(tx *topics.Tx) error {
			receipt.SHA256, receipt.New, err = ingest.Submit(ctx, tx, ingest.Document{
				Name: in.Name, XML: in.RawBody, Fingerprint: in.Fingerprint, Pace: topics.Soon,
				Quiet: event.Quiet{Backfill: in.Backfill, UnknownAt: in.UnknownAt},
			})
			// The record of the ingest is made later, by a stage that does not know who sent the file.
			if err != nil || !receipt.New || access.IsOwner(ctx) {
				return err
			}
			return audit.Record(ctx, tx, audit.Entry{Kind: "document.submitted", Subject: receipt.SHA256})
		})
		return receipt, err
	})

	route(api, op(http.MethodPost, "/documents/lookup", "look-up-documents", "Find which files were submitted before"), func(ctx context.Context, in *struct{ Body ingest.Lookup }) (found ingest.Found, err error) {
		if found.Now, err = postgres.Now(ctx, pool); err == nil {
			found.Known, err = labelstore.Known(ctx, pool, in.Body.Fingerprints)
		}
		return found, err
	})

	route(api, op(http.MethodPost, "/documents/wait", "wait-for-documents", "Wait for submitted files, and get what became of them"), func(ctx context.Context, in *struct{ Body ingest.Wait }) (paging.Page[labelstore.Outcome], error) {
		stages := ingest.Answerable
		if in.Body.Until == "indexed" {
			stages = ingest.Indexed
		}
		outcomes, err := ingest.Await(ctx, pool, stages, in.Body.SHA256)
		return paging.Page[labelstore.Outcome]{Items: outcomes}, err
	})
}
