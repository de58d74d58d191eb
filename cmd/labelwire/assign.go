package main

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/schemas"
)

func assignCommand(c *cli) *cobra.Command {
	var order changestore.AssignmentOrder
	cmd := &cobra.Command{
		Use:     "assign CHANGE_ID NAME [--due DAY]",
		Short:   "Give a change to someone to review",
		Long:    `Give a change to someone to review. NAME is a person's or a key's, "me" for the key in use, or "" to take the change back.`,
		Example: "  labelwire assign 9ce036ef_v7_v9 safety-desk --due 2027-02-01\n  labelwire changes --assignee safety-desk --review open",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			order.Assignee = args[1]
			return send(c, cmd, app.Publishing, http.MethodPut, "/changes/"+url.PathEscape(args[0])+"/assignment", order, func(a schemas.Assignment) {
				var change schemas.Change
				if a.Assignee != "" {
					change.Assignment = &a
				}
				c.printf("%s\n", cmp.Or(wording.Assignment(change), "assigned to nobody"))
			})
		},
	}
	cmd.Flags().Var(dateFlag{&order.Due}, "due", "the day by which it is to be reviewed")
	return cmd
}
