package main

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/backlog"
)

func init() {
	register(func(c *cli) *cobra.Command {
		return group("dlq", "Inspect and redrive dead letters", dlqListCommand(c),
			dlqActCommand(c, &cobra.Command{Use: "redrive [ID...]", Short: "Put dead letters back on their topics; all of them if none is named"}, "put back"),
			dlqActCommand(c, &cobra.Command{Use: "discard ID...", Short: "Forget dead letters", Args: cobra.MinimumNArgs(1)}, "discarded"))
	})
}

func dlqListCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List dead letters",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				list := c.table("ID", "TIME", "STAGE", "VALUE", "ERROR")
				defer list.flush()
				return apiclient.Each(ctx, api, "/dead-letters", nil, func(d backlog.DeadLetter) error {
					return c.emit(d, func() { list.row(d.ID, d.Time.Format(time.DateTime), d.Stage, shorten(d.Value, 40), d.Error) })
				})
			})
		},
	}
}

func dlqActCommand(c *cli, cmd *cobra.Command, done string) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ids := []int64{}
		for _, arg := range args {
			id, err := strconv.ParseInt(arg, 10, 64)
			if err != nil {
				return usagef("%q is not the id of a dead letter; `labelwire dlq list` shows them", arg)
			}
			ids = append(ids, id)
		}
		return c.with(cmd, app.Publishing, func(ctx context.Context, api *apiclient.Client) error {
			var result map[string]int
			if err := api.Post(ctx, "/dead-letters/"+cmd.Name(), map[string]any{"ids": ids}, &result); err != nil {
				return err
			}
			return c.emit(result, func() { c.printf("dead letters %s: %d\n", done, result["count"]) })
		})
	}
	return cmd
}
