package main

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/schemas"
)

func reviewCommand(c *cli) *cobra.Command {
	var a changestore.Assessment
	cmd := &cobra.Command{
		Use:   "review CHANGE_ID [--decision WORD --reviewer NAME [--note TEXT]]",
		Short: "Record an assessment of a change, or list those recorded",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := "/changes/" + url.PathEscape(args[0])
			switch {
			case a.Decision == "" && a.Note != "":
				return usagef("a note needs a --decision")
			case a.Decision == "":
				return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error { return c.listReviews(ctx, api, path) })
			case strings.TrimSpace(a.Reviewer) == "":
				return usagef("say who assessed the change, with --reviewer")
			}
			// The relay that seals the audit record needs the broker.
			return send(c, cmd, app.Publishing, http.MethodPost, path+"/reviews", a, c.printReview)
		},
	}
	choiceFlag(cmd, &a.Decision, "decision", "the outcome", wording.Decisions...)
	cmd.Flags().StringVar(&a.Reviewer, "reviewer", "", "who assessed it")
	cmd.Flags().StringVar(&a.Note, "note", "", "the reasons; it cannot be edited or erased, so leave out patient details")
	return cmd
}

func (c *cli) listReviews(ctx context.Context, api *apiclient.Client, path string) error {
	var change schemas.Change
	if err := api.Get(ctx, path, nil, &change); err != nil {
		return err
	}
	if len(change.Reviews) == 0 {
		c.notef("Nobody has reviewed this change. --decision and --reviewer record a review.")
	}
	for _, review := range change.Reviews {
		if err := c.emit(review, func() { c.printReview(review) }); err != nil {
			return err
		}
	}
	return nil
}

func (c *cli) printReview(r schemas.Review) {
	c.printf("%s  %s  by %s\n", wording.Time(r.Timestamp), wording.Decision(r.Decision), wording.Reviewer(r))
	if r.Note != "" {
		c.printf("  %s\n", strings.ReplaceAll(r.Note, "\n", "\n  "))
	}
}
