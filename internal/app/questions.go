package app

import (
	"github.com/labelwire/labelwire/consumers/extract"
	"github.com/labelwire/labelwire/consumers/retrieve"
	"github.com/labelwire/labelwire/consumers/validate"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/topics"
)

// wireQuestions adds the three query stages. Each corpus puts itself in a.corpora.
func (a *App) wireQuestions() error {
	// Held work takes at most two places for each worker, which leaves room for single questions.
	workers := 3 * a.Config.Workers
	a.addStage(topics.QueryRequested.Stage("retrieve", workers, (&retrieve.Stage{DB: a.Pool, Corpora: a.corpora}).Handle))
	a.addStage(topics.QueryRetrieved.Stage("extract", workers, (&extract.Stage{DB: a.Pool, Corpora: a.corpora}).Handle))
	validator := &validate.Stage{DB: a.Pool, Corpora: a.corpora, LiveFor: a.Config.LiveFor, Metrics: validate.NewMetrics(a.metrics)}
	a.addStage(topics.QueryExtracted.Stage("validate", workers, validator.Handle))
	api.Questions(a.api, a.Pool, a.Signals)
	return nil
}
