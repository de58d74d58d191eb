package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app/setup"
)

func setupCommand(c *cli) *cobra.Command {
	var options setup.Options
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Fetch what is missing: Postgres, ONNX Runtime and the models",
		Long:  "Fetch what is missing into labelwire's cache folder. It needs no root, and installs nothing in the system.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			pieces, err := c.setUp(cmd.Context(), options)
			lines := c.table()
			defer lines.flush()
			for _, piece := range pieces {
				err = errors.Join(err, c.emit(piece, func() {
					if piece.Via != "" {
						piece.State += " through " + piece.Via
					}
					lines.row(piece.Name, piece.State, piece.Path)
				}))
			}
			return err
		},
	}
	setupFlags(cmd, &options)
	return cmd
}

func setupFlags(cmd *cobra.Command, options *setup.Options) {
	cmd.Flags().StringVar(&options.ModelFolder, "models-from", "", "folder that holds the models' files, in place of Hugging Face")
	cmd.Flags().StringSliceVar(&options.Via, "via", nil, "get programs only by these routes: "+strings.Join(setup.Routes(), ", "))
	asSettings(cmd.Flags(), "models-from", "via")
}

func (c *cli) setUp(ctx context.Context, options setup.Options) ([]setup.Piece, error) {
	for _, route := range options.Via {
		if !slices.Contains(setup.Routes(), route) {
			return nil, usagef("--via takes %s, not %q", strings.Join(setup.Routes(), ", "), route)
		}
	}
	if c.config.Cache == "" {
		return nil, usagef("there is no home folder to keep a cache in: name one with --cache")
	}
	models, err := c.config.OpenModels()
	if err != nil {
		return nil, err
	}
	defer models.Close()
	options.Cache, options.Models, options.Progress = c.config.Cache, models, c.err
	options.SkipPostgres = c.config.Postgres != ""
	return setup.Run(ctx, options)
}
