package main

import (
	"context"
	"errors"
	"io"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/download"
)

// cli is what all commands share.
type cli struct {
	config              app.Config
	json                bool
	server, key         string
	logLevel, logFormat string

	out, err io.Writer
	log      *slog.Logger
	level    slog.LevelVar
	// started is set once the command line has been accepted.
	started bool
}

func (c *cli) openLog() error {
	c.level.Set(slog.LevelWarn)
	if c.logLevel != "" && c.level.UnmarshalText([]byte(c.logLevel)) != nil {
		return usagef("--log-level must be debug, info, warn or error")
	}
	options := &slog.HandlerOptions{Level: &c.level}
	switch c.logFormat {
	case "text":
		c.log = slog.New(slog.NewTextHandler(c.err, options))
	case "json":
		c.log = slog.New(slog.NewJSONHandler(c.err, options))
	default:
		return usagef("--log-format must be text or json")
	}
	return nil
}

// with calls work with a client of the server named by --server, or of the one running on the data directory.
// If there is none, it starts the parts that are needed, and stops them afterwards.
func (c *cli) with(cmd *cobra.Command, needs app.Needs, work func(context.Context, *apiclient.Client) error) error {
	ctx := cmd.Context()
	if c.server != "" {
		transport, err := download.Transport()
		if err != nil {
			return err
		}
		return work(ctx, apiclient.Remote(c.server, c.key, transport))
	}
	own, err := app.Start(ctx, c.config, needs, c.log)
	if running := new(app.RunningError); errors.As(err, &running) {
		return work(ctx, apiclient.Socket(running.Socket))
	}
	if err != nil {
		return err
	}
	defer own.Close()
	api := own.Client()
	defer api.Close()
	return work(ctx, api)
}
