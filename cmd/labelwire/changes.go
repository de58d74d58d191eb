package main

import (
	"cmp"
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/change/news"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/schemas"
)

// changeFilter holds the flags by which `changes` and `digest` choose.
type changeFilter struct{ since, until, setID, watchlist, category, importance, review, assignee string }

func (f *changeFilter) bind(cmd *cobra.Command) {
	cmd.Flags().Var(dateFlag{&f.since}, "since", "the first day, by when a change was announced, or for backfill took effect")
	cmd.Flags().Var(dateFlag{&f.until}, "until", "the last day")
	cmd.Flags().StringVar(&f.setID, "set-id", "", "only this label")
	cmd.Flags().StringVar(&f.watchlist, "watchlist", "", "only what this watchlist asks for")
	choiceFlag(cmd, &f.category, "category", "the lowest category", schemas.CategoriesFrom(schemas.CategoryNone)...)
	choiceFlag(cmd, &f.importance, "importance", "the lowest importance", news.From("")...)
	cmd.Flags().StringVar(&f.assignee, "assignee", "", `only what is assigned to this name, or with "me" to the key in use`)
	choiceFlag(cmd, &f.review, "review", "by the latest review", append([]string{changestore.Unreviewed, changestore.Open, changestore.Reviewed}, wording.Decisions...)...)
}

func (f *changeFilter) query() url.Values {
	return url.Values{
		"since": {f.since}, "until": {f.until}, "set_id": {f.setID}, "watchlist": {f.watchlist}, "category": {f.category}, "review": {f.review},
		"importance": {f.importance}, "assignee": {f.assignee},
	}
}

func changesCommand(c *cli) *cobra.Command {
	var filter changeFilter
	var event string
	order := changestore.Oldest
	cmd := &cobra.Command{
		Use:   "changes",
		Short: "List the recorded changes",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			query := filter.query()
			query.Set("event", event)
			query.Set("order", order)
			query.Set("full", strconv.FormatBool(c.json))
			t := c.table("DATE", "CATEGORY", "DRUG", "WHAT", "REVIEW", "ID")
			t.ifEmpty = "No recorded change matches. A label needs two versions: `labelwire poll --once --history --drug NAME` fetches past ones."
			if filter != (changeFilter{}) && filter != (changeFilter{setID: filter.setID}) {
				t.ifEmpty = "No recorded change passes these filters."
				if !c.json {
					defer c.notef("`labelwire digest` with the same filters counts what they leave out, and names a watchlist's own rules.")
				}
			}
			return list(c, cmd, "/changes", query, t, func(change schemas.Change) {
				review := commaSeparated(wording.ReviewState(change), wording.Assignment(change))
				t.row(change.Date, wording.Category(change.Category), shorten(change.DrugName, 24), changeRemarks(change), review, change.ID)
			})
		},
	}
	filter.bind(cmd)
	choiceFlag(cmd, &event, "event", "only this event, where the default is all but added",
		schemas.EventChanged, schemas.EventAdded, schemas.EventRemoved, schemas.EventReplaced)
	choiceFlag(cmd, &order, "order", "what comes first", changestore.Oldest, changestore.Newest, changestore.MostSevere)
	return cmd
}

func changeRemarks(change schemas.Change) string {
	remarks := cmp.Or(shorten(wording.Lead(change), 70), shorten(change.Summary, 44))
	for _, flag := range wording.Flags(change) {
		remarks += " (" + flag + ")"
	}
	return remarks
}
