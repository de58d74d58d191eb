package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/guideline/edition"
	"github.com/labelwire/labelwire/internal/guideline/store"
	"github.com/labelwire/labelwire/internal/platform/paging"
)

// Guideline adds the routes of editions and conversations. Messages are asked like any other question.
func Guideline(api huma.API, editions store.Editions, conversations store.Conversations) {
	add := op(http.MethodPost, "/guideline/editions", "add-guideline-edition", "Load a copy of the guideline: Markdown, plain text or PDF")
	add.MaxBodyBytes, add.BodyReadTimeout = edition.MaxBytes+1, 5*time.Minute
	route(api, add, func(ctx context.Context, in *struct {
		RawBody []byte `contentType:"application/octet-stream"`
	},
	) (store.Added, error) {
		return editions.Add(ctx, in.RawBody)
	})

	route(api, op(http.MethodGet, "/guideline/editions", "list-guideline-editions", "List the loaded editions, with what changed"), func(ctx context.Context, _ *struct{}) (paging.Page[store.Edition], error) {
		list, err := editions.List(ctx)
		return paging.Page[store.Edition]{Items: list}, err
	})

	route(api, op(http.MethodGet, "/guideline/recommendations", "list-guideline-recommendations", "List recommendations, with the criteria derived from them"), func(ctx context.Context, in *struct {
		Version int `query:"version" minimum:"0" doc:"the current one by default"`
	},
	) (paging.Page[store.Recommendation], error) {
		list, err := editions.Recommendations(ctx, in.Version)
		return paging.Page[store.Recommendation]{Items: list}, err
	})

	route(api, op(http.MethodGet, "/guideline/conversations", "list-open-cases", "List your conversations that hold a case"), func(ctx context.Context, in *struct {
		Cursor string `query:"cursor" maxLength:"100"`
		Limit  int    `query:"limit" minimum:"1" maximum:"100" default:"50"`
	},
	) (paging.Page[store.OpenCase], error) {
		return conversations.Cases(ctx, in.Cursor, in.Limit)
	})

	type conversation struct {
		ID string `path:"id" maxLength:"500" doc:"the session_id of its questions"`
	}
	route(api, op(http.MethodGet, "/guideline/conversations/{id}", "get-conversation", "Get a conversation's answers"), func(ctx context.Context, in *conversation) (store.Conversation, error) {
		return conversations.Get(ctx, in.ID)
	})
	route(api, op(http.MethodDelete, "/guideline/conversations/{id}", "erase-conversation", "Erase a conversation's text"), func(ctx context.Context, in *conversation) (store.Erased, error) {
		return conversations.Erase(ctx, in.ID)
	})
}
