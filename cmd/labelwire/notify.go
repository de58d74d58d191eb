package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/change/webhook"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/schemas"
)

func notifyCommand(c *cli) *cobra.Command {
	return group("notify", "Send changes to webhooks, Slack and e-mail",
		notifyAddCommand(c), notifyListCommand(c), notifyTestCommand(c), notifyLogCommand(c), notifyRedeliverCommand(c),
		notifyEditCommand(c, "pause NAME", "Keep a webhook's deliveries without sending them", webhook.WebhookEdit{Paused: new(true)}),
		notifyEditCommand(c, "resume NAME", "Send a paused webhook's deliveries", webhook.WebhookEdit{Paused: new(false)}),
		notifyEditCommand(c, "rotate NAME", "Make a new secret, and sign with both for 24 hours", webhook.WebhookEdit{RotateSecret: true}),
		notifyEditCommand(c, "move NAME URL", "Give a webhook another URL, also for what is undelivered", webhook.WebhookEdit{}),
		deleteCommand(c, "webhook", "Delete a webhook and its deliveries"))
}

func webhookPath(name string) string { return "/webhooks/" + url.PathEscape(name) }

// webhookURL reads "-" from standard input, which keeps a secret URL out of the shell's history.
func webhookURL(cmd *cobra.Command, arg string) (string, error) {
	if arg == "-" {
		text, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), 1<<16))
		if err != nil {
			return "", err
		}
		arg = strings.TrimSpace(string(text))
	}
	if arg == "" {
		return "", usagef("the URL is empty")
	}
	return arg, nil
}

func notifyAddCommand(c *cli) *cobra.Command {
	var order webhook.NewWebhook
	cmd := &cobra.Command{
		Use:   "add NAME URL",
		Short: "Add a webhook, and print its secret",
		Long: "Add a webhook, and print its secret, this once. A URL of - is read from standard input.\n" +
			"For e-mail the URL is mailto: and addresses with commas between. It gets major changes at once, or with --digest all of a day or week.",
		Example: "  labelwire notify add safety-desk https://example.com/hooks/labels --watchlist cardio\n  labelwire notify add chat - --format slack < slack-url.txt\n" +
			"  labelwire notify add weekly mailto:safety@example.com --watchlist cardio --digest weekly",
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			order.Name = args[0]
			if order.URL, err = webhookURL(cmd, args[1]); err != nil {
				return err
			}
			return c.changeWebhook(cmd, http.MethodPost, "/webhooks", order)
		},
	}
	choiceFlag(cmd, &order.Format, "format", "the form of the messages, by default json", webhook.JSON, webhook.Slack, webhook.Email)
	choiceFlag(cmd, &order.Digest, "digest", "for e-mail, send a digest in place of single changes", webhook.Daily, webhook.Weekly)
	choiceFlag(cmd, &order.Importance, "importance", "the lowest importance, by default all, or major for e-mail that is sent at once", news.From("")...)
	cmd.Flags().StringVar(&order.Watchlist, "watchlist", "", "send only this watchlist's changes")
	choiceFlag(cmd, &order.Category, "category", "the lowest category, by default the watchlist's or else other", schemas.CategoriesFrom(schemas.CategoryNone)...)
	return cmd
}

func notifyEditCommand(c *cli, use, short string, edit webhook.WebhookEdit) *cobra.Command {
	return &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.ExactArgs(strings.Count(use, " ")),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) > 1 {
				if edit.URL, err = webhookURL(cmd, args[1]); err != nil {
					return err
				}
			}
			return c.changeWebhook(cmd, http.MethodPatch, webhookPath(args[0]), edit)
		},
	}
}

func (c *cli) changeWebhook(cmd *cobra.Command, method, path string, body any) error {
	return send(c, cmd, app.Reading, method, path, body, func(hook webhook.Webhook) {
		t := c.webhookTable()
		webhookRow(t, hook)
		t.flush()
		if hook.Secret != "" && hook.Format == webhook.JSON {
			c.printf("\nsecret: %s\n", hook.Secret)
			c.notef("Give the secret to the receiver now: it is not shown again. `labelwire notify test %s` sends a test.", hook.Name)
		}
	})
}

