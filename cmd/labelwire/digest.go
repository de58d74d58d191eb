package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/change/digest"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/download"
)

var digestFormats = []string{"html", "md", "xlsx"}

func digestCommand(c *cli) *cobra.Command {
	var filter changeFilter
	var path, format string
	cmd := &cobra.Command{
		Use:   "digest [-o FILE]",
		Short: "Write a period's changes as HTML, Markdown or XLSX, most severe first",
		Long: "Write a period's changes, most severe first, with what was checked and the gaps. An edit that many labels made stands once.\n" +
			"The period is the last seven days, unless --since or --until is given. Without -o, Markdown is printed.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if path == "-" {
				path = ""
			}
			if path != "" && format == "" {
				if format = extension(path); !slices.Contains(digestFormats, format) {
					return usagef("the output's name must end in .html, .md or .xlsx, or give --format")
				}
			}
			switch {
			case path == "" && format != "" && c.json:
				return usagef("--json and --format both choose what is printed; give one, or add -o FILE")
			case path == "" && format == "xlsx" && isTerminal(c.out):
				return usagef("a workbook needs a file: add -o FILE.xlsx")
			case path == "" && c.json:
				return get[digest.Digest](c, cmd, "/digest", filter.query(), nil)
			}
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				return c.exportDigest(ctx, api, filter, cmp.Or(format, "md"), path)
			})
		},
	}
	filter.bind(cmd)
	cmd.Flags().StringVarP(&path, "output", "o", "", "the file to write: .html, .md or .xlsx")
	choiceFlag(cmd, &format, "format", "the format, if the file's name does not say", digestFormats...)
	return cmd
}

func (c *cli) exportDigest(ctx context.Context, api *apiclient.Client, filter changeFilter, format, path string) error {
	query := filter.query()
	query.Set("format", format)
	file, err := api.Do(ctx, http.MethodGet, "/digest/export", query, "", nil)
	if err != nil {
		return err
	}
	defer file.Close()
	if path == "" {
		_, err := io.Copy(c.out, file)
		return err
	}
	if err := download.WriteFile(path, file, nil); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return c.emit(map[string]string{"wrote": path}, func() { c.printf("wrote %s\n", path) })
}
