package dailymed

import (
	"context"
	"slices"
	"time"

	"github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/topics"
)

const (
	// recheckAfter matches DailyMed's one load a day.
	recheckAfter = 24 * time.Hour
	// smallCatalogue is a number of pages that costs less to read at every poll than to be late over.
	smallCatalogue = 5
)

// checkUnseen asks after the sets that a scope's listing did not hold. DailyMed has no removal event, so this is
// how one is found. It also brings up to date the labels that came from files, or whose row was dated too early.
func (r *run) checkUnseen(ctx context.Context, s poll.Scope) error {
	if s.Name == poll.Everything {
		return r.checkStored(ctx)
	}
	if !r.request.Since.IsZero() {
		return nil // the listing was not meant to hold them all
	}
	unseen, err := poll.Unseen(ctx, r.Pool, s.Name, r.started)
	if err != nil {
		return err
	}
	return r.checkEach(ctx, s.Name, unseen)
}

func (r *run) checkStored(ctx context.Context) error {
	before := r.started.Add(-recheckAfter)
	if r.catalogue.Pages <= smallCatalogue {
		before = r.started
	}
	stale, err := poll.Stale(ctx, r.Pool, before, r.started)
	if err != nil {
		return err
	}
	if len(stale) > r.catalogue.Pages {
		if stale, err = r.sweep(ctx, stale); err != nil {
			return err
		}
	}
	return r.checkEach(ctx, poll.Everything, stale)
}

// sweep checks sets against the whole listing, and returns those that still need asking after.
func (r *run) sweep(ctx context.Context, sets []string) ([]string, error) {
	r.progress("reading the whole listing, to check the stored labels", 0, 0)
	listing, err := r.Client.List(ctx, dailymed.Filter{})
	if err != nil {
		r.note("the stored labels were not checked for removal: %v", err)
		return nil, r.outage(ctx, err)
	}
	listed := make(map[string]dailymed.Entry, len(listing.Entries))
	for _, entry := range listing.Entries {
		listed[entry.SetID] = entry
	}
	var absent []string
	for batch := range slices.Chunk(sets, 500) {
		err := topics.InTx(ctx, r.Pool, func(tx *topics.Tx) error {
			for _, id := range batch {
				if entry, ok := listed[id]; ok {
					if err := r.take(ctx, tx, entry, window{scope: poll.Everything}); err != nil {
						return err
					}
					continue
				}
				set, err := poll.GetSet(ctx, tx, id)
				if err != nil {
					return err
				}
				if state, settled := absentState(set); !settled {
					absent = append(absent, id)
				} else if err := poll.SetState(ctx, tx, id, state); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return absent, nil
}

// absentState gives the state of a set that is not listed, where that is no news. A set that DailyMed was
// never seen to list may be a draft or a sample, and cannot have been removed.
func absentState(set poll.Set) (state poll.State, settled bool) {
	if set.Listed == 0 {
		return poll.NeverListed, true
	}
	return set.State, set.State == poll.Removed
}

func (r *run) checkEach(ctx context.Context, scope string, sets []string) error {
	var failed int
	var cause error
	for i, id := range sets {
		r.progress("checking stored labels", i, len(sets))
		if err := r.check(ctx, scope, id); err != nil {
			if err := r.outage(ctx, err); err != nil {
				return err
			}
			failed, cause = failed+1, err
		}
		// A fault that meets every lookup is not worth thousands of requests.
		if failed >= 10 && failed == i+1 {
			failed = len(sets)
			break
		}
	}
	if failed > 0 {
		r.note("%d labels could not be checked for removal: %v", failed, cause)
	}
	return nil
}

func (r *run) check(ctx context.Context, scope, id string) error {
	entry, listed, err := r.Client.Lookup(ctx, id)
	if err != nil {
		return err
	}
	if listed {
		return topics.InTx(ctx, r.Pool, func(tx *topics.Tx) error { return r.take(ctx, tx, entry, window{scope: scope}) })
	}
	set, err := poll.GetSet(ctx, r.Pool, id)
	if err != nil {
		return err
	}
	if state, settled := absentState(set); settled {
		return poll.SetState(ctx, r.Pool, id, state)
	}
	gone, err := r.Client.Gone(ctx, id)
	switch {
	case err != nil:
		return err
	case !gone:
		return poll.SetState(ctx, r.Pool, id, poll.Listed)
	case set.State != poll.Missing:
		r.report.Missing = append(r.report.Missing, id)
		return poll.SetState(ctx, r.Pool, id, poll.Missing)
	}
	r.report.Removed = append(r.report.Removed, id)
	return topics.InTx(ctx, r.Pool, func(tx *topics.Tx) error {
		if err := r.SetListed(ctx, tx, id, false); err != nil {
			return err
		}
		return poll.SetState(ctx, tx, id, poll.Removed)
	})
}
