package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/url"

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
	if running, ok := errors.AsType[*app.RunningError](err); ok {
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

// get is the whole of a command that fetches one value and prints it.
func get[T any](c *cli, cmd *cobra.Command, path string, query url.Values, forPeople func(T)) error {
	return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
		var reply T
		if err := api.Get(ctx, path, query, &reply); err != nil {
			return err
		}
		return c.emit(reply, func() { forPeople(reply) })
	})
}

// send is the whole of a command that makes one write and prints the reply.
func send[T any](c *cli, cmd *cobra.Command, needs app.Needs, method, path string, body any, forPeople func(T)) error {
	return c.with(cmd, needs, func(ctx context.Context, api *apiclient.Client) error {
		var reply T
		if err := api.Call(ctx, method, path, nil, body, &reply); err != nil {
			return err
		}
		return c.emit(reply, func() { forPeople(reply) })
	})
}

// list is the whole of a command that prints every page of a list. For people, addRow puts each item in the table.
func list[T any](c *cli, cmd *cobra.Command, path string, query url.Values, t *table, addRow func(T)) error {
	return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
		err := apiclient.Each(ctx, api, path, query, func(item T) error {
			return c.emit(item, func() { addRow(item) })
		})
		t.flush()
		if err == nil && t.rows == 0 && t.ifEmpty != "" && !c.json {
			c.notef("%s", t.ifEmpty)
		}
		return err
	})
}
