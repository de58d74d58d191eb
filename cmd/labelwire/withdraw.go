package main

import (
	"context"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/change/wording"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
)

func withdrawCommand(c *cli) *cobra.Command {
	var order labelstore.WithdrawalOrder
	cmd := &cobra.Command{
		Use:   "withdraw SET_ID [--version N --reason TEXT]",
		Short: "Take back a version that was ingested by mistake, or list those taken back",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := "/labels/" + url.PathEscape(args[0]) + "/withdrawals"
			if !cmd.Flags().Changed("version") {
				t := c.table("VERSION", "WITHDRAWN", "BY", "SHA-256", "REASON")
				t.ifEmpty = "No version of this label has been withdrawn. --version and --reason withdraw one."
				return list(c, cmd, path, nil, t, func(w labelstore.Withdrawal) {
					t.row(w.Version, wording.Time(w.Time), w.Actor, w.SourceSHA256[:12], w.Reason)
				})
			}
			return c.with(cmd, app.Ingesting, func(ctx context.Context, api *apiclient.Client) error {
				var w labelstore.WithdrawalResult
				if err := api.Post(ctx, path, order, &w); err != nil {
					return err
				}
				if err := c.emit(w, func() { c.printWithdrawal(w) }); err != nil {
					return err
				}
				return api.Finish(ctx)
			})
		},
	}
	cmd.Flags().IntVar(&order.Version, "version", 0, "the version to withdraw")
	cmd.Flags().StringVar(&order.Reason, "reason", "", "why; subscribers see it, and it cannot be edited or erased")
	cmd.MarkFlagsRequiredTogether("version", "reason")
	return cmd
}

func (c *cli) printWithdrawal(w labelstore.WithdrawalResult) {
	c.printf("Version %d of %s is withdrawn, and the answers that rested on it are recalled.\n", w.Version, w.SetID)
	if w.CurrentVersion == 0 {
		c.printf("The label has no version left.\n")
	} else {
		c.printf("The current version is %d.\n", w.CurrentVersion)
	}
	for _, name := range w.Unblocked {
		c.printf("It had blocked %s, which can now be ingested.\n", name)
	}
}
