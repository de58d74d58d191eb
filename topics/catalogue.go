// Package topics names labelwire's Kafka topics, and holds the one runtime on which all its stages publish and consume.
//
// Other programs need only the names. The rest is exported for labelwire's own producers and consumers, in terms
// of internal types.
//
// An event is stored in Postgres with the state change that caused it, and a relay sends it to Kafka. Each stage
// that consumes it has a task row, which it deletes in the transaction that applies the event. So delivery is
// at least once, the effect is once, and whatever the broker loses can be sent again.
package topics

import (
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/schemas"
)

// DefaultPrefix starts each topic's name, unless the operator sets another.
const DefaultPrefix = "labelwire."

// Topic is a topic whose values are T as JSON.
type Topic[T any] struct{ *spec }

type spec struct {
	name string
	// stages are the consumer groups that must handle each event.
	stages []string
	// public topics are kept for longer, for subscribers.
	public bool
	// open topics take records from any Kafka client.
	open bool
	// fed topics are also kept in Postgres, for subscribers that have no Kafka.
	fed bool
}

// Name returns the topic's name without the prefix.
func (s *spec) Name() string { return s.name }

// The public topics.
var (
	QueryRequested  = define[schemas.Request](spec{name: "query.requested", public: true, open: true, stages: []string{"retrieve"}})
	QueryReplied    = define[schemas.Answer](spec{name: "query.replied", public: true})
	AnswerValidated = define[schemas.Answer](spec{name: "answer.validated", public: true})
	AnswerRevised   = define[schemas.Revision](spec{name: "answer.revised", public: true, fed: true})
	LabelChanged    = define[schemas.Change](spec{name: "label.changed", public: true, fed: true, stages: []string{"notify"}})
	DeadLetter      = define[[]byte](spec{name: "dead-letter", public: true})
)

// The internal topics, whose values may change in any release.
var (
	SPLPublished   = define[event.Published](spec{name: "spl.published", stages: []string{"parse"}})
	SPLParsed      = define[event.Parsed](spec{name: "spl.parsed", stages: []string{"chunk"}})
	SPLChunked     = define[event.Chunked](spec{name: "spl.chunked", stages: []string{"detect", "embed", "recheck"}})
	SPLEmbedded    = define[event.Embedded](spec{name: "spl.embedded", stages: []string{"upsert"}})
	QueryRetrieved = define[event.Advanced](spec{name: "query.retrieved", stages: []string{"extract"}})
	QueryExtracted = define[event.Advanced](spec{name: "query.extracted", stages: []string{"validate"}})
)

// lane is a run of stages that takes held work a little at a time, so that urgent events never queue behind much.
type lane struct {
	// stages[0] is the one whose tasks are held.
	stages []string
	// window is how many tasks the stages may have in flight, for each worker of the first.
	window int
	// shared is how many its shares may have in flight, for each worker, even when that window is full.
	shared int
}

var lanes = []lane{
	{stages: []string{"parse", "chunk"}, window: 8},
	{stages: []string{"retrieve", "extract", "validate"}, window: 2, shared: 6},
}

var catalogue []*spec

func define[T any](s spec) Topic[T] {
	catalogue = append(catalogue, &s)
	return Topic[T]{&s}
}
