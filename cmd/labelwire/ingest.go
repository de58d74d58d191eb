package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/label/archive"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/producers/files"
)

func ingestCommand(c *cli) *cobra.Command {
	var ingest files.Ingest
	cmd := &cobra.Command{
		Use:   "ingest PATH...",
		Short: "Load SPL XML files, folders, ZIPs and DailyMed's bulk releases",
		Long:  "Load SPL XML files, folders, ZIPs and ZIPs of ZIPs. If it is interrupted, run it again: it goes on where it stopped.",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			needs, ok := map[string]app.Needs{"answerable": app.Ingesting, "indexed": app.Indexing}[ingest.Until]
			if !ok {
				return usagef("--wait must be answerable or indexed")
			}
			return c.with(cmd, needs, func(ctx context.Context, api *apiclient.Client) error {
				ingest.Client = api
				return c.ingest(ctx, &ingest, paths)
			})
		},
	}
	cmd.Flags().StringVar(&ingest.Until, "wait", "answerable", "return when the labels are answerable, or when they are indexed")
	cmd.Flags().BoolVar(&ingest.Backfill, "backfill", false, "record changes without raising alerts")
	return cmd
}

func (c *cli) ingest(ctx context.Context, ingest *files.Ingest, paths []string) error {
	bar := c.progress(archive.Count(paths...), "ingest")
	var tally ingestTally
	ingest.Report = func(r files.Result) error {
		tally.add(r)
		if r.Failed() || r.State == labelstore.Skipped || r.State == labelstore.Withdrawn {
			_ = bar.Clear()
			c.notef("%s: %s: %s", r.File, r.State, r.Detail)
		}
		_ = bar.Set(r.Entry)
		return c.emit(r, func() {})
	}
	err := ingest.Run(ctx, paths)
	_ = bar.Finish()
	if err == nil {
		err = ingest.Client.Finish(ctx)
	}
	if err != nil {
		return err
	}
	if !c.json {
		c.printf("%s\n", tally)
	}
	if tally.failed > 0 {
		return fmt.Errorf("%d of the files did not go in", tally.failed)
	}
	return nil
}

type ingestTally struct{ labels, known, classes, skipped, failed int }

func (t *ingestTally) add(r files.Result) {
	switch {
	case r.Failed():
		t.failed++
	case r.State == labelstore.Skipped || r.State == labelstore.Withdrawn:
		t.skipped++
	case !r.New || r.State == labelstore.Duplicate:
		t.known++
	case r.State == labelstore.ClassIndex:
		t.classes++
	default:
		t.labels++
	}
}

func (t ingestTally) String() string {
	parts := []string{fmt.Sprintf("new label versions: %d", t.labels)}
	for i, count := range []int{t.classes, t.known, t.skipped, t.failed} {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d", []string{"class files", "already loaded", "skipped", "failed"}[i], count))
		}
	}
	return strings.Join(parts, ", ")
}
