package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/wait"
	"github.com/labelwire/labelwire/internal/semantic/reindex"
)

func reindexCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "reindex",
		Short: "Rebuild the vector index from Postgres",
		Long: `Compute the vectors that current labels lack for the model in use and, with --qdrant, write every point again.
Qdrant's alias moves to the model's collection when that is complete. Questions are answered all the while.
If it is interrupted, run it again: it goes on where it stopped.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.with(cmd, app.Reindexing, func(ctx context.Context, api *apiclient.Client) error {
				var state reindex.State
				if err := api.Get(ctx, "/index", nil, &state); err != nil {
					return err
				}
				if err := c.sameIndex(cmd, state); err != nil {
					return err
				}
				return c.reindex(ctx, api)
			})
		},
	}
}

// sameIndex refuses settings that a running server would ignore, since the wrong index would be rebuilt.
func (c *cli) sameIndex(cmd *cobra.Command, state reindex.State) error {
	if c.config.Qdrant.URL != "" && !strings.HasPrefix(state.Collection, c.config.Qdrant.Alias+"-") {
		return fmt.Errorf("the server was not started with these Qdrant settings: restart it with them, or stop it")
	}
	if !slices.ContainsFunc([]string{"model-preset", "embedder", "precision", "embeddings-url"}, cmd.Flags().Changed) {
		return nil
	}
	models, err := c.config.OpenModels()
	if err != nil {
		return err
	}
	defer models.Close()
	// A model that is not installed on this machine has only its name as its id.
	if wanted := models.Embedder.ID(); state.Embedder != wanted && !strings.HasPrefix(state.Embedder, wanted+":") {
		return fmt.Errorf("the server embeds with %s, not %s: restart it with these settings, or stop it", state.Embedder, wanted)
	}
	return nil
}

func (c *cli) reindex(ctx context.Context, api *apiclient.Client) error {
	var state reindex.State
	if err := api.Post(ctx, "/reindex", nil, &state); err != nil {
		return err
	}
	bar := c.progress(max(state.Labels, 1), "reindex")
	defer bar.Finish() //nolint:errcheck // only clears the line
	for pause := 50 * time.Millisecond; !state.Complete; pause = min(2*pause, time.Second) {
		if state.Problem != "" {
			return fmt.Errorf("reindex stopped at %d of %d labels: %s", state.Indexed, state.Labels, state.Problem)
		}
		_ = bar.Set(state.Indexed)
		if err := wait.For(ctx, pause); err != nil {
			return err
		}
		state = reindex.State{}
		if err := api.Get(ctx, "/index", nil, &state); err != nil {
			return err
		}
	}
	_ = bar.Finish()
	err := c.emit(state, func() {
		c.printf("%d of %d labels are indexed with %s\n", state.Indexed, state.Labels, state.Embedder)
		if state.Collection != "" {
			c.printf("Qdrant's alias names the collection %s\n", state.Collection)
		}
	})
	if state.Indexed < state.Labels {
		c.notef("The others have only just arrived, or are dead letters: see `labelwire status`.")
	}
	return err
}
