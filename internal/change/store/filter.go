package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/change/digest"
	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Values of Filter.Review, besides the decisions.
const (
	Reviewed   = "reviewed"
	Unreviewed = "unreviewed"
	// Open changes are unreviewed, or need action, or are escalated.
	Open = "open"
)

// Filter chooses changes. Its zero value takes all that are not split, oldest first.
type Filter struct {
	// Since and Until are days, both included, and are compared with Change.Date.
	Since, Until string
	// SetIDs and Events limit nothing if they are nil.
	SetIDs, Events []string
	// Category and Importance are the lowest that are wanted.
	Category, Importance string
	// Review is Reviewed, Unreviewed, Open, or the decision of the latest review.
	Review      string
	Assignee    string
	Fingerprint string
	// Keep, if set, has the last word. It is given the whole change.
	Keep  func(schemas.Change) bool
	Order string
	// Full includes the edits.
	Full   bool
	Cursor string
	Limit  int
}

// lineage lists the change that is named whole, and those that a late version split into it. Their reviews and assignments are its own.
const lineage = `ARRAY(
	SELECT whole.id UNION ALL SELECT id FROM changes wider
	WHERE wider.split AND wider.set_id = whole.set_id AND wider.id <> whole.id AND (wider.event, whole.event) = ('changed', 'changed')
		AND (wider.retraction, whole.retraction) = ('', '') AND wider.from_version <= whole.from_version AND wider.to_version >= whole.to_version)`

// The conditions of a filter, on the change that is named whole.
const (
	decision   = `coalesce((SELECT decision FROM change_reviews WHERE change_id = ANY(` + lineage + `) ORDER BY id DESC LIMIT 1), 'unreviewed')`
	byLabel    = `NOT split AND (@sets::text[] IS NULL OR set_id = ANY(@sets)) AND (@events::text[] IS NULL OR event = ANY(@events))`
	byPeriod   = `day >= @since AND day || step >= @since AND (@until = '' OR day <= @until)`
	byCategory = `(event IN ('removed', 'replaced') OR category = ANY(@categories))`
	byNews     = `(event IN ('removed', 'replaced') OR importance = ANY(@importances))`
	byReview   = `(@decisions::text[] IS NULL OR ` + decision + ` = ANY(@decisions))`
	byAssignee = `(@assignee = '' OR coalesce((
		SELECT lower(assignee) = lower(@assignee) FROM change_assignments WHERE change_id = ANY(` + lineage + `) ORDER BY id DESC LIMIT 1), false))`
)

func (f Filter) arguments() pgx.NamedArgs {
	var decisions []string
	switch f.Review {
	case "":
	case Reviewed:
		decisions = []string{schemas.DecisionNoAction, schemas.DecisionActionNeeded, schemas.DecisionEscalated, schemas.DecisionDone}
	case Open:
		decisions = []string{Unreviewed, schemas.DecisionActionNeeded, schemas.DecisionEscalated}
	default:
		decisions = []string{f.Review}
	}
	return pgx.NamedArgs{
		"since": f.Since, "until": f.Until, "sets": f.SetIDs, "events": f.Events, "decisions": decisions, "assignee": f.Assignee,
		"categories": schemas.CategoriesFrom(f.Category), "importances": news.From(f.Importance),
	}
}

// leftOut counts what each condition takes from what those before it let through. It reads no change, so it cannot ask Keep.
// For a part of a digest it looks at only so many, so that a page costs the same however long the history is.
func leftOut(ctx context.Context, db postgres.DB, f Filter) (n digest.LeftOut, err error) {
	const wanted, most = byCategory + ` AND ` + byNews, 2000
	arguments := f.arguments()
	if arguments["most"] = nil; f.Limit > 0 {
		arguments["most"] = most
	}
	var seen int
	rows, _ := db.Query(ctx, `
		SELECT * FROM (
			SELECT count(*) FILTER (WHERE NOT `+byCategory+`), count(*) FILTER (WHERE `+byCategory+` AND NOT `+byNews+`),
				count(*) FILTER (WHERE `+wanted+` AND NOT `+byAssignee+`), count(*) FILTER (WHERE `+wanted+` AND `+byAssignee+` AND NOT `+byReview+`), count(*)
			FROM (
				SELECT * FROM changes whole WHERE `+byLabel+` AND `+byPeriod+` LIMIT @most::int) whole
		) period, (
			SELECT count(*) FROM (
				SELECT FROM changes whole WHERE `+byLabel+` AND day < @since AND `+wanted+` AND `+byAssignee+` AND `+decision+` = 'unreviewed'
				LIMIT @most::int) counted
		) earlier`, pgx.QueryExecModeCacheDescribe, arguments)
	_, err = pgx.ForEachRow(rows, []any{&n.Category, &n.Importance, &n.Assignee, &n.Review, &seen, &n.Earlier}, func() error { return nil })
	if err != nil {
		return n, fmt.Errorf("count the changes that the filters leave out: %w", err)
	}
	filtered := f.Category+f.Importance+f.Assignee+f.Review != ""
	n.AtLeast = f.Limit > 0 && (filtered && seen == most || n.Earlier == most)
	return n, nil
}
