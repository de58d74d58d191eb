package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Labels adds the routes that read labels. matching returns sets that a name finds other than by its letters.
func Labels(api huma.API, db postgres.DB, labels *labelstore.Store, matching func(ctx context.Context, name string) ([]string, error)) {
	route(api, op(http.MethodGet, "/labels", "list-labels", "List label sets"), func(ctx context.Context, in *struct {
		Name string `query:"name" maxLength:"500" doc:"part of a drug's name, an ingredient, an NDC or the start of a set id"`
		Paging
	},
	) (none paging.Page[labelstore.Set], err error) {
		filter := labelstore.Filter{Name: in.Name, After: in.Cursor, Limit: in.Limit}
		if in.Name != "" {
			if filter.Also, err = matching(ctx, in.Name); err != nil {
				return none, err
			}
		}
		sets, err := labelstore.Sets(ctx, db, filter)
		return paging.Of(sets, in.Limit, func(s labelstore.Set) string { return s.SetID }), err
	})

	route(api, op(http.MethodGet, "/labels/{set_id}", "get-label", "Get one version of a label"), func(ctx context.Context, in *struct {
		SetID   string `path:"set_id"`
		Version int    `query:"version" minimum:"0" doc:"the current one by default"`
		AsOf    string `query:"as_of" format:"date" doc:"take the highest version effective on or before this day"`
	},
	) (*spl.Label, error) {
		if in.Version != 0 && in.AsOf != "" {
			return nil, apierr.Invalid("give either version or as_of, not both")
		}
		setID, err := labelstore.FullID(ctx, db, in.SetID)
		if err != nil {
			return nil, err
		}
		version, err := labelstore.Pick(ctx, db, setID, in.Version, in.AsOf)
		if err != nil {
			return nil, err
		}
		return labels.Label(ctx, setID, version)
	})
}
