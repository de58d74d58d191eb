package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/uptake"
	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Uptake adds the route that looks for a change's edits in other labels.
func Uptake(api huma.API, db postgres.DB, labels *labelstore.Store) {
	route(api, op(http.MethodGet, "/changes/{id}/uptake", "get-uptake", "Find which other labels have a change's edits"), func(ctx context.Context, in *struct {
		ChangePath
		SetID string `query:"set_id" maxLength:"100" doc:"compare this label alone, whatever its drug, and give its own words"`
	},
	) (none uptake.Uptake, err error) {
		change, err := changestore.Find(ctx, db, labels, in.ID)
		if err != nil {
			return none, err
		}
		if change.Event != schemas.EventChanged && change.Event != schemas.EventReplaced {
			return none, apierr.Invalid("%s says that a label was %s, and has no edits to look for", change.ID, change.Event)
		}
		if changestore.OfWithdrawn(change) {
			return none, apierr.Invalid("change %s compares a version that was withdrawn, so its edits are not the labeler's", change.ID)
		}
		old, err := labels.Label(ctx, change.SetID, change.FromVersion)
		if err != nil {
			return none, err
		}
		new, err := labels.Label(ctx, cmp.Or(change.SuccessorSetID, change.SetID), cmp.Or(change.SuccessorVersion, change.ToVersion))
		if err != nil {
			return none, err
		}
		entries, err := peers(ctx, db, new.SetID, in.SetID)
		if err != nil {
			return none, err
		}
		return uptake.Measure(ctx, change, old, new, entries, func(ctx context.Context, setID string, version int) (*spl.Label, error) {
			return labels.LabelBy(ctx, setID, version, new.Renderer)
		})
	})
}

// peers returns the one label that was asked for, or else those of a set's drug and route that are still in use.
func peers(ctx context.Context, db postgres.DB, setID, only string) ([]drug.Entry, error) {
	drugs := catalog.New(db)
	if only != "" {
		only, err := labelstore.FullID(ctx, db, only)
		if err != nil {
			return nil, err
		}
		return drugs.Entries(ctx, only)
	}
	ids, err := drugs.Peers(ctx, setID)
	if err != nil {
		return nil, err
	}
	replaced, err := changestore.Replaced(ctx, db, ids)
	if err != nil {
		return nil, err
	}
	return drugs.Entries(ctx, slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(replaced, id) })...)
}
