package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/model"
	"github.com/labelwire/labelwire/internal/setup"
)

func init() { register(setupCommand) }

func setupCommand(c *cli) *cobra.Command {
	var options setup.Options
	routes := strings.Join(setup.Routes(), ", ")
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Fetch what is missing: Postgres, ONNX Runtime and the models",
		Long:  "Fetch what is missing into labelwire's cache folder. It needs no root, and installs nothing in the system.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, route := range options.Via {
				if !slices.Contains(setup.Routes(), route) {
					return usagef("--via takes %s, not %q", routes, route)
				}
			}
			if c.config.Cache == "" {
				return usagef("there is no home folder to keep a cache in: name one with --cache")
			}
			config := c.config.Model
			config.Cache = c.config.Cache
			models, err := model.Open(config)
			if err != nil {
				return err
			}
			defer models.Close()
			options.Cache, options.Models, options.Progress = config.Cache, models, c.err
			options.SkipPostgres = c.config.Postgres != ""
			pieces, err := setup.Run(cmd.Context(), options)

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
	cmd.Flags().StringVar(&options.ModelFolder, "models-from", "", "folder that holds the models' files, in place of Hugging Face")
	cmd.Flags().StringSliceVar(&options.Via, "via", nil, "get programs only by these routes: "+routes)
	asSettings(cmd.Flags())
	return cmd
}
