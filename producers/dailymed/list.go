package dailymed

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/topics"
)

// overlapDays are listed again by each poll, since a row may be dated earlier than the load that brought it.
// They are also where a first poll of everything begins.
const overlapDays = 7

// window is how one scope's entries are to be taken.
type window struct {
	scope string
	// since is the first publication day of interest. Zero asks for no past versions of a set that is new to us.
	since time.Time
	// covered is the first day that earlier polls of the scope listed, if there were any.
	covered *time.Time
}

// list reads one scope's listing and records what is to be fetched.
func (r *run) list(ctx context.Context, s poll.Scope) error {
	// The place is kept in DailyMed's days, so no clock or time zone of ours can open a hole.
	// The clock only guards against a row that is dated in the future.
	today := r.catalogue.Newest.Published
	if limit := r.started.UTC().Truncate(24 * time.Hour); today.After(limit) {
		today = limit
	}
	w := r.window(s, today)
	if s.Filter.Since = r.request.Since; s.Name == poll.Everything {
		s.Filter.Since = w.since
	}
	entries, err := r.entries(ctx, s)
	if err != nil {
		return err
	}
	r.report.Listed += len(entries)
	if len(entries) == 0 && s.Name != poll.Everything {
		r.note("nothing on DailyMed matches %s", s.Name)
	}
	return topics.InTx(ctx, r.Pool, func(tx *topics.Tx) error {
		for _, entry := range entries {
			if err := r.take(ctx, tx, entry, w); err != nil {
				return err
			}
		}
		return poll.Advance(ctx, tx, s.Name, s.Filter.Since, today)
	})
}

func (r *run) window(s poll.Scope, today time.Time) window {
	w := window{scope: s.Name}
	if i := slices.IndexFunc(r.places, func(p poll.Place) bool { return p.Scope == s.Name }); i >= 0 {
		place := r.places[i]
		w.covered, w.since = &place.Since, place.Through.AddDate(0, 0, -overlapDays)
		if w.since.Before(place.Since) {
			w.since = place.Since
		}
	} else if s.Name == poll.Everything {
		w.since = today.AddDate(0, 0, -overlapDays)
	}
	if !r.request.Since.IsZero() {
		w.since = r.request.Since
	}
	return w
}

func (r *run) entries(ctx context.Context, s poll.Scope) ([]dailymed.Entry, error) {
	if s.SetID == "" {
		listing, err := r.Client.List(ctx, s.Filter)
		r.report.Notes = append(r.report.Notes, listing.Notes...)
		return listing.Entries, err
	}
	entry, listed, err := r.Client.Lookup(ctx, s.SetID)
	if errors.Is(err, dailymed.ErrFilterIgnored) {
		if history, historyErr := r.Client.History(ctx, s.SetID); historyErr == nil && len(history) > 0 {
			r.note("DailyMed ignored the set id filter, so the current version of %s was taken from its history", s.SetID)
			entry, listed, err = history[len(history)-1], true, nil
		}
	}
	if !listed || !entry.Published.IsZero() && entry.Published.Before(s.Filter.Since) {
		return nil, err
	}
	return []dailymed.Entry{entry}, nil
}

// take records one listed version, and what it leaves to be fetched.
func (r *run) take(ctx context.Context, tx *topics.Tx, entry dailymed.Entry, w window) error {
	set, err := poll.GetSet(ctx, tx, entry.SetID)
	if err != nil {
		return err
	}
	if set.State == poll.Removed {
		r.note("DailyMed lists %s again", entry.SetID)
		if err := r.SetListed(ctx, tx, entry.SetID, true); err != nil {
			return err
		}
	}
	if err := poll.Saw(ctx, tx, w.scope, entry); err != nil {
		return err
	}
	return poll.Want(ctx, tx, r.plan(entry, set, w)...)
}

// plan returns the listed version, if it is lacking, and a history item if versions below it may be.
func (r *run) plan(entry dailymed.Entry, set poll.Set, w window) []poll.Item {
	known := set.Highest > 0
	listed := poll.Item{SetID: entry.SetID, Version: entry.Version, Backfill: !known && r.isBackfill(entry, w)}
	past := listed
	past.History = true
	switch {
	case r.request.History:
	case set.Listed > 0:
		past.Above = set.Listed
	case known:
		past.Above = set.Highest
	case w.since.IsZero():
		past.Above = entry.Version
	default:
		// Without the version before, a revision of a label that we had never seen would be announced as a new label.
		past.Since, past.Baseline = w.since, !listed.Backfill
	}

	var items []poll.Item
	if !slices.Contains(set.Stored, entry.Version) {
		items = append(items, listed)
	}
	if past.Above < entry.Version-1 {
		items = append(items, past)
	}
	return items
}

// isBackfill reports whether a set that is new to us is no news. Besides the very first poll, that goes for
// an old label that comes in only because polling was widened, to another drug or an earlier day.
func (r *run) isBackfill(entry dailymed.Entry, w window) bool {
	if len(r.places) == 0 || r.request.History {
		return true
	}
	widened := w.covered == nil || entry.Published.Before(*w.covered)
	first := slices.MinFunc(r.places, func(a, b poll.Place) int { return a.Began.Compare(b.Began) })
	return widened && !entry.Published.After(first.Began)
}
