// Package dailymed polls DailyMed, and publishes each new version of a label once.
//
// A poll first lists, and records what is to be fetched in the transaction that moves its place. Then it fetches,
// closing each item in the transaction that publishes it. So it can die at any point and lose nothing.
package dailymed

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/label/poll"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/topics"
)

// Poller may run in any number of processes. They take turns.
type Poller struct {
	Pool   *pgxpool.Pool
	Client *dailymed.Client
	// SetListed is told of a confirmed removal, and of a removed set that has come back.
	SetListed func(ctx context.Context, tx *topics.Tx, setID string, listed bool) error
	// Enrich, if set, follows a good poll by Once. Its failure hides no label, and so is only noted.
	Enrich func(context.Context) (int, error)
	// Progress, if set, is told what a poll is doing. Total is zero where it is unknown.
	Progress func(doing string, done, total int)
}

// Fetched is a version that a poll published.
type Fetched struct {
	SetID    string `json:"set_id"`
	Version  int    `json:"version"`
	Title    string `json:"title"`
	Backfill bool   `json:"backfill,omitempty" doc:"it raises no alert"`
	SHA256   string `json:"source_sha256"`
}

// PollReport is what one poll did.
type PollReport struct {
	Listed  int       `json:"listed" doc:"labels that matched"`
	Fetched []Fetched `json:"fetched"`
	Missing []string  `json:"missing,omitempty" doc:"sets found gone, which the next poll confirms or clears"`
	Removed []string  `json:"removed,omitempty" doc:"sets whose removal this poll confirmed"`
	Notes   []string  `json:"notes,omitempty"`
	// Only Once fills in these.
	Failed   []labelstore.Outcome `json:"failed,omitempty" doc:"versions that were fetched and did not go in"`
	Gaps     []poll.PollGap       `json:"gaps,omitempty" doc:"the oldest of those that are open, from any poll"`
	GapCount int                  `json:"gap_count"`
}

// run is the state of one poll.
type run struct {
	*Poller
	request Request
	report  PollReport
	// started is by the database's clock.
	started   time.Time
	catalogue dailymed.Catalogue
	// places are as they were when the poll began.
	places []poll.Place
}

// Poll polls once, and returns when all that can be had is published. What DailyMed withholds becomes a gap,
// which is no error while other downloads work. With an error, the report says what was done before it.
func (p *Poller) Poll(ctx context.Context, request Request) (PollReport, error) {
	r := &run{Poller: p, request: request, report: PollReport{Fetched: []Fetched{}}}
	scopes, err := request.scopes()
	if err != nil {
		return r.report, err
	}
	release, err := r.takeTurn(ctx)
	if err != nil {
		return r.report, fmt.Errorf("poll: %w", err)
	}
	defer release()

	var id int64
	if id, r.started, err = poll.Begin(ctx, p.Pool, poll.Names(scopes)); err != nil {
		return r.report, fmt.Errorf("poll: %w", err)
	}
	err = r.poll(ctx, scopes)
	if ctx.Err() != nil {
		return r.report, ctx.Err()
	}
	if err := errors.Join(err, poll.Finish(ctx, p.Pool, id, r.report.Listed, len(r.report.Fetched), err)); err != nil {
		return r.report, fmt.Errorf("poll: %w; nothing is lost, and the next poll goes on from here", err)
	}
	return r.report, nil
}

func (r *run) poll(ctx context.Context, scopes []poll.Scope) (err error) {
	if r.places, err = poll.Places(ctx, r.Pool); err != nil {
		return err
	}
	r.progress("listing", 0, 0)
	if r.catalogue, err = r.Client.Catalogue(ctx); err != nil {
		return err
	}
	var failures []error
	var listed []poll.Scope
	for _, s := range scopes {
		err := r.list(ctx, s)
		if err == nil {
			listed = append(listed, s)
			continue
		}
		if outage := r.outage(ctx, err); outage != nil {
			return outage
		}
		failures = append(failures, fmt.Errorf("%s: %w", s.Name, err))
	}
	// New versions go out before the slow check of the labels that no listing held, which may find more.
	if err := r.fetchDue(ctx, r.request.AllGaps); err != nil {
		return err
	}
	for _, s := range listed {
		if err := r.checkUnseen(ctx, s); err != nil {
			return err
		}
	}
	return errors.Join(append(failures, r.fetchDue(ctx, false), r.checkDownloads(ctx, scopes))...)
}

// checkDownloads fails a poll if no download for its scopes has worked since one failed. Versions that await their next try count too,
// or the poll after a failed one would pass for good by trying nothing.
func (r *run) checkDownloads(ctx context.Context, scopes []poll.Scope) error {
	if len(r.report.Fetched) > 0 {
		return nil
	}
	n, err := poll.Unfetched(ctx, r.Pool, scopes)
	if err == nil && n > 0 {
		return fmt.Errorf("%w (versions lacking: %d); `labelwire gaps list` shows them, and one that will never come can be acknowledged", ErrNoDownload, n)
	}
	return err
}

// ErrNoDownload is wrapped by the error of a poll that listed new versions and got none of them.
var ErrNoDownload = errors.New("no download worked")

// outage returns nil if err concerns one request only, and otherwise the error that should end the poll.
// DailyMed answers 500 for single labels too, so a failure is an outage only if its listing fails as well.
func (r *run) outage(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, dailymed.ErrUnavailable):
		_, err = r.Client.Catalogue(ctx)
		return err
	case errors.Is(err, dailymed.ErrNotFound), errors.Is(err, dailymed.ErrBadReply), errors.Is(err, dailymed.ErrFilterIgnored):
		return nil
	default:
		return err
	}
}

// takeTurn waits until no other poller is at work, which also keeps all of them within one rate limit.
// The lock has a connection of its own, so it goes when the process does.
func (r *run) takeTurn(ctx context.Context) (release func(), err error) {
	conn, err := pgx.ConnectConfig(ctx, r.Pool.Config().ConnConfig)
	if err != nil {
		return nil, err
	}
	release = func() { conn.Close(context.WithoutCancel(ctx)) }
	const key = `(hashtext('labelwire.poll'))`
	var held bool
	if err = conn.QueryRow(ctx, `SELECT pg_try_advisory_lock`+key).Scan(&held); err == nil && !held {
		r.progress("waiting for another poll to end", 0, 0)
		_, err = conn.Exec(ctx, `SELECT pg_advisory_lock`+key)
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func (p *Poller) progress(doing string, done, total int) {
	if p.Progress != nil {
		p.Progress(doing, done, total)
	}
}

func (r *run) note(format string, args ...any) {
	r.report.Notes = append(r.report.Notes, fmt.Sprintf(format, args...))
}
