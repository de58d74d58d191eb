package dailymed

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/label/ingest"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/topics"
)

// maxGuesses bounds the numbers tried when a history is broken. A version can be 20191111 after 3.
const maxGuesses = 20

// fetchDue works through the recorded items. A set's versions are published lowest first, so that each is
// compared with the one before it.
func (r *run) fetchDue(ctx context.Context, allGaps bool) error {
	sets, err := poll.SetsWithWork(ctx, r.Pool, allGaps)
	if err != nil {
		return err
	}
	for i, setID := range sets {
		r.progress("fetching labels", i, len(sets))
		if err := r.each(ctx, setID, true, allGaps, r.fetchHistory); err != nil {
			return err
		}
		if err := r.each(ctx, setID, false, allGaps, r.fetchVersion); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) each(ctx context.Context, setID string, history, allGaps bool, fetch func(context.Context, poll.Item) error) error {
	items, err := poll.Due(ctx, r.Pool, setID, history, allGaps)
	if err != nil {
		return err
	}
	for _, item := range items {
		if err := fetch(ctx, item); err != nil {
			return fmt.Errorf("set %s, version %d: %w", setID, item.Version, err)
		}
	}
	return nil
}

func (r *run) fetchHistory(ctx context.Context, item poll.Item) error {
	history, failure := r.Client.History(ctx, item.SetID)
	wanted, complete := choose(history, item), true
	if failure != nil {
		if err := r.outage(ctx, failure); err != nil {
			return err
		}
		wanted, complete = guess(item)
	}
	return topics.InTx(ctx, r.Pool, func(tx *topics.Tx) error {
		if err := poll.Want(ctx, tx, wanted...); err != nil {
			return err
		}
		if !complete {
			return poll.Fail(ctx, tx, item, failure)
		}
		return poll.Done(ctx, tx, item)
	})
}

// choose returns the versions of a history that an item asks for. Any above the item's own are left for
// the listing to bring, which decides afresh whether they are news.
func choose(history []dailymed.Entry, item poll.Item) []poll.Item {
	history = slices.DeleteFunc(history, func(e dailymed.Entry) bool { return e.Version <= item.Above || e.Version >= item.Version })
	// Dates can be absent or run against the numbers, so all that follows the first recent version counts as recent.
	first := slices.IndexFunc(history, func(e dailymed.Entry) bool { return !e.Published.Before(item.Since) })
	if first < 0 {
		first = len(history)
	}
	var items []poll.Item
	if item.Baseline && first > 0 {
		items = append(items, poll.Item{SetID: item.SetID, Version: history[first-1].Version, Backfill: true})
	}
	for _, entry := range history[first:] {
		items = append(items, poll.Item{SetID: item.SetID, Version: entry.Version, Backfill: item.Backfill})
	}
	return items
}

// guess returns the numbers just below an item's own, and whether they are all that it could have named.
func guess(item poll.Item) (items []poll.Item, complete bool) {
	lowest := max(item.Above+1, item.Version-maxGuesses)
	for version := lowest; version < item.Version; version++ {
		// Where only recent versions are wanted, a guess may be years old, and so is no news.
		items = append(items, poll.Item{SetID: item.SetID, Version: version, Guess: true, Backfill: item.Backfill || !item.Since.IsZero()})
	}
	return items, lowest == item.Above+1
}

func (r *run) fetchVersion(ctx context.Context, item poll.Item) error {
	set, err := poll.GetSet(ctx, r.Pool, item.SetID)
	if err != nil {
		return err
	}
	if slices.Contains(set.Stored, item.Version) {
		return poll.Done(ctx, r.Pool, item)
	}
	download := r.Client.Version
	if item.Version == set.Listed {
		download = r.Client.Current
	}
	xml, failure := download(ctx, item.SetID, item.Version)
	switch {
	case item.Guess && errors.Is(failure, dailymed.ErrNotFound):
		return poll.Done(ctx, r.Pool, item)
	case failure != nil:
		if err := r.outage(ctx, failure); err != nil {
			return err
		}
		return poll.Fail(ctx, r.Pool, item, failure)
	}

	// By the time that a gap is filled, people may have been relying on the version before it.
	relied := item.Attempts > 0 && len(set.Stored) > 0
	fetched := Fetched{SetID: item.SetID, Version: item.Version, Title: set.Title, Backfill: item.Backfill && !relied}
	err = topics.InTx(ctx, r.Pool, func(tx *topics.Tx) (err error) {
		// Backfill is not held back: a baseline must get there before the version that is compared with it.
		fetched.SHA256, _, err = ingest.Submit(ctx, tx, ingest.Document{
			Name: fmt.Sprintf("DailyMed, set %s, version %d", item.SetID, item.Version),
			XML:  xml, Quiet: event.Quiet{Backfill: fetched.Backfill}, Pace: topics.AtOnce,
		})
		if err != nil {
			return err
		}
		return poll.Published(ctx, tx, item, fetched.SHA256)
	})
	if err == nil {
		r.report.Fetched = append(r.report.Fetched, fetched)
	}
	return err
}
