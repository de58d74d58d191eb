package retrieve_test

import (
	"context"
	"testing"

	"github.com/labelwire/labelwire/consumers/retrieve"
	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/cores"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type watchingCorpus struct {
	corpus.Corpus
	background map[string]bool
}

func (c watchingCorpus) Retrieve(ctx context.Context, q corpus.Question) (corpus.Step, error) {
	c.background[q.ID] = cores.IsBackground(ctx)
	return corpus.Step{}, nil
}

func TestOnlyBulkRowsGiveWayToOtherQuestions(t *testing.T) {
	request, watching := schemas.Request{Question: "What is the dose of Veltrazor?"}, watchingCorpus{background: map[string]bool{}}
	stage := retrieve.Stage{DB: pgtest.Pool(t), Corpora: corpus.Corpora{corpus.CorpusOf(request): watching}}
	for origin, want := range map[answers.Origin]bool{answers.FromAPI: false, answers.FromKafka: false, answers.FromBulk: true, answers.FromRecheck: false} {
		id := string(origin)
		if _, err := answers.Accept(t.Context(), stage.DB, id, request, origin); err != nil {
			t.Fatal(err)
		}
		if _, err := stage.Handle(t.Context(), topics.Event[schemas.Request]{ID: id, Value: request}); err != nil {
			t.Fatal(err)
		}
		if got, asked := watching.background[id]; !asked || got != want {
			t.Errorf("from %s: asked %t, in the background %t", origin, asked, got)
		}
	}
}
