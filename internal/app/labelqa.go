package app

import (
	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/ask/llmextract"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/schemas"
)

func (c *Config) bindLabelQA(flags *pflag.FlagSet) {
	flags.Float64Var(&c.Threshold, "confidence-threshold", rank.DefaultThreshold, "least confidence at which a label is quoted; below it, the question is refused")
}

func (a *App) wireLabelQA() error {
	if t := a.Config.Threshold; !(t > 0 && t <= 1) {
		return apierr.Invalid("--confidence-threshold must be above 0 and at most 1")
	}
	config := labelqa.Config{
		Planner: a.planner, Labels: a.labels, Searcher: a.searcher, Reranker: a.models.Reranker, Threshold: a.Config.Threshold,
	}
	if a.llm != nil {
		config.Extractor = llmextract.New(a.llm)
	}
	corpus := labelqa.New(config)
	a.corpora[schemas.CorpusLabels] = corpus
	api.Grades(a.api, corpus)
	return nil
}
