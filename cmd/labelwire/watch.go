package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/schemas"
)

func watchCommand(c *cli) *cobra.Command {
	return group("watch", "Keep watchlists of labels", watchAddCommand(c), watchImportCommand(c), watchRemoveCommand(c),
		watchSetCommand(c), watchListCommand(c), watchShowCommand(c), watchCoverageCommand(c), deleteCommand(c, "watchlist", "Delete a watchlist"))
}

func watchlistPath(name string) string { return "/watchlists/" + url.PathEscape(name) }

// itemFlags declares a flag for each kind of item, and returns the reader of those and of the drugs given as arguments.
func itemFlags(cmd *cobra.Command) func(drugs []string) ([]watchlist.WatchItem, error) {
	usage := map[string]string{
		watchlist.Drug: "a brand or generic name", watchlist.Ingredient: "an active ingredient, as any salt", watchlist.Class: "a pharmacologic class",
		watchlist.Labeler: "a labeler's name, or its first words", watchlist.NDC: "a product or package code", watchlist.SetID: "one label",
	}
	given := map[string]*[]string{}
	for _, kind := range watchlist.Kinds {
		given[kind] = cmd.Flags().StringArray(strings.ReplaceAll(kind, "_", "-"), nil, usage[kind]+" (repeatable)")
	}
	return func(drugs []string) (items []watchlist.WatchItem, err error) {
		*given[watchlist.Drug] = append(*given[watchlist.Drug], drugs...)
		for _, kind := range watchlist.Kinds {
			for _, value := range *given[kind] {
				items = append(items, watchlist.WatchItem{Kind: kind, Value: value})
			}
		}
		if len(items) == 0 {
			return nil, usagef("name a drug, or give --ingredient, --class, --labeler, --ndc or --set-id")
		}
		return items, nil
	}
}

func ruleFlags(cmd *cobra.Command, edit *watchlist.WatchEdit) {
	choiceFlag(cmd, &edit.Category, "category", "the lowest category, at first other", schemas.CategoriesFrom(schemas.CategoryNone)...)
	choiceFlag(cmd, &edit.Importance, "importance", "the lowest importance, at first nothing, which takes all", news.From("")...)
	cmd.Flags().StringArrayVar(&edit.Sections, "section", nil, `only changes in this section, in place of the present ones (repeatable; "" for all)`)
	cmd.Flags().StringArrayVar(&edit.Terms, "term", nil, `only edits that hold these words, in place of the present ones (repeatable; "" for all)`)
}

func (c *cli) editWatchlist(cmd *cobra.Command, name string, edit watchlist.WatchEdit) error {
	empty := func(text string) bool { return text == "" }
	edit.Sections, edit.Terms = slices.DeleteFunc(edit.Sections, empty), slices.DeleteFunc(edit.Terms, empty)
	return send(c, cmd, app.Reading, http.MethodPatch, watchlistPath(name), edit, c.printWatchlist)
}

func watchAddCommand(c *cli) *cobra.Command {
	var edit watchlist.WatchEdit
	cmd := &cobra.Command{
		Use:     "add NAME [DRUG...]",
		Short:   "Add to a watchlist, or make one",
		Example: "  labelwire watch add cardio lisinopril Eliquis --class statins --category safety",
		Args:    cobra.MinimumNArgs(1),
	}
	items := itemFlags(cmd)
	ruleFlags(cmd, &edit)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if edit.Add, err = items(args[1:]); err != nil {
			return err
		}
		return c.editWatchlist(cmd, args[0], edit)
	}
	return cmd
}

func watchRemoveCommand(c *cli) *cobra.Command {
	cmd := &cobra.Command{Use: "remove NAME [DRUG...]", Short: "Take items off a watchlist", Args: cobra.MinimumNArgs(1)}
	items := itemFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		gone, err := items(args[1:])
		if err != nil {
			return err
		}
		return c.editWatchlist(cmd, args[0], watchlist.WatchEdit{Remove: gone})
	}
	return cmd
}

func watchSetCommand(c *cli) *cobra.Command {
	var edit watchlist.WatchEdit
	cmd := &cobra.Command{
		Use:     "set NAME",
		Short:   "Set a watchlist's lowest category or importance, sections or terms",
		Example: `  labelwire watch set cardio --section "boxed warning" --section contraindications`,
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return c.editWatchlist(cmd, args[0], edit) },
	}
	ruleFlags(cmd, &edit)
	cmd.MarkFlagsOneRequired("category", "importance", "section", "term")
	return cmd
}

