package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	changestore "github.com/labelwire/labelwire/internal/change/store"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// ChangePath names a change.
type ChangePath struct {
	ID string `path:"id" maxLength:"200" doc:"such as SET_v7_v9, where 8 characters of the set id will do"`
}

// ChangeFilter is the query of the routes that choose changes.
type ChangeFilter struct {
	Since     string `query:"since" format:"date" doc:"the first day, by each change's date"`
	Until     string `query:"until" format:"date" doc:"the last day"`
	SetID     string `query:"set_id" maxLength:"100"`
	Watchlist string `query:"watchlist" maxLength:"100" doc:"only what this watchlist asks for: its labels, sections and terms, and unless they are given here its lowest category and importance"`
	Category  string `query:"category" enum:"safety,use,other,packaging,editorial,none" doc:"the lowest wanted; removed and replaced labels are always shown"`
	Review    string `query:"review" enum:"unreviewed,open,reviewed,no_action,action_needed,escalated,done" doc:"by the latest review; open is unreviewed, action_needed or escalated"`

	Importance string `query:"importance" enum:"major,minor,nothing" doc:"the lowest wanted"`
	Assignee   string `query:"assignee" maxLength:"200" doc:"only what is assigned to this name, or with me to the caller's key"`
}

// Changes adds the routes that list, compare and review.
func Changes(api huma.API, pool *pgxpool.Pool, labels *labelstore.Store) {
	route(api, op(http.MethodGet, "/changes", "list-changes", "List recorded changes"), func(ctx context.Context, in *struct {
		ChangeFilter
		Events []string `query:"event" enum:"changed,added,removed,replaced" doc:"by default, all but added"`
		Order  string   `query:"order" enum:"oldest,newest,severity" default:"oldest"`
		Full   bool     `query:"full" doc:"include the edits"`
		Paging
	},
	) (none paging.Page[schemas.Change], err error) {
		f, _, err := changestore.Choice(in.ChangeFilter).Filter(ctx, pool)
		if err != nil {
			return none, err
		}
		f.Events, f.Order, f.Full, f.Cursor, f.Limit = in.Events, in.Order, in.Full, in.Cursor, in.Limit
		if len(f.Events) == 0 {
			f.Events = []string{schemas.EventChanged, schemas.EventRemoved, schemas.EventReplaced}
		}
		return changestore.List(ctx, pool, f)
	})

	route(api, op(http.MethodGet, "/changes/{id}", "get-change", "Get a change, with its edits and reviews"),
		func(ctx context.Context, in *ChangePath) (schemas.Change, error) {
			return changestore.Find(ctx, pool, labels, in.ID)
		})

	route(api, op(http.MethodGet, "/labels/{set_id}/diff", "diff-label", "Compare any two versions of a label"), func(ctx context.Context, in *struct {
		SetID string `path:"set_id"`
		From  int    `query:"from" required:"true" minimum:"1"`
		To    int    `query:"to" required:"true" minimum:"1"`
	},
	) (schemas.Change, error) {
		setID, err := labelstore.FullID(ctx, pool, in.SetID)
		if err != nil {
			return schemas.Change{}, err
		}
		return changestore.Between(ctx, pool, labels, setID, in.From, in.To)
	})

	route(api, op(http.MethodPut, "/changes/{id}/assignment", "assign-change", "Give a change to someone to review"), func(ctx context.Context, in *struct {
		ChangePath
		Body changestore.AssignmentOrder
	},
	) (schemas.Assignment, error) {
		return committed(ctx, pool, func(tx *topics.Tx) (schemas.Assignment, error) { return changestore.Assign(ctx, tx, in.ID, in.Body) })
	})

	review := op(http.MethodPost, "/changes/{id}/reviews", "review-change", "Record an assessment of a change")
	review.DefaultStatus = http.StatusCreated
	route(api, review, func(ctx context.Context, in *struct {
		ChangePath
		Body changestore.Assessment
	},
	) (schemas.Review, error) {
		return committed(ctx, pool, func(tx *topics.Tx) (schemas.Review, error) { return changestore.AddReview(ctx, tx, in.ID, in.Body) })
	})
}
