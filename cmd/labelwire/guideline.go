package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/guideline/edition"
	"github.com/labelwire/labelwire/internal/guideline/store"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
)

func guidelineCommand(c *cli) *cobra.Command {
	return group("guideline", "Look things up in NICE NG12, and check cases against it",
		guidelineAddCommand(c), guidelineAskCommand(c), guidelineFactsCommand(c), guidelineCasesCommand(c),
		guidelineShowCommand(c), guidelineEraseCommand(c), guidelineEditionsCommand(c), guidelineRulesCommand(c))
}

func guidelineAddCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "add FILE",
		Short: "Load your copy of the guideline, as Markdown, plain text or PDF",
		Long:  "Load your copy of the guideline, as Markdown, plain text or PDF.\nNG12 is at https://www.nice.org.uk/guidance/ng12, and NICE's terms apply to your use of it.",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			switch info, err := file.Stat(); {
			case err != nil:
				return err
			case info.IsDir():
				return fmt.Errorf("%s is a folder: name the guideline's file", args[0])
			case info.Mode().IsRegular() && info.Size() == 0:
				return fmt.Errorf("%s is empty", args[0])
			case info.Size() > edition.MaxBytes:
				return fmt.Errorf("%s is larger than %d MB", args[0], edition.MaxBytes>>20)
			}
			return c.with(cmd, app.AddingEdition, func(ctx context.Context, api *apiclient.Client) error {
				var added store.Added
				if err := api.Upload(ctx, "/guideline/editions", nil, "application/octet-stream", file, &added); err != nil {
					return fmt.Errorf("%s: %w", args[0], err)
				}
				if err := c.emit(added, func() { c.printAdded(added) }); err != nil {
					return err
				}
				return api.Finish(ctx)
			})
		},
	}
}

func (c *cli) printAdded(added store.Added) {
	if !added.New {
		c.printf("This copy was loaded before.\n")
	}
	c.printEdition(added.Edition)
	if !added.Current {
		c.printf("Questions are answered from another copy, which is newer or more complete. `--version %d` asks this one.\n", added.Version)
	}
}

func (c *cli) printEdition(e store.Edition) {
	current := ""
	if e.Current {
		current = " (current)"
	}
	c.printf("Version %d%s: %s, %d recommendations\n", e.Version, current, commaSeparated(e.Guideline, e.Date), e.Recommendations)
	if len(e.Missing) > 0 {
		c.printf("  Missing from the numbering: %s\n", strings.Join(e.Missing, ", "))
	}
	for _, warning := range e.Warnings {
		c.printf("  Warning: %s\n", warning)
	}
	if e.Change == nil {
		return
	}
	c.printf("  Since version %d. %s\n", e.Change.FromVersion, e.Change.Summary)
	for _, section := range e.Change.Sections {
		c.printf("    %-8s  %-9s  %s\n", section.Kind, section.Category, section.Path)
	}
}

func guidelineEditionsCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "editions",
		Short: "List the loaded editions, with what changed in each",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				none := true
				err := apiclient.Each(ctx, api, "/guideline/editions", nil, func(e store.Edition) error {
					none = false
					return c.emit(e, func() { c.printEdition(e) })
				})
				if err == nil && none && !c.json {
					c.notef("No guideline is loaded. `labelwire guideline add FILE` loads your copy.")
				}
				return err
			})
		},
	}
}

func guidelineRulesCommand(c *cli) *cobra.Command {
	var version int
	cmd := &cobra.Command{
		Use:   "rules [NUMBER]",
		Short: "Show recommendations beside the criteria that were derived from them",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				none := true
				err := apiclient.Each(ctx, api, "/guideline/recommendations", url.Values{"version": {strconv.Itoa(version)}}, func(r store.Recommendation) error {
					if len(args) > 0 && !strings.HasPrefix(r.RuleID+".", args[0]+".") {
						return nil
					}
					none = false
					return c.emit(r, func() {
						c.printf("[%s: %s]\n%s\n  Action:   %s\n", r.RuleID, r.SectionPath, strings.TrimSpace(r.Text+"\n\n"+r.Tables), r.ActionType)
						if r.Criteria != "" {
							c.printf("  Criteria: %s\n", r.Criteria)
						}
						c.printf("\n")
					})
				})
				if err == nil && none {
					return fmt.Errorf("no recommendation or section has the number %s", strings.Join(args, ""))
				}
				return err
			})
		},
	}
	cmd.Flags().IntVar(&version, "version", 0, "the edition, by its number (default the current one)")
	return cmd
}
