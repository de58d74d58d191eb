package main

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/label/poll"
)

func gapsCommand(c *cli) *cobra.Command {
	list := &cobra.Command{
		Use:   "list",
		Short: "List the gaps, with those that are acknowledged",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return get(c, cmd, "/polls/coverage", nil, c.printGaps)
		},
	}
	var a poll.GapAcknowledgement
	acknowledge := &cobra.Command{
		Use:   "acknowledge SET_ID VERSION --reason TEXT",
		Short: "Accept a gap that will never close",
		Long:  "Accept a gap that will never close. It no longer fails polls or counts in the metric, but it stays in every digest and is still tried.",
		Args:  cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if a.Version, err = strconv.Atoi(strings.TrimPrefix(args[1], "v")); err != nil {
				return usagef("%q is not a version number; `labelwire gaps list` shows the gaps", args[1])
			}
			if a.SetID = args[0]; strings.TrimSpace(a.Reason) == "" {
				return usagef("say why, with --reason")
			}
			return send(c, cmd, app.Publishing, http.MethodPost, "/polls/acknowledgements", a, c.printGaps)
		},
	}
	acknowledge.Flags().StringVar(&a.Reason, "reason", "", "why it is accepted")
	acknowledge.Flags().BoolVar(&a.History, "history", false, "the gap is the list of the versions before this one")
	return group("gaps", "Show and acknowledge what DailyMed lists and will not give", list, acknowledge)
}

func (c *cli) printGaps(coverage poll.PollCoverage) {
	c.printf("open gaps: %d, acknowledged: %d\n", coverage.GapCount, len(coverage.Acknowledged))
	for _, gap := range coverage.AllGaps() {
		c.printf("%s\n", gap)
	}
}