func (c *cli) webhookTable() *table {
	return c.table("NAME", "TO", "FORMAT", "CHANGES", "STATE", "WAITING", "RETRYING", "FAILED")
}

func webhookRow(t *table, hook webhook.Webhook) {
	state, changes := "active", "all labels"
	if hook.Paused {
		state = "paused"
	}
	if hook.Watchlist != "" {
		changes = "watchlist " + hook.Watchlist
	}
	if hook.Category != schemas.CategoryNone {
		changes += ", from " + hook.Category
	}
	if hook.Importance != "" {
		changes += ", " + wording.AndMoreImportant(hook.Importance)
	}
	t.row(hook.Name, hook.Origin, commaSeparated(hook.Format, hook.Digest), changes, state, hook.Waiting, hook.Retrying, hook.Failed)
}

func notifyListCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the webhooks",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			t := c.webhookTable()
			t.ifEmpty = "There is no webhook. `labelwire notify add NAME URL` makes one."
			return list(c, cmd, "/webhooks", nil, t, func(hook webhook.Webhook) { webhookRow(t, hook) })
		},
	}
}

func notifyTestCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "test NAME",
		Short: "Send a webhook a test message",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				var d webhook.Delivery
				if err := api.Post(ctx, webhookPath(args[0])+"/test", nil, &d); err != nil {
					return err
				}
				if d.State != webhook.Delivered {
					return errors.Join(c.emit(d, func() {}), fmt.Errorf("the test was not delivered: %s", lastResult(d)))
				}
				return c.emit(d, func() { c.printf("delivered: %s\n", lastResult(d)) })
			})
		},
	}
}

func lastResult(d webhook.Delivery) string {
	if len(d.Attempts) == 0 {
		return "-"
	}
	last := d.Attempts[len(d.Attempts)-1]
	if last.Error != "" {
		return last.Error
	}
	return fmt.Sprintf("%d in %d ms", last.Status, last.DurationMS)
}

func notifyLogCommand(c *cli) *cobra.Command {
	var state string
	cmd := &cobra.Command{
		Use:   "log NAME",
		Short: "List a webhook's deliveries, newest first",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			t := c.table("ID", "QUEUED (UTC)", "CHANGE", "STATE", "ATTEMPTS", "NEXT", "LAST RESULT", "ABOUT")
			return list(c, cmd, webhookPath(args[0])+"/deliveries", url.Values{"state": {state}}, t, func(d webhook.Delivery) {
				next := "-"
				if d.DueAt != nil {
					next = d.DueAt.Format(time.DateTime)
				}
				t.row(d.ID, d.CreatedAt.Format(time.DateTime), cmp.Or(d.ChangeID, "("+d.Type[strings.LastIndex(d.Type, ".")+1:]+")"), d.State, len(d.Attempts), next, lastResult(d), d.Title)
			})
		},
	}
	choiceFlag(cmd, &state, "state", "only those in this state", webhook.Pending, webhook.Delivered, webhook.Failed)
	return cmd
}

func notifyRedeliverCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "redeliver NAME [ID...]",
		Short: "Send deliveries again; all that are retrying or have failed if none is named",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ids, err := parseIDs(args[1:], "delivery", "notify log "+args[0])
			if err != nil {
				return err
			}
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				result := map[string][]int64{"ids": {}}
				if err := api.Post(ctx, webhookPath(args[0])+"/redeliver", map[string]any{"ids": ids}, &result); err != nil {
					return err
				}
				return c.emit(result, func() {
					c.printf("deliveries started afresh: %d; `labelwire notify log %s` shows how they fare\n", len(result["ids"]), args[0])
				})
			})
		},
	}
}
