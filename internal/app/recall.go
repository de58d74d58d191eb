package app

import (
	"context"
	"fmt"
	"time"

	"github.com/labelwire/labelwire/consumers/recheck"
	"github.com/labelwire/labelwire/internal/app/status"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// wireRecall must follow the corpora, which it wraps.
func (a *App) wireRecall() error {
	for name, plain := range a.corpora {
		if able, ok := plain.(interface {
			corpus.Corpus
			corpus.Rechecker
		}); ok {
			a.corpora[name] = recall.Shortcut{DB: a.Pool, Corpus: able}
		}
	}
	a.addStage(topics.SPLChunked.Stage("recheck", a.Config.Workers, (&recheck.Stage{Subjects: a.catalog.Subjects}).Handle))
	a.parser.OnClassIndex = append(a.parser.OnClassIndex, recallClass)
	api.Recalls(a.api, a.Pool)
	a.addJob("expire", a.expireAnswers)
	a.finishers = append([]func(context.Context) error{func(ctx context.Context) error { return recall.Await(ctx, a.Pool) }}, a.finishers...)
	a.addReport(func(ctx context.Context, r *status.Report) error {
		counts, err := recall.Count(ctx, a.Pool)
		r.LiveAnswers, r.Rechecks = counts.Live, counts.Rechecks
		r.Say("live answers", fmt.Sprintf("%d, with %d rechecks under way", counts.Live, counts.Rechecks))
		return err
	})
	return nil
}

// recallClass rechecks the questions about the classes to which an indexing file adds a member.
func recallClass(ctx context.Context, tx *topics.Tx, index *spl.ClassIndex) error {
	cause := recall.Cause{Kind: schemas.EventAdded}
	for _, link := range drug.ClassLinks(index) {
		cause.Subjects = append(cause.Subjects, link.From)
	}
	return recall.Outdate(ctx, tx, cause)
}

func (a *App) expireAnswers(ctx context.Context) {
	every := time.Minute
	if a.Config.LiveFor > 0 {
		every = min(every, max(a.Config.LiveFor, time.Second))
	}
	for ctx.Err() == nil {
		if err := recall.Expire(ctx, a.Pool); err != nil && ctx.Err() == nil {
			a.log.WarnContext(ctx, "outage; trying again", "stage", "expire", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(every):
		}
	}
}
