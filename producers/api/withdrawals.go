package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Withdrawals adds the routes that take back a version which was ingested by mistake, and show what was taken back.
func Withdrawals(api huma.API, db postgres.DB, withdraw func(context.Context, string, labelstore.WithdrawalOrder) (labelstore.WithdrawalResult, error)) {
	add := op(http.MethodPost, "/labels/{set_id}/withdrawals", "withdraw-version", "Withdraw a version that was ingested by mistake")
	add.DefaultStatus = http.StatusCreated
	route(api, add, func(ctx context.Context, in *struct {
		SetID string `path:"set_id"`
		Body  labelstore.WithdrawalOrder
	},
	) (none labelstore.WithdrawalResult, err error) {
		setID, err := labelstore.FullID(ctx, db, in.SetID)
		if err != nil {
			return none, err
		}
		return withdraw(ctx, setID, in.Body)
	})

	route(api, op(http.MethodGet, "/labels/{set_id}/withdrawals", "list-withdrawals", "List a label's withdrawn versions"), func(ctx context.Context, in *struct {
		SetID string `path:"set_id"`
	},
	) (list paging.Page[labelstore.Withdrawal], err error) {
		setID, err := labelstore.FullID(ctx, db, in.SetID)
		if err == nil {
			list.Items, err = labelstore.Withdrawals(ctx, db, setID)
		}
		return list, err
	})

	const mediaType = "application/xml"
	source := op(http.MethodGet, "/labels/{set_id}/withdrawals/{id}/source", "get-withdrawn-source", "Get the file of a withdrawn version")
	source.Responses = map[string]*huma.Response{"200": {Description: "The file, as it arrived.", Content: map[string]*huma.MediaType{mediaType: {}}}}
	register(api, source, func(ctx context.Context, in *struct {
		SetID string `path:"set_id"`
		ID    int64  `path:"id"`
	},
	) (*attachment, error) {
		setID, err := labelstore.FullID(ctx, db, in.SetID)
		if err != nil {
			return nil, err
		}
		xml, err := labelstore.WithdrawnSource(ctx, db, setID, in.ID)
		// A browser that showed the file would run its scripts.
		return &attachment{mediaType, `attachment; filename="withdrawn.xml"`, xml}, err
	})
}
