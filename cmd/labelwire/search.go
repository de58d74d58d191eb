package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/label/phrasesearch"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/text/phrase"
)

var errEnough = errors.New("enough labels")

func searchCommand(c *cli) *cobra.Command {
	var watchlist string
	var limit int
	cmd := &cobra.Command{
		Use:   "search PHRASE",
		Short: "List the labels that hold a phrase, and the version in which it first appeared",
		Long: "List the labels whose current version holds a phrase. Case, accents, spacing and punctuation do not count.\n" +
			"A last word of four letters or more also finds the words that start with it.",
		Example: `  labelwire search "fixed drug eruption"`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			words := strings.Join(args, " ")
			if _, ok := phrase.Parse(words); !ok {
				return usagef("the phrase has no word or number to look for")
			}
			if limit < 0 {
				return usagef("--limit cannot be negative")
			}
			query := url.Values{"phrase": {words}, "watchlist": {watchlist}}
			if limit > 0 {
				query.Set("limit", strconv.Itoa(min(limit+1, 200)))
			}
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error { return c.search(ctx, api, query, limit) })
		},
	}
	cmd.Flags().StringVar(&watchlist, "watchlist", "", "search only this watchlist's labels")
	cmd.Flags().IntVar(&limit, "limit", 0, "stop after this many labels")
	return cmd
}

func (c *cli) search(ctx context.Context, api *apiclient.Client, query url.Values, limit int) error {
	found := 0
	err := apiclient.Each(ctx, api, "/search", query, func(hit phrasesearch.SearchHit) error {
		if found++; limit > 0 && found > limit {
			return errEnough
		}
		return c.emit(hit, func() { c.printHit(hit) })
	})
	switch {
	case errors.Is(err, errEnough):
		c.notef("More labels hold it than --limit shows.")
		return nil
	case err == nil && !c.json:
		c.notef("labels whose current version holds it: %d", found)
	}
	return err
}

func (c *cli) printHit(hit phrasesearch.SearchHit) {
	c.printf("%s (%s)\nset %s, version %d", hit.DrugName, hit.Labeler, hit.SetID, hit.Version)
	if hit.Retired != "" {
		c.printf(", %s", hit.Retired)
	}
	before := "no earlier one is loaded"
	if hit.AbsentVersion != 0 {
		before = fmt.Sprintf("not in version %d", hit.AbsentVersion)
	}
	c.printf("\nfirst in %s; %s\n", wording.Version(hit.FirstVersion, hit.FirstDate), before)
	for _, section := range hit.Sections {
		c.printf("  %s", section.Path)
		if section.Kind == spl.Highlight && !strings.Contains(strings.ToLower(section.Path), "highlights") {
			c.printf(" (Highlights)")
		}
		if section.FirstVersion != hit.FirstVersion {
			c.printf(" (here first in version %d)", section.FirstVersion)
		}
		c.printf("\n")
		if section.Text != "" {
			c.printf("    %s\n", strings.ReplaceAll(section.Text, "\n", "\n    "))
		}
	}
	c.printf("\n")
}
