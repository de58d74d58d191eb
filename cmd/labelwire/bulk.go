package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/ask/bulk"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/text/sheet"
)

// bulkFlags are those of a new job.
type bulkFlags struct {
	bulk.Submission
	output   jobOutput
	drugFile string
	detach   bool
}

func bulkCommand(c *cli) *cobra.Command {
	var f bulkFlags
	cmd := &cobra.Command{
		Use:   "bulk IN -o OUT",
		Short: "Answer a sheet of questions",
		Long: "IN is XLSX, CSV, TSV, JSON lines or one question a line, or - for standard input. It needs a column named\n" +
			"question, and may have id, drug, ndc, set_id, version and as_of. OUT has a row for each of its rows.",
		Example: "  labelwire bulk questions.xlsx -o answers.xlsx\n" +
			"  labelwire bulk checklist.txt --class statins --standing -o statins.xlsx\n" +
			"  labelwire bulk big.csv --detach",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.bulk(cmd, args[0], f) },
	}
	flags := cmd.Flags()
	f.output.bind(cmd)
	flags.BoolVar(&f.detach, "detach", false, "submit the job and leave it")
	flags.BoolVar(&f.Preview, "preview", false, "only say how the sheet would be read")
	flags.BoolVar(&f.Standing, "standing", false, "keep the job live: each fetch gives that day's answers")
	flags.StringVar(&f.Dates, "dates", "", "the order of dates such as 03/04/2025: mdy or dmy")
	flags.StringVar(&f.Encoding, "encoding", "", "the encoding of the text files, if it is not UTF-8, such as windows-1252")
	flags.StringVar(&f.Worksheet, "worksheet", "", "the worksheet to read, if not the first with a question column")
	flags.StringArrayVar(&f.Drugs, "drug", nil, "ask each question of this drug (repeatable)")
	flags.StringVar(&f.drugFile, "drugs", "", "ask each question of each drug in this sheet or list")
	flags.StringArrayVar(&f.Classes, "class", nil, "ask each question of each loaded member of this class (repeatable)")
	flags.StringArrayVar(&f.Watchlists, "watchlist", nil, "ask each question of each drug on this watchlist (repeatable)")
	cmd.MarkFlagsOneRequired("output", "detach", "preview")
	cmd.MarkFlagsMutuallyExclusive("output", "detach", "preview")
	cmd.AddCommand(jobCommands(c)...)
	return cmd
}

func (c *cli) bulk(cmd *cobra.Command, path string, f bulkFlags) error {
	if f.Dates != "" && f.Dates != "mdy" && f.Dates != "dmy" {
		return usagef("--dates must be mdy or dmy")
	}
	if err := f.output.check(path, f.drugFile); err != nil {
		return err
	}
	in := os.Stdin
	if path != "-" {
		file, err := openSheet(path)
		if err != nil {
			return err
		}
		defer file.Close()
		in, f.Name = file, filepath.Base(path)
	}
	if f.drugFile != "" {
		listed, err := c.readDrugs(f.drugFile, f.Encoding)
		if err != nil {
			return fmt.Errorf("%s: %w", f.drugFile, err)
		}
		f.Drugs = append(f.Drugs, listed...)
	}
	needs := app.AskingMany
	if f.detach || f.Preview {
		needs = app.Reading
	}
	return c.with(cmd, needs, func(ctx context.Context, api *apiclient.Client) error {
		j, err := submitJob(ctx, api, in, f.Submission)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if f.Preview {
			return c.emit(j, func() { c.printJob(j) })
		}
		c.notef("job %s: %s", j.ID, jobSize(j))
		for _, line := range jobRemarks(j) {
			c.notef("%s", line)
		}
		if !f.detach {
			return c.followJob(ctx, api, j, f.output)
		}
		if api.Own {
			c.notef("No server is running, so the job waits for `labelwire up` or `labelwire bulk follow %s`.", j.ID)
		}
		return c.emit(j, func() { c.printf("%s\n", j.ID) })
	})
}

// openSheet refuses what cannot be a sheet before any service is started.
func openSheet(path string) (*os.File, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder, not a sheet", path)
	case info.Size() > bulk.MaxBytes:
		return nil, fmt.Errorf("%s is larger than %d MiB, which is the limit: split it", path, bulk.MaxBytes>>20)
	}
	return os.Open(path)
}

func submitJob(ctx context.Context, api *apiclient.Client, in io.Reader, s bulk.Submission) (j bulk.Job, err error) {
	query := url.Values{
		"name": {strings.ToValidUTF8(s.Name, "?")}, "standing": {strconv.FormatBool(s.Standing)}, "preview": {strconv.FormatBool(s.Preview)},
		"dates": {s.Dates}, "encoding": {s.Encoding}, "worksheet": {s.Worksheet},
		"drug": s.Drugs, "class": s.Classes, "watchlist": s.Watchlists,
	}
	err = api.Upload(ctx, "/jobs", query, "application/octet-stream", in, &j)
	return j, err
}

// readDrugs stops at a bad row, since a drug left out of a matrix would leave no trace in its results.
func (c *cli) readDrugs(path, encoding string) (drugs []string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader, err := sheet.Open(bytes.NewReader(data), int64(len(data)), sheet.Options{Columns: drug.Columns(true), MaxRows: bulk.MaxMatrixDrugs, Encoding: encoding})
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	for {
		row, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		drug := cmp.Or(row.Values["set_id"], row.Values["drug"], row.Values["ndc"])
		if row.Problem != "" || drug == "" {
			return nil, errors.New(cmp.Or(row.Problem, fmt.Sprintf("row %d names no drug", row.Number)))
		}
		drugs = append(drugs, drug)
	}
	for _, note := range reader.Notes() {
		c.notef("%s: %s", path, note)
	}
	if len(drugs) == 0 {
		return nil, errors.New("it lists no drugs")
	}
	return drugs, nil
}
