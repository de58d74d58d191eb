package main

import (
	"bytes"
	"context"
	"encoding/json"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/audit"
)

func auditCommand(c *cli) *cobra.Command {
	return group("audit", "Read and check the audit trail, and erase questions",
		auditShowCommand(c), auditExportCommand(c), auditVerifyCommand(c), auditEraseCommand(c))
}

func auditShowCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "show ID",
		Short: "Print the steps recorded for a question, a label or a change",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				return apiclient.Each(ctx, api, "/audit/subjects/"+url.PathEscape(args[0]), nil, func(step audit.Step) error {
					return c.emit(step, func() { c.printStep(step) })
				})
			})
		},
	}
}

func (c *cli) printStep(step audit.Step) {
	c.printf("%s  %s  %.1f ms  %s\n", step.Kind, step.Time.Format(time.RFC3339), step.DurationMS, step.Actor)
	for _, part := range []json.RawMessage{step.Private, step.Detail} {
		var indented bytes.Buffer
		if json.Indent(&indented, part, "  ", "  ") == nil {
			c.printf("  %s\n", indented.String())
		}
	}
}
