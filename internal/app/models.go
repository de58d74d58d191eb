package app

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/platform/cores"
	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/internal/semantic/model"
	"github.com/labelwire/labelwire/internal/semantic/vectors"
	"github.com/labelwire/labelwire/topics"
)

func (c *Config) bindModels(flags *pflag.FlagSet) {
	m := &c.Model
	flags.StringVar(&m.Preset, "model-preset", "default", "embedder and reranker: default, or biomedical (for non-commercial use only)")
	flags.StringVar(&m.Embedder, "embedder", "", "BERT model on Hugging Face, or model at --embeddings-url, in place of the preset's")
	flags.StringVar(&m.Reranker, "reranker", "", "BERT cross-encoder on Hugging Face, in place of the preset's")
	flags.StringVar(&m.Precision, "precision", model.Int8, "int8, or fp32, which is slower and matches the models' reference to five places")
	flags.IntVar(&m.Threads, "model-threads", 0, "cores that the models and backfills may use; 0 is all")
	flags.StringVar(&m.Runtime, "onnxruntime", "", "ONNX Runtime library, in place of the one that setup fetches")
	flags.StringVar(&m.API.URL, "embeddings-url", "", "base URL of an OpenAI-compatible API that serves --embedder")
	flags.StringVar(&m.API.Key, "embeddings-key", "", "API key for --embeddings-url")
	flags.StringVar(&c.Qdrant.URL, "qdrant", "", "gRPC address of Qdrant, such as http://localhost:6334; https:// for TLS")
	flags.StringVar(&c.Qdrant.Key, "qdrant-key", "", "API key for --qdrant")
	flags.StringVar(&c.Qdrant.Alias, "qdrant-alias", "labelwire", "alias of the collection in Qdrant, and the start of its name")
}

// OpenModels returns the models that the settings choose. It loads nothing.
func (c Config) OpenModels() (*model.Set, error) {
	c.Model.Cache = c.Cache
	return model.Open(c.Model)
}

// onACore has a handler that computes share the cores with the models, so that a backfill gives way as embedding does.
// The poller's baselines are not held, since a new version waits behind each.
func onACore[T interface{ IsBackfill() bool }](gate *cores.Gate, handle topics.Handler[T]) topics.Handler[T] {
	return func(ctx context.Context, e topics.Event[T]) (apply topics.Apply, err error) {
		if e.Held && e.Value.IsBackfill() {
			ctx = cores.Background(ctx)
		}
		err = gate.Do(ctx, func() (err error) {
			apply, err = handle(ctx, e)
			return err
		})
		return apply, err
	}
}

func (a *App) wireModels() (err error) {
	a.cores = cores.New(cmp.Or(a.Config.Model.Threads, runtime.GOMAXPROCS(0)))
	a.Config.Model.Cores = a.cores
	if a.models, err = a.Config.OpenModels(); err != nil {
		return err
	}
	a.onClose(a.models.Close)
	// A command that will ask loads the models while its broker starts. One that ingests may never need them.
	if a.needs.runs("retrieve") && (a.needs.Serve || len(a.Config.Kafka) == 0 && !slices.Contains(a.needs.Stages, "parse")) {
		a.models.Warm()
	}

	a.vectors = vectors.New(a.models.Embedder, vectors.Postgres{DB: a.Pool})
	var preferred index.Index
	if config := a.Config.Qdrant; config.URL != "" {
		config.Log = a.log
		if a.qdrant, err = index.NewQdrant(config, a.vectors.Model); err != nil {
			return err
		}
		a.onClose(func() { a.qdrant.Close() })
		preferred = a.qdrant
	}
	a.searcher = index.NewSearcher(a.vectors, preferred)
	return nil
}
