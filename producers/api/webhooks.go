package api

import (
	"context"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/change/webhook"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/topics"
)

// DeliveryChoice names deliveries.
type DeliveryChoice struct {
	IDs []int64 `json:"ids,omitempty" maxItems:"10000" doc:"in a request, none means all that are retrying or have failed"`
}

// Webhooks adds the routes of webhooks and their deliveries. requeued is called when deliveries have been queued again.
func Webhooks(api huma.API, pool *pgxpool.Pool, sender *webhook.Sender, requeued func(context.Context) error) {
	add := op(http.MethodPost, "/webhooks", "add-webhook", "Add a webhook, and get its secret")
	add.DefaultStatus = http.StatusCreated
	route(api, add, func(ctx context.Context, in *struct{ Body webhook.NewWebhook }) (webhook.Webhook, error) {
		return committed(ctx, pool, func(tx *topics.Tx) (webhook.Webhook, error) { return webhook.Add(ctx, tx, in.Body) })
	})

	route(api, op(http.MethodGet, "/webhooks", "list-webhooks", "List webhooks"), func(ctx context.Context, in *Paging) (paging.Page[webhook.Webhook], error) {
		hooks, err := webhook.List(ctx, pool, in.Cursor, in.Limit)
		return paging.Of(hooks, in.Limit, func(w webhook.Webhook) string { return w.Name }), err
	})

	route(api, op(http.MethodGet, "/webhooks/{name}", "get-webhook", "Get a webhook"), func(ctx context.Context, in *NamePath) (webhook.Webhook, error) {
		return webhook.Get(ctx, pool, in.Name)
	})

	route(api, op(http.MethodPatch, "/webhooks/{name}", "edit-webhook", "Pause, resume or move a webhook, or give it a new secret"), func(ctx context.Context, in *struct {
		NamePath
		Body webhook.WebhookEdit
	},
	) (webhook.Webhook, error) {
		return committed(ctx, pool, func(tx *topics.Tx) (webhook.Webhook, error) { return webhook.Edit(ctx, tx, in.Name, in.Body) })
	})

	register(api, op(http.MethodDelete, "/webhooks/{name}", "delete-webhook", "Delete a webhook and its deliveries"), func(ctx context.Context, in *NamePath) (*struct{}, error) {
		return nil, topics.InTx(ctx, pool, func(tx *topics.Tx) error { return webhook.Delete(ctx, tx, in.Name) })
	})

	route(api, op(http.MethodPost, "/webhooks/{name}/test", "test-webhook", "Send a test message, and get the outcome"), func(ctx context.Context, in *NamePath) (webhook.Delivery, error) {
		return sender.Test(ctx, in.Name)
	})

	route(api, op(http.MethodGet, "/webhooks/{name}/deliveries", "list-deliveries", "List a webhook's deliveries, newest first"), func(ctx context.Context, in *struct {
		NamePath
		State string `query:"state" enum:"pending,delivered,failed"`
		Paging
	},
	) (none paging.Page[webhook.Delivery], err error) {
		before, err := in.number()
		if err != nil {
			return none, err
		}
		log, err := webhook.Log(ctx, pool, in.Name, in.State, before, in.Limit)
		return paging.Of(log, in.Limit, func(d webhook.Delivery) string { return strconv.FormatInt(d.ID, 10) }), err
	})

	route(api, op(http.MethodPost, "/webhooks/{name}/redeliver", "redeliver", "Send deliveries again"), func(ctx context.Context, in *struct {
		NamePath
		Body DeliveryChoice
	},
	) (chosen DeliveryChoice, err error) {
		chosen.IDs, err = committed(ctx, pool, func(tx *topics.Tx) ([]int64, error) { return webhook.Redeliver(ctx, tx, in.Name, in.Body.IDs) })
		if err != nil {
			return chosen, err
		}
		return chosen, requeued(ctx)
	})
}
