package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/ask/bulk"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/download"
)

// jobOutput says where a job's results go.
type jobOutput struct {
	path, since string
	partial     bool
}

func (o *jobOutput) bind(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "the file for the results: .xlsx, .csv or .jsonl, or - for JSON lines on standard output")
}

func (o jobOutput) format() string {
	if o.path == "-" {
		return "jsonl"
	}
	return extension(o.path)
}

// check finds a fault in the output's path now, rather than after hours of work.
func (o jobOutput) check(inputs ...string) error {
	if o.path == "" || o.path == "-" {
		return nil
	}
	if bulk.MediaTypes[o.format()] == "" {
		return usagef("the output's name must end in .xlsx, .csv or .jsonl")
	}
	if out, err := os.Stat(o.path); err == nil && !out.Mode().IsRegular() {
		return usagef("%s is not a file", o.path)
	}
	for _, input := range inputs {
		if sameFile(input, o.path) {
			return usagef("the output would overwrite %s: give it another name", input)
		}
	}
	probe, err := os.CreateTemp(filepath.Dir(o.path), ".labelwire-")
	if err != nil {
		return fmt.Errorf("write to the folder %s: %w", filepath.Dir(o.path), errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func jobPath(id string) string { return "/jobs/" + url.PathEscape(id) }

func jobCommands(c *cli) []*cobra.Command {
	var output jobOutput
	onJob := func(use, short string, needs app.Needs, work func(context.Context, *apiclient.Client, bulk.Job) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
			if err := output.check(); err != nil {
				return err
			}
			return c.with(cmd, needs, func(ctx context.Context, api *apiclient.Client) error {
				var j bulk.Job
				if err := api.Get(ctx, jobPath(args[0]), nil, &j); err != nil {
					return err
				}
				return work(ctx, api, j)
			})
		}}
	}
	show := onJob("show ID", "Show a job, and how its sheet was read", app.Reading, func(_ context.Context, _ *apiclient.Client, j bulk.Job) error {
		return c.emit(j, func() { c.printJob(j) })
	})
	follow := onJob("follow ID [-o OUT]", "Wait for a job; without a server, carry on with it", app.AskingMany, func(ctx context.Context, api *apiclient.Client, j bulk.Job) error {
		return c.followJob(ctx, api, j, output)
	})
	output.bind(follow)
	fetch := onJob("fetch ID -o OUT", "Write a job's results", app.Reading, func(ctx context.Context, api *apiclient.Client, j bulk.Job) error {
		return c.fetchJob(ctx, api, j, output)
	})
	output.bind(fetch)
	_ = fetch.MarkFlagRequired("output")
	fetch.Flags().BoolVar(&output.partial, "partial", false, "fetch what a running job has so far")
	fetch.Flags().Var(dateFlag{&output.since}, "changed-since", "for a standing job, mark the rows that changed on or after this day")
	cancel := onJob("cancel ID", "Stop a job, and keep its answers so far", app.Reading, func(ctx context.Context, api *apiclient.Client, j bulk.Job) error {
		if err := api.Post(ctx, jobPath(j.ID)+"/cancel", nil, &j); err != nil {
			return err
		}
		return c.emit(j, func() { c.printf("job %s: %s\n", j.ID, jobProgress(j)) })
	})
	remove := onJob("delete ID", "Delete a job and its copy of the sheet", app.Reading, func(ctx context.Context, api *apiclient.Client, j bulk.Job) error {
		if err := api.Call(ctx, http.MethodDelete, jobPath(j.ID), nil, nil, nil); err != nil {
			return err
		}
		return c.emit(map[string]string{"deleted": j.ID}, func() { c.printf("job %s: deleted\n", j.ID) })
	})
	return []*cobra.Command{jobListCommand(c), show, follow, fetch, cancel, remove}
}

func jobListCommand(c *cli) *cobra.Command {
	return &cobra.Command{Use: "list", Short: "List jobs, newest first", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		t := c.table("ID", "SUBMITTED", "SHEET", "ROWS", "STATE")
		return list(c, cmd, "/jobs", nil, t, func(j bulk.Job) {
			t.row(j.ID, j.CreatedAt.Local().Format(time.DateTime), shorten(j.Name, 40), j.Rows, jobProgress(j))
		})
	}}
}

