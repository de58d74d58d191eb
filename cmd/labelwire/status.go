package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/app/status"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
)

func statusCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show counts, lag, gaps, freshness and the models in use",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				var report status.Report
				if err := api.Get(ctx, "/status", nil, &report); err != nil {
					return err
				}
				return c.emit(report, func() {
					lines := c.table()
					defer lines.flush()
					if api.Own && c.config.Postgres == "" {
						lines.row("server", "not running; waiting work goes on under `labelwire up`")
					}
					for _, line := range report.Summary {
						lines.row(line.Name, line.Value)
					}
				})
			})
		},
	}
}

func versionCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print labelwire's version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return c.emit(map[string]string{"version": app.Version()}, func() { c.printf("labelwire %s\n", app.Version()) })
		},
	}
}
