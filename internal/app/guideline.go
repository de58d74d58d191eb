package app

import (
	"context"
	"fmt"
	"time"

	"github.com/labelwire/labelwire/internal/app/status"
	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/guideline"
	"github.com/labelwire/labelwire/internal/guideline/llmhelp"
	"github.com/labelwire/labelwire/internal/guideline/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// AddingEdition is what `guideline add` needs, to finish the rechecks that an edition causes.
var AddingEdition = Needs{Broker: true, Models: true, Stages: append([]string{"notify"}, answers.Stages...), Feed: map[string]int{"retrieve": int(topics.Soon)}}

func (a *App) wireGuideline() error {
	if a.Config.CaseRetention < time.Second {
		return apierr.Invalid("--case-retention must be a second or more")
	}
	editions := store.Editions{Pool: a.Pool}
	conversations := store.Conversations{Pool: a.Pool, Retention: a.Config.CaseRetention}
	corpus := &guideline.Corpus{Editions: editions, Conversations: conversations, Vectors: a.vectors, Log: a.log}
	if a.llm != nil {
		corpus.Helper = llmhelp.Helper{Client: a.llm}
	}
	a.corpora[schemas.CorpusGuideline] = corpus
	api.Guideline(a.api, editions, conversations)

	expire := func(ctx context.Context) {
		if err := conversations.Expire(ctx); err != nil && ctx.Err() == nil {
			a.log.WarnContext(ctx, "outage; trying again", "stage", "expire-cases", "error", err)
		}
	}
	if a.ownsDataDir && a.Config.Postgres == "" {
		// Where no server runs, the next command is the first chance to do it.
		expire(context.Background())
	}
	a.addJob("expire-cases", func(ctx context.Context) {
		for ticks := time.Tick(min(time.Minute, a.Config.CaseRetention)); ctx.Err() == nil; {
			expire(ctx)
			select {
			case <-ctx.Done():
			case <-ticks:
			}
		}
	})
	a.addReport(func(ctx context.Context, r *status.Report) error {
		list, err := editions.List(ctx)
		for _, e := range list {
			if e.Current {
				r.Guideline = e.Guideline + " " + e.Date
				r.Say("guideline", fmt.Sprintf("%s, with %d recommendations", r.Guideline, e.Recommendations))
			}
		}
		return err
	})
	return nil
}
