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

func init() { register(demoCommand) }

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
				return (&tour{cli: c, api: api, scratch: scratch, kept: keep}).run(ctx)
			})
		},
	}
	cmd.Flags().BoolVar(&keep, "keep", false, "work in --data, which must be empty, and leave the labels there for labelwire up")
	setupFlags(cmd, &options)
	return cmd
}

// tour is the demo's script. Under --json it prints the answers and the change alone.
type tour struct {
	*cli
	api     *apiclient.Client
	scratch string
	kept    bool
	steps   int
}

func (t *tour) run(ctx context.Context) error {
	t.say("These labels and drugs are INVENTED. Nothing below is medical information.\n")
	t.step("Load four labels")
	if err := t.load(ctx, samples.First()...); err != nil {
		return err
	}
	t.step("Ask, and get the label's own words")
	answer, err := t.ask(ctx, "What is the dose of Veltrazor in severe renal impairment?")
	if err != nil {
		return err
	}
	t.step("Ask what the label does not say")
	if _, err := t.ask(ctx, "Does Veltrazor cause hair loss?"); err != nil {
		return err
	}
	t.step("A new version arrives")
	if err := t.load(ctx, samples.Sample{Name: "veltrazor-v2.xml", XML: samples.Veltrazor(2)}); err != nil {
		return err
	}
	if err := t.showChanges(ctx); err != nil {
		return err
	}
	t.step("The first answer is recalled, with no one asking again")
	if err := t.showRecall(ctx, answer.ID); err != nil {
		return err
	}
	if t.kept {
		t.say("\nTo see this in a browser:  labelwire up --data %s", t.config.DataDir)
	}
	t.say("\nNext, a real label:  labelwire poll --once --drug lisinopril\n")
	return nil
}

func (t *tour) say(format string, args ...any) {
	if !t.json {
		t.printf(format, args...)
	}
}

func (t *tour) step(title string) {
	t.steps++
	t.say("\n== %d. %s\n\n", t.steps, title)
}

func (t *tour) load(ctx context.Context, labels ...samples.Sample) error {
	var paths []string
	for _, label := range labels {
		paths = append(paths, filepath.Join(t.scratch, label.Name))
		if err := os.WriteFile(paths[len(paths)-1], label.XML, 0o600); err != nil {
			return err
		}
	}
	var tally ingestTally
	ingest := files.Ingest{Client: t.api, Until: "answerable", Report: func(r files.Result) error {
		if tally.add(r); r.Failed() {
			return fmt.Errorf("%s: %s", r.File, r.Detail)
		}
		return nil
	}}
	if err := ingest.Run(ctx, paths); err != nil {
		return err
	}
	t.say("%s\n", tally)
	return t.api.Finish(ctx)
}

func (t *tour) ask(ctx context.Context, question string) (answer schemas.Answer, err error) {
	t.say("$ labelwire ask %q\n\n", question)
	if err := t.api.Post(ctx, "/questions", schemas.Request{Question: question}, &answer); err != nil {
		return answer, err
	}
	return answer, t.emit(answer, func() { t.printAnswer(answer) })
}

func (t *tour) showChanges(ctx context.Context) error {
	t.say("\n$ labelwire diff %s 1 2\n\n", samples.VeltrazorSetID)
	query := url.Values{"set_id": {samples.VeltrazorSetID}, "event": {schemas.EventChanged}, "full": {"true"}}
	return apiclient.Each(ctx, t.api, "/changes", query, func(change schemas.Change) error {
		return t.emit(change, func() { redlinePrinter{t.cli, t.wantsColor(), false}.print(change) })
	})
}

func (t *tour) showRecall(ctx context.Context, id string) error {
	for id != "" {
		var answer schemas.Answer
		if err := t.api.Get(ctx, "/answers/"+id, nil, &answer); err != nil {
			return err
		}
		t.say("$ labelwire answer %s\n\n", id)
		if err := t.emit(answer, func() { t.printAnswer(answer) }); err != nil {
			return err
		}
		if id = answer.SupersededBy; id != "" {
			t.say("\n")
		}
	}
	return nil
}
