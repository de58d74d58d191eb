package dailymed

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/labelwire/labelwire/internal/label/ingest"
	"github.com/labelwire/labelwire/internal/label/poll"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/wait"
)

// enrichOnce is how long someone who waits for a poll is kept for enrichment. Later polls do the rest.
const enrichOnce = 20 * time.Second

// Once polls, and returns when the versions are answerable and their changes recorded.
func (p *Poller) Once(ctx context.Context, request Request) (PollReport, error) {
	report, err := p.Poll(ctx, request)
	if ctx.Err() != nil {
		return report, ctx.Err()
	}
	// What a failed poll did publish is seen through all the same.
	if err := errors.Join(err, p.await(ctx, &report)); err != nil || p.Enrich == nil {
		return report, err
	}
	p.progress("looking up names and classes", 0, 0)
	limited, cancel := context.WithTimeout(ctx, enrichOnce)
	defer cancel()
	if _, err := p.Enrich(limited); err != nil {
		if limited.Err() != nil {
			err = errors.New("there was not time for all")
		}
		report.Notes = append(report.Notes, fmt.Sprintf("the next poll goes on with RxNav's names and classes: %v", err))
	}
	return report, ctx.Err()
}

func (p *Poller) await(ctx context.Context, report *PollReport) error {
	hashes, err := poll.InPipeline(ctx, p.Pool, ingest.Answerable)
	if err != nil {
		return err
	}
	for _, fetched := range report.Fetched {
		hashes = append(hashes, fetched.SHA256)
	}
	p.progress("waiting until the labels are answerable", 0, 0)
	outcomes, err := ingest.Await(ctx, p.Pool, ingest.Answerable, hashes)
	if err != nil {
		return err
	}
	for _, outcome := range outcomes {
		if outcome.State != labelstore.Stored && outcome.State != labelstore.Duplicate {
			report.Failed = append(report.Failed, outcome)
		}
	}
	coverage, err := poll.Coverage(ctx, p.Pool, time.Now(), time.Time{})
	report.Gaps, report.GapCount = coverage.Gaps, coverage.GapCount
	return err
}

// Every polls until ctx ends. It asks next what to poll each time, so that watchlists, say, can limit it as they
// change; if next reports false, that round is skipped. A failed poll is tried again sooner than the interval.
func (p *Poller) Every(ctx context.Context, interval time.Duration, next func(context.Context) (Request, bool, error), log *slog.Logger) {
	const firstRetry = 30 * time.Second
	for retry := firstRetry; ; {
		var report PollReport
		request, wanted, err := next(ctx)
		if err == nil && wanted {
			report, err = p.Once(ctx, request)
		}
		pause := interval
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			pause = min(retry, interval)
			retry = 2 * pause
			log.Error("poll failed", "error", err, "fetched", len(report.Fetched), "retry_in", pause)
		case wanted:
			retry = firstRetry
			log.Info("polled", "listed", report.Listed, "fetched", len(report.Fetched), "removed", len(report.Removed),
				"gaps", report.GapCount, "failed", report.Failed, "notes", report.Notes)
		}
		if wait.For(ctx, pause) != nil {
			return
		}
	}
}
