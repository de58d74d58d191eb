package main

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/schemas"
)

func init() { register(changesCommand) }

// oneOf is a flag that takes one of a few words.
type oneOf struct {
	value   *string
	allowed []string
}

func (o oneOf) String() string { return *o.value }
func (oneOf) Type() string     { return "word" }

func (o oneOf) Set(word string) error {
	if !slices.Contains(o.allowed, word) {
		return fmt.Errorf("expected one of %s", strings.Join(o.allowed, ", "))
	}
	*o.value = word
	return nil
}

func choiceFlag(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	cmd.Flags().Var(oneOf{value, allowed}, name, usage+": "+strings.Join(allowed, ", "))
}

// changeFilter holds the flags by which `changes` and `digest` choose.
type changeFilter struct{ since, until, setID, watchlist, category, review string }

func (f *changeFilter) bind(cmd *cobra.Command) {
	cmd.Flags().Var(dateFlag{&f.since}, "since", "the first day, by when a change was announced, or for backfill took effect")
	cmd.Flags().Var(dateFlag{&f.until}, "until", "the last day")
	cmd.Flags().StringVar(&f.setID, "set-id", "", "only this label")
	cmd.Flags().StringVar(&f.watchlist, "watchlist", "", "only what this watchlist asks for")
	choiceFlag(cmd, &f.category, "category", "the lowest category", schemas.CategoriesFrom(schemas.CategoryNone)...)
	choiceFlag(cmd, &f.review, "review", "by the latest review", append([]string{changestore.Unreviewed, changestore.Reviewed}, wording.Decisions...)...)
}

func (f *changeFilter) query() url.Values {
	return url.Values{
		"since": {f.since}, "until": {f.until}, "set_id": {f.setID}, "watchlist": {f.watchlist}, "category": {f.category}, "review": {f.review},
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
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				list := c.table("DATE", "CATEGORY", "DRUG", "WHERE", "REVIEW", "ID")
				err := apiclient.Each(ctx, api, "/changes", query, func(change schemas.Change) error {
					return c.emit(change, func() {
						list.row(change.Date, wording.Category(change.Category), shorten(change.DrugName, 24), changeRemarks(change), wording.ReviewState(change), change.ID)
					})
				})
				list.flush()
				if err == nil && list.rows == 0 && !c.json {
					c.notef("No recorded change matches. A label needs two versions: `labelwire poll --once --history --drug NAME` fetches past ones.")
				}
				return err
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
	remarks := shorten(change.Summary, 44)
	for _, flag := range wording.Flags(change) {
		remarks += " (" + flag + ")"
	}
	return remarks
}
