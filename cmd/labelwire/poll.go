package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/wait"
	"github.com/labelwire/labelwire/producers/dailymed"
)

func pollCommand(c *cli) *cobra.Command {
	var order dailymed.PollOrder
	var once bool
	cmd := &cobra.Command{
		Use:   "poll",
		Short: "Fetch new label versions from DailyMed",
		Long: `Fetch new label versions from DailyMed, at every --poll-interval or once.
With no filter it follows all labels: from the last 7 days at first, and then from where it stopped.`,
		Example: "  labelwire poll --once --drug lisinopril\n  labelwire poll --once --set-id SET_ID --history",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := order.Request(); err != nil {
				return usageError{err}
			}
			// A server that is already running has its own addresses, which only one given here overrides.
			if cmd.Flags().Changed("dailymed-url") {
				order.DailyMedURL = c.config.Poll.DailyMedURL
			}
			if cmd.Flags().Changed("rxnav-url") {
				order.RxNavURL = c.config.Poll.RxNavURL
			}
			if order.AllGaps = once; once {
				return c.pollOnce(cmd, order)
			}
			return c.pollRepeatedly(cmd, order)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&once, "once", false, "poll once, try every gap again, and return when the versions are answerable")
	flags.BoolVar(&order.History, "history", false, "fetch earlier versions too")
	scopeFlags(flags, "", &order)
	help := cmd.HelpFunc()
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		for _, name := range []string{"dailymed-url", "rxnav-url", "poll-interval"} {
			cmd.Flag(name).Hidden = false
		}
		help(cmd, args)
	})
	return cmd
}

func scopeFlags(flags *pflag.FlagSet, prefix string, order *dailymed.PollOrder) {
	flags.Var(dateFlag{&order.Since}, prefix+"since", "poll for what was published on this day or later")
	flags.StringArrayVar(&order.Drugs, prefix+"drug", nil, "poll for labels with this brand or generic name; may be repeated")
	flags.StringArrayVar(&order.Labelers, prefix+"labeler", nil, "poll for this labeler's labels; may be repeated")
	flags.StringSliceVar(&order.NDCs, prefix+"ndc", nil, "poll for labels with these NDCs")
	flags.StringSliceVar(&order.SetIDs, prefix+"set-id", nil, "poll for these labels")
	flags.StringArrayVar(&order.Watchlists, prefix+"watchlist", nil, "poll for what this watchlist names; may be repeated")
	flags.BoolVar(&order.Watched, prefix+"watched", false, "poll for what any watchlist names")
}

// pollRepeatedly lets go of the data directory between polls, so that other commands can run.
func (c *cli) pollRepeatedly(cmd *cobra.Command, order dailymed.PollOrder) error {
	for ctx := cmd.Context(); ; {
		pause := c.config.Poll.Interval
		err := c.pollOnce(cmd, order)
		switch {
		case ctx.Err() != nil:
			return nil //nolint:nilerr // an interrupt is how this loop is meant to end
		case errors.As(err, new(pollError)):
			pause = min(pause, 5*time.Minute)
			c.notef("%v\ntrying again in %s", err, pause)
		case err != nil:
			return err
		}
		if wait.For(ctx, pause) != nil {
			return nil //nolint:nilerr // the same interrupt, met during the pause
		}
	}
}

// pollError is the failure of a poll that did start, which a later one may not meet.
type pollError struct{ error }

func (c *cli) pollOnce(cmd *cobra.Command, order dailymed.PollOrder) error {
	return c.with(cmd, app.Ingesting, func(ctx context.Context, api *apiclient.Client) error {
		last, err := c.followPoll(ctx, api, order)
		if err != nil {
			return err
		}
		report := last.Report
		if err := errors.Join(api.Finish(ctx), c.emit(report, func() { c.printPoll(report) })); err != nil {
			return pollError{err}
		}
		switch {
		case last.Error != "":
			return pollError{errors.New(last.Error)}
		case len(report.Failed) > 0:
			return pollError{fmt.Errorf("%d of the versions did not go in", len(report.Failed))}
		}
		return nil
	})
}

// followPoll shows a poll's progress, and returns the update that holds its report.
func (c *cli) followPoll(ctx context.Context, api *apiclient.Client, order dailymed.PollOrder) (dailymed.PollUpdate, error) {
	body, err := json.Marshal(order)
	if err != nil {
		return dailymed.PollUpdate{}, err
	}
	lines, err := api.Do(ctx, http.MethodPost, "/polls", nil, "application/json", bytes.NewReader(body))
	if err != nil {
		return dailymed.PollUpdate{}, err
	}
	defer lines.Close()

	var bar *progressbar.ProgressBar
	for updates := json.NewDecoder(lines); ; {
		var update dailymed.PollUpdate
		err := updates.Decode(&update)
		if bar != nil && (err != nil || update.Done == 0) {
			_ = bar.Finish()
		}
		switch {
		case err != nil:
			return update, pollError{fmt.Errorf("the server stopped in the middle of the poll: %w; nothing is lost", err)}
		case update.Report != nil:
			return update, nil
		case update.Done == 0:
			if update.Total > 0 && !isTerminal(c.err) {
				c.notef("%s: %d", update.Doing, update.Total)
			}
			bar = c.progress(max(update.Total, 1), update.Doing)
			_ = bar.RenderBlank()
		case bar != nil:
			_ = bar.Set(update.Done)
		}
	}
}

func (c *cli) printPoll(report *dailymed.PollReport) {
	const shown = 20
	versions := c.table("SET ID", "VERSION", "TITLE")
	for _, fetched := range report.Fetched[:min(shown, len(report.Fetched))] {
		versions.row(fetched.SetID, fetched.Version, shorten(fetched.Title, 70))
	}
	versions.flush()
	if more := len(report.Fetched) - shown; more > 0 {
		c.printf("and %d more\n", more)
	}
	c.printf("labels listed: %d, new versions: %d, gaps: %d\n", report.Listed, len(report.Fetched), report.GapCount)
	for _, gap := range report.Gaps[:min(shown, len(report.Gaps))] {
		c.printf("gap: %s\n", gap)
	}
	for _, id := range report.Missing {
		c.printf("missing: %s is gone from DailyMed; the next poll confirms or clears that\n", id)
	}
	for _, id := range report.Removed {
		c.printf("removed: DailyMed no longer lists %s\n", id)
	}
	for _, failed := range report.Failed {
		c.printf("%s: %s version %d: %s\n", failed.State, failed.SetID, failed.Version, failed.Detail)
	}
	for _, note := range report.Notes {
		c.printf("note: %s\n", note)
	}
}