func watchImportCommand(c *cli) *cobra.Command {
	var upload watchlist.Upload
	cmd := &cobra.Command{
		Use:   "import NAME FILE",
		Short: "Add the rows of a sheet to a watchlist, or make one of them",
		Long: "FILE is XLSX, CSV, TSV, JSON lines or one drug a line. From each row, the first filled column of set_id, ndc,\n" +
			"drug, ingredient, class and labeler is watched. A row that cannot be read is named, the rest go in, and the status is 1.",
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := openSheet(args[1])
			if err != nil {
				return err
			}
			defer file.Close()
			query := url.Values{
				"replace": {strconv.FormatBool(upload.Replace)}, "column": {upload.Column}, "encoding": {upload.Encoding}, "worksheet": {upload.Worksheet},
			}
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				var report watchlist.WatchReport
				if err := api.Upload(ctx, watchlistPath(args[0])+"/import", query, "application/octet-stream", file, &report); err != nil {
					return fmt.Errorf("%s: %w", args[1], err)
				}
				return c.reportImport(report)
			})
		},
	}
	cmd.Flags().BoolVar(&upload.Replace, "replace", false, "remove the list's present items first")
	choiceFlag(cmd, &upload.Column, "column", "read only this column", watchlist.Kinds...)
	cmd.Flags().StringVar(&upload.Encoding, "encoding", "", "the encoding of a text file that is not UTF-8, such as windows-1252")
	cmd.Flags().StringVar(&upload.Worksheet, "worksheet", "", "the worksheet to read")
	return cmd
}

func (c *cli) reportImport(report watchlist.WatchReport) error {
	for _, line := range slices.Concat(report.Notes, report.Problems) {
		c.notef("%s", line)
	}
	err := c.emit(report, func() {
		c.printWatchItems(report, slices.DeleteFunc(slices.Clone(report.Items), func(m watchlist.WatchMatch) bool { return m.Labels > 0 && m.Hint == "" }))
	})
	if err == nil && len(report.Problems) > 0 {
		return fmt.Errorf("%d of the rows were left out", len(report.Problems))
	}
	return err
}

func watchListCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the watchlists",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			t := c.table("NAME", "ITEMS", "CHANGES")
			t.ifEmpty = "There is no watchlist. `labelwire watch add NAME DRUG...` makes one."
			return list(c, cmd, "/watchlists", nil, t, func(l watchlist.Watchlist) { t.row(l.Name, l.ItemCount, l.Rules) })
		},
	}
}

func watchShowCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "show NAME",
		Short: "Show a watchlist, and how many labels each item matches",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return get(c, cmd, watchlistPath(args[0]), nil, c.printWatchlist)
		},
	}
}

func watchCoverageCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "coverage NAME",
		Short: "Show each item's labels, and when polls last checked them",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			t := c.table("ITEM", "COVERAGE")
			return list(c, cmd, watchlistPath(args[0])+"/coverage", nil, t, func(item watchlist.ItemCoverage) {
				t.row(item.Value, item.State())
				for _, label := range item.Labels {
					t.row("", commaSeparated(label.SetID, label.Name, shorten(label.Labeler, 30))+": "+label.String())
				}
			})
		},
	}
}

// deleteCommand deletes a watchlist or a webhook.
func deleteCommand(c *cli, what, short string) *cobra.Command {
	return &cobra.Command{
		Use:   "delete NAME",
		Short: short,
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				if err := api.Call(ctx, http.MethodDelete, "/"+what+"s/"+url.PathEscape(args[0]), nil, nil, nil); err != nil {
					return err
				}
				return c.emit(map[string]string{"deleted": args[0]}, func() { c.printf("deleted the %s %s\n", what, args[0]) })
			})
		},
	}
}

func (c *cli) printWatchlist(report watchlist.WatchReport) { c.printWatchItems(report, report.Items) }

func (c *cli) printWatchItems(report watchlist.WatchReport, shown []watchlist.WatchMatch) {
	c.printf("watchlist %s\nitems: %d, loaded labels: %d, changes: %s\n", report.Name, report.ItemCount, report.Labels, report.Rules)
	items := c.table("KIND", "VALUE", "LABELS")
	for _, item := range shown {
		labels := strconv.Itoa(item.Labels)
		if item.Labels == 0 {
			labels = "none"
		}
		if item.Row > 0 {
			labels += fmt.Sprintf(" (row %d)", item.Row)
		}
		if item.Hint != "" {
			labels += ": " + item.Hint
		}
		items.row(item.Kind, item.Value, labels)
	}
	items.flush()
	if report.Unmatched > 0 {
		c.notef("No loaded label matches %d of these %d. They stay on the list, and `labelwire poll --once --watchlist %s` looks for them.",
			report.Unmatched, len(report.Items), report.Name)
	}
}
