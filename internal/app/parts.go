package app

import (
	"cmp"
	"context"
	"runtime"

	"github.com/labelwire/labelwire/consumers/detect"
	"github.com/labelwire/labelwire/consumers/validate"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/ask/llmextract"
	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/change/webhook"
	"github.com/labelwire/labelwire/internal/guideline"
	"github.com/labelwire/labelwire/internal/guideline/llmhelp"
	guidelinestore "github.com/labelwire/labelwire/internal/guideline/store"
	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/label/drug"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/cores"
	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/internal/semantic/llm"
	"github.com/labelwire/labelwire/internal/semantic/model"
	"github.com/labelwire/labelwire/internal/semantic/reindex"
	"github.com/labelwire/labelwire/internal/semantic/vectors"
	"github.com/labelwire/labelwire/producers/bulk"
	"github.com/labelwire/labelwire/schemas"
)

// parts are what the stages, jobs and routes are made of. Building them loads no model and makes no request.
type parts struct {
	cores   *cores.Gate
	models  *model.Set
	vectors *vectors.Cache
	ledger  *reindex.Ledger

	labels   *labelstore.Store
	catalog  *catalog.Catalog
	dailyMed *dailymed.Client
	detector *detect.Stage
	sender   *webhook.Sender

	labelQA       *labelqa.Corpus
	editions      guidelinestore.Editions
	conversations guidelinestore.Conversations
	corpora       corpus.Corpora
	bulk          *bulk.Jobs
	answerMetrics *validate.Metrics
}

// build makes each part from those above it.
func (a *App) build(context.Context) (err error) {
	c := a.Config
	if err := c.check(); err != nil {
		return err
	}

	// Models and vectors.
	a.cores = cores.New(cmp.Or(c.Model.Threads, runtime.GOMAXPROCS(0)))
	c.Model.Cores = a.cores
	if a.models, err = c.OpenModels(); err != nil {
		return err
	}
	a.onClose(a.models.Close)
	// A command that will ask loads the models while its broker starts. One that ingests may never need them.
	if a.needs.runs("retrieve") && (a.needs.Serve || a.alone() && !a.needs.runs("parse")) {
		a.models.Warm()
	}
	a.vectors = vectors.New(a.models.Embedder, vectors.Postgres{DB: a.Pool})
	a.ledger = &reindex.Ledger{Pool: a.Pool, Model: a.vectors.Model}
	var preferred index.Index
	if c.Qdrant.URL != "" {
		c.Qdrant.Log = a.log
		qdrant, err := index.NewQdrant(c.Qdrant, a.vectors.Model)
		if err != nil {
			return err
		}
		a.onClose(func() { qdrant.Close() })
		a.ledger.Qdrant, preferred = qdrant, qdrant
	}
	var extractor rank.Extractor
	var helper guideline.Helper
	if c.LLM.Model != "" {
		client, err := llm.New(c.LLM)
		if err != nil {
			return err
		}
		extractor, helper = llmextract.New(client), llmhelp.Helper{Client: client}
	}

	// Labels and their changes.
	a.labels = labelstore.New(a.Pool, func() (labelstore.Tokenizer, error) { return a.models.Window() })
	a.catalog = catalog.New(a.Pool)
	// One client serves all polls, so that a Retry-After outlasts the poll that met it.
	if a.dailyMed, err = dailymed.New(dailymed.Config{URL: c.Poll.DailyMedURL}); err != nil {
		return err
	}
	a.detector = &detect.Stage{DB: a.Pool, Labels: a.labels, OnListing: only(recallListing)}
	a.sender = webhook.NewSender(a.Pool, a.log)
	a.sender.Mail = c.Mail

	// Questions.
	calibration, err := c.calibration(a.models.Reranker)
	if err != nil {
		return err
	}
	a.labelQA = labelqa.New(labelqa.Config{
		Planner: plan.NewPlanner(a.catalog, a.models.Encoder), Labels: a.labels, Searcher: index.NewSearcher(a.vectors, preferred),
		Reranker: a.models.Reranker, Extractor: extractor, Offer: c.Offer, Threshold: c.Threshold, Calibration: calibration,
		Undated: func(ctx context.Context, setID string, above int) (int, error) {
			return labelstore.Undated(ctx, a.Pool, setID, above)
		},
	})
	a.editions = guidelinestore.Editions{Pool: a.Pool}
	a.conversations = guidelinestore.Conversations{Pool: a.Pool, Retention: c.CaseRetention}
	a.corpora = corpus.Corpora{
		schemas.CorpusLabels:    recall.Shortcut{DB: a.Pool, Corpus: a.labelQA},
		schemas.CorpusGuideline: &guideline.Corpus{Editions: a.editions, Conversations: a.conversations, Vectors: a.vectors, Encoder: a.models.CaseEncoder, Helper: helper, Log: a.log},
	}
	a.bulk = &bulk.Jobs{Pool: a.Pool, Signals: a.Signals, Log: a.log, Catalog: a.catalog, Workers: c.Workers,
		Watchlist: func(ctx context.Context, name string) ([]drug.Ref, error) { return watchlist.Drugs(ctx, a.Pool, name) },
	}
	if len(c.Kafka) > 0 {
		a.bulk.Workers = max(c.Workers, c.Partitions)
	}
	a.answerMetrics = validate.NewMetrics(a.metrics)
	return nil
}
