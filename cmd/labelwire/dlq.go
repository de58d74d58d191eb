package main

import (
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/backlog"
)

func dlqCommand(c *cli) *cobra.Command {
	return group("dlq", "Inspect and redrive dead letters", dlqListCommand(c),
		dlqActCommand(c, &cobra.Command{Use: "redrive [ID...]", Short: "Put dead letters back on their topics; all of them if none is named"}, "put back"),
		dlqActCommand(c, &cobra.Command{Use: "discard ID...", Short: "Forget dead letters", Args: cobra.MinimumNArgs(1)}, "discarded"))
}

func dlqListCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List dead letters",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			t := c.table("ID", "TIME", "STAGE", "VALUE", "ERROR")
			return list(c, cmd, "/dead-letters", nil, t, func(d backlog.DeadLetter) {
				t.row(d.ID, d.Time.Format(time.DateTime), d.Stage, shorten(d.Value, 40), d.Error)
			})
		},
	}
}

func dlqActCommand(c *cli, cmd *cobra.Command, done string) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ids, err := parseIDs(args, "dead letter", "dlq list")
		if err != nil {
			return err
		}
		return send(c, cmd, app.Publishing, http.MethodPost, "/dead-letters/"+cmd.Name(), map[string]any{"ids": ids}, func(result map[string]int) {
			c.printf("dead letters %s: %d\n", done, result["count"])
		})
	}
	return cmd
}
