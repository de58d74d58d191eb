package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/app/setup"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/internal/semantic/llm"
	"github.com/labelwire/labelwire/producers/files"
	"github.com/labelwire/labelwire/schemas"
)

func demoCommand(c *cli) *cobra.Command {
	var options setup.Options
	var keep bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Take a few invented labels through the pipeline",
		Long: "Run setup if anything is missing, and take a few invented labels through the real pipeline.\n" +
			"It works in a temporary folder, on the embedded services, so that they never mix with real labels.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c.server, c.config.Postgres, c.config.Kafka = "", "", nil
			c.config.Qdrant, c.config.LLM = index.QdrantConfig{}, llm.Config{}
			if present, _ := os.ReadDir(c.config.DataDir); keep && len(present) > 0 {
				return usagef("--keep needs an empty folder, and %s is not; name a new one with --data", c.config.DataDir)
			}
			if _, err := c.setUp(cmd.Context(), options); err != nil {
				return err
			}
			scratch, err := os.MkdirTemp("", "labelwire-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(scratch)
			if !keep {
				c.config.DataDir = scratch
			}
			return c.with(cmd, app.Ingesting, func(ctx context.Context, api *apiclient.Client) error {
				return (&demo{cli: c, api: api, scratch: scratch, kept: keep}).run(ctx)
			})
		},
	}
	cmd.Flags().BoolVar(&keep, "keep", false, "work in --data, which must be empty, and leave the labels there for labelwire up")
	setupFlags(cmd, &options)
	return cmd
}

// demo is the script of the command. Under --json it prints the answers and the change alone.
type demo struct {
	*cli
	api     *apiclient.Client
	scratch string
	kept    bool
	steps   int
}

func (d *demo) run(ctx context.Context) error {
	d.say("These labels and drugs are INVENTED. Nothing below is medical information.\n")
	d.step("Load four labels")
	if err := d.load(ctx, samples.First()...); err != nil {
		return err
	}
	d.step("Ask, and get the label's own words")
	answer, err := d.ask(ctx, "What is the dose of Veltrazor in severe renal impairment?")
	if err != nil {
		return err
	}
	d.step("Ask what the label does not say")
	if _, err := d.ask(ctx, "Does Veltrazor cause hair loss?"); err != nil {
		return err
	}
	d.step("A new version arrives")
	if err := d.load(ctx, samples.Sample{Name: "veltrazor-v2.xml", XML: samples.Veltrazor(2)}); err != nil {
		return err
	}
	if err := d.showChanges(ctx); err != nil {
		return err
	}
	d.step("The first answer is recalled, with no one asking again")
	if err := d.showRecall(ctx, answer.ID); err != nil {
		return err
	}
	if d.kept {
		d.say("\nTo see this in a browser:  labelwire up --data %s", d.config.DataDir)
	}
	d.say("\nNext, a real label (Lupin's lisinopril):  labelwire poll --once --set-id 7d6c31e2-b5a4-4279-8013-a8dad37ea73b\n")
	return nil
}

func (d *demo) say(format string, args ...any) {
	if !d.json {
		d.printf(format, args...)
	}
}

func (d *demo) step(title string) {
	d.steps++
	d.say("\n== %d. %s\n\n", d.steps, title)
}

func (d *demo) load(ctx context.Context, labels ...samples.Sample) error {
	var paths []string
	for _, label := range labels {
		paths = append(paths, filepath.Join(d.scratch, label.Name))
		if err := os.WriteFile(paths[len(paths)-1], label.XML, 0o600); err != nil {
			return err
		}
	}
	var tally ingestTally
	ingest := files.Ingest{Client: d.api, Until: "answerable", Report: func(r files.Result) error {
		if tally.add(r); r.Failed() {
			return fmt.Errorf("%s: %s", r.File, r.Detail)
		}
		return nil
	}}
	if err := ingest.Run(ctx, paths); err != nil {
		return err
	}
	d.say("%s\n", tally)
	return d.api.Finish(ctx)
}

func (d *demo) ask(ctx context.Context, question string) (answer schemas.Answer, err error) {
	d.say("$ labelwire ask %q\n\n", question)
	if err := d.api.Post(ctx, "/questions", schemas.Request{Question: question}, &answer); err != nil {
		return answer, err
	}
	return answer, d.emit(answer, func() { d.printAnswer(answer) })
}

func (d *demo) showChanges(ctx context.Context) error {
	d.say("\n$ labelwire diff %s 1 2\n\n", samples.VeltrazorSetID)
	query := url.Values{"set_id": {samples.VeltrazorSetID}, "event": {schemas.EventChanged}, "full": {"true"}}
	return apiclient.Each(ctx, d.api, "/changes", query, func(change schemas.Change) error {
		return d.emit(change, func() { redlinePrinter{d.cli, d.wantsColor(), false}.print(change) })
	})
}

func (d *demo) showRecall(ctx context.Context, id string) error {
	for id != "" {
		var answer schemas.Answer
		if err := d.api.Get(ctx, "/answers/"+id, nil, &answer); err != nil {
			return err
		}
		d.say("$ labelwire answer %s\n\n", id)
		if err := d.emit(answer, func() { d.printAnswer(answer) }); err != nil {
			return err
		}
		if id = answer.SupersededBy; id != "" {
			d.say("\n")
		}
	}
	return nil
}