// followJob waits for a job to end, and then fetches it if there is an output.
func (c *cli) followJob(ctx context.Context, api *apiclient.Client, j bulk.Job, output jobOutput) error {
	bar := c.progress(max(j.Questions, 1), "answering")
	// The bar's own estimate would count the questions that were finished before it was drawn.
	progressbar.OptionSetPredictTime(false)(bar)
	start, logged := time.Now(), time.Now()
	for j.State == bulk.Running {
		wait := url.Values{"wait": {"0.5"}, "waited": {strconv.Itoa(int(time.Since(start).Seconds()))}}
		var now bulk.Job
		if err := api.Get(ctx, jobPath(j.ID), wait, &now); err != nil {
			_ = bar.Clear()
			c.notef("The job is kept. To carry on: labelwire bulk follow %s -o %s", j.ID, cmp.Or(output.path, "OUT"))
			return err
		}
		j = now
		bar.Describe("answering" + timeLeft(j))
		_ = bar.Set(j.Settled)
		if !isTerminal(c.err) && time.Since(logged) > 30*time.Second {
			c.notef("%s", jobProgress(j))
			logged = time.Now()
		}
	}
	_ = bar.Finish()
	switch {
	case j.State == bulk.Cancelled:
		return fmt.Errorf("the job was cancelled; `labelwire bulk fetch %s -o OUT` gives its answers so far", j.ID)
	case output.path == "":
		return c.emit(j, func() { c.printf("job %s: %s\n", j.ID, jobProgress(j)) })
	}
	return c.fetchJob(ctx, api, j, output)
}

func (c *cli) fetchJob(ctx context.Context, api *apiclient.Client, j bulk.Job, output jobOutput) error {
	results, err := api.Do(ctx, http.MethodGet, jobPath(j.ID)+"/results", url.Values{
		"format": {output.format()}, "partial": {strconv.FormatBool(output.partial)}, "changed_since": {output.since},
	}, "", nil)
	if err != nil {
		return err
	}
	defer results.Close()
	if output.path == "-" {
		_, err := io.Copy(c.out, results)
		return err
	}
	if err := download.WriteFile(output.path, results, nil); err != nil {
		return fmt.Errorf("write %s: %w; `labelwire bulk fetch %s -o OUT` tries again", output.path, err, j.ID)
	}
	return c.emit(j, func() { c.printf("wrote %s to %s\n", wording.Count(j.Rows, "row"), output.path) })
}

func (c *cli) printJob(j bulk.Job) {
	if j.ID != "" {
		c.printf("job %s: %s\n", j.ID, jobProgress(j))
	}
	c.printf("%s: %s\n", cmp.Or(j.Name, "the sheet"), jobSize(j))
	for _, name := range slices.Sorted(maps.Keys(j.Reading.Used)) {
		c.printf("%s comes from the column %q\n", name, j.Reading.Used[name])
	}
	for _, line := range jobRemarks(j) {
		c.printf("%s\n", line)
	}
}

func jobSize(j bulk.Job) string {
	return wording.Count(j.Rows, "row") + ", " + wording.Count(j.Questions, "distinct question")
}

func jobProgress(j bulk.Job) string {
	state := j.State
	if j.Standing {
		state += ", standing"
	}
	if j.State == bulk.Done {
		return state
	}
	return fmt.Sprintf("%s, %d of %d questions%s", state, j.Settled, j.Questions, timeLeft(j))
}

func timeLeft(j bulk.Job) string {
	if j.SecondsLeft == 0 {
		return ""
	}
	return fmt.Sprintf(", about %s left", time.Duration(j.SecondsLeft)*time.Second)
}

// jobRemarks lists what the sheet's owner should know before relying on the results.
func jobRemarks(j bulk.Job) []string {
	const shown = 30
	lines := slices.Clone(j.Reading.Notes)
	if j.BadRows > 0 {
		lines = append(lines, fmt.Sprintf("warning: %s cannot be read, and will have the status error:", wording.Count(j.BadRows, "row")))
		for _, problem := range j.Reading.Problems {
			lines = append(lines, "  "+problem)
		}
	}
	if missing := j.Reading.MissingDrugs; len(missing) > 0 {
		names := strings.Join(missing[:min(len(missing), shown)], "; ")
		if len(missing) > shown {
			names += "; … (--json lists all)"
		}
		lines = append(lines, fmt.Sprintf("warning: no label is loaded for %s: %s", wording.Count(len(missing), "drug"), names),
			"  `labelwire poll --once --drug NAME` fetches a drug's labels.")
	}
	return lines
}
