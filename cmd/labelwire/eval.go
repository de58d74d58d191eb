package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/ask/evaluate"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
)

func evalCommand(c *cli) *cobra.Command {
	var ragas, details, calibrate string
	cmd := &cobra.Command{
		Use:   "eval GOLD.jsonl",
		Short: "Score the answers to a gold set, and show what each stage of retrieval adds",
		Long: `Put each question of a gold set to the loaded labels, and report by kind of question: answers right, refusals,
faithfulness, context precision, and how BM25, dense search, fusion and reranking each rank the evidence.
The answers are not stored or published. A gold set has one JSON object a line:

  {"kind": "fact", "question": "...", "evidence": [{"any": ["a phrase that the quotes must hold"]}]}
  {"kind": "unanswerable", "question": "...", "reasons": ["low_confidence"]}`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			rows, err := readGold(args[0])
			if err != nil {
				return err
			}
			for _, path := range []string{ragas, details, calibrate} {
				if sameFile(path, args[0]) {
					return usagef("%s is the gold set, and would be overwritten", path)
				}
			}
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				grades, err := c.grade(ctx, api, rows, calibrate != "")
				if err != nil {
					return err
				}
				report := evaluate.Summarize(grades)
				return errors.Join(c.emit(report, func() { c.printReport(report) }),
					exportGrades(ragas, grades, evaluate.WriteRAGAS), exportGrades(details, grades, evaluate.WriteGrades),
					exportGrades(calibrate, grades, evaluate.WriteCalibration))
			})
		},
	}
	cmd.Flags().StringVar(&ragas, "ragas", "", "also write a data set for RAGAS to this file, as JSON lines")
	cmd.Flags().StringVar(&details, "details", "", "also write each row's answer and grade to this file, as JSON lines")
	cmd.Flags().StringVar(&calibrate, "calibrate", "", "also fit the confidence to this gold set and reranker, and write it to this file for --calibration")
	return cmd
}

func readGold(path string) ([]evaluate.GoldRow, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := evaluate.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows, nil
}

func (c *cli) grade(ctx context.Context, api *apiclient.Client, rows []evaluate.GoldRow, calibrating bool) ([]evaluate.Grade, error) {
	bar := c.progress(len(rows), "questions")
	defer bar.Close()
	grades := make([]evaluate.Grade, len(rows))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(c.config.Workers, 1))
	for i, row := range rows {
		group.Go(func() error {
			if err := api.Post(ctx, fmt.Sprintf("/grades?calibrate=%t", calibrating), row, &grades[i]); err != nil {
				return err
			}
			return bar.Add(1)
		})
	}
	return grades, group.Wait()
}

func exportGrades(path string, grades []evaluate.Grade, write func(io.Writer, []evaluate.Grade) error) error {
	if path == "" {
		return nil
	}
	var out bytes.Buffer
	if err := write(&out, grades); err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return os.WriteFile(path, out.Bytes(), 0o666)
}

func (c *cli) printReport(report evaluate.Report) {
	kinds := report.Lines()
	scores := c.table("KIND", "ROWS", "RIGHT", "REFUSED", "PRECISION", "FAITHFULNESS", "CONTEXT PRECISION")
	for _, kind := range kinds {
		scores.row(kind.Name, kind.Rows, kind.Right, kind.Refused, kind.Precision, kind.Faithfulness, kind.ContextPrecision)
	}
	scores.flush()

	heading := []any{"KIND", "SEARCHES"}
	for _, stage := range evaluate.Stages {
		heading = append(heading, strings.ToUpper(stage))
	}
	stages := c.table(heading...)
	for _, kind := range kinds[:len(kinds)-1] { // over all rows, the figures are those of the answerable ones
		if kind.First == nil {
			continue
		}
		cells := []any{kind.Name, kind.First[evaluate.Stages[0]].Of}
		for _, stage := range evaluate.Stages {
			cells = append(cells, fmt.Sprintf("%s / %s", kind.First[stage], kind.Top5[stage]))
		}
		stages.row(cells...)
	}
	if stages.rows > 0 {
		c.printf("\nShare of searches with a relevant passage first / in the first five, after each stage:\n")
		stages.flush()
	}
	if len(report.Wrong) > 0 {
		c.printf("\nWrong: %s\n", strings.Join(report.Wrong, ", "))
	}
}
