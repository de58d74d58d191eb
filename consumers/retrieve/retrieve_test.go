package retrieve_test

import (
	"context"
	"testing"

	"github.com/labelwire/labelwire/consumers/retrieve"
	"github.com/labelwire/labelwire/internal/answers"
	"github.com/labelwire/labelwire/internal/cores"
	"github.com/labelwire/labelwire/internal/query"
	"github.com/labelwire/labelwire/internal/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type watchingCorpus struct {
	query.Corpus
	background map[string]bool
}

func (c watchingCorpus) Retrieve(ctx context.Context, q query.Question) (query.Step, error) {
	c.background[q.ID] = cores.IsBackground(ctx)
	return query.Step{}, nil
}

func TestOnlySingleQuestionsAreUrgent(t *testing.T) {
	request, corpus := schemas.Request{Question: "What is the dose of Veltrazor?"}, watchingCorpus{background: map[string]bool{}}
	stage := retrieve.Stage{DB: pgtest.Pool(t), Corpora: query.Corpora{query.CorpusOf(request): corpus}}
	for origin, want := range map[answers.Origin]bool{answers.FromAPI: false, answers.FromKafka: false, answers.FromBulk: true, answers.FromRecheck: true} {
		id := string(origin)
		if _, err := answers.Accept(t.Context(), stage.DB, id, request, origin); err != nil {
			t.Fatal(err)
		}
		if _, err := stage.Handle(t.Context(), topics.Event[schemas.Request]{ID: id, Value: request}); err != nil {
			t.Fatal(err)
		}
		if got, asked := corpus.background[id]; !asked || got != want {
			t.Errorf("from %s: asked %t, in the background %t", origin, asked, got)
		}
	}
}
