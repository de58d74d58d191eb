package app

import (
	"slices"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/label/ingest"
	"github.com/labelwire/labelwire/internal/semantic/reindex"
	"github.com/labelwire/labelwire/topics"
)

// Needs says which parts to start. The zero value is the database and the API alone.
type Needs struct {
	// Broker starts the broker and the relay, for a command that publishes.
	Broker bool
	// Stages names those to run. With an outside broker, only `up` runs any.
	Stages []string
	// Feed names the stages whose held work is released, each with the slowest pace that is taken.
	Feed map[string]int
	// Models fails the start if they are not installed, rather than pausing a stage later.
	Models bool
	// Serve is `up`: it listens on the network, and runs every stage and background job, or those in Stages.
	Serve bool
}

// What commands need when no server is running.
var (
	Reading    = Needs{}
	Publishing = Needs{Broker: true}
	Asking     = Needs{Broker: true, Models: true, Stages: answers.Stages}
	AskingMany = Needs{Broker: true, Models: true, Stages: answers.Stages, Feed: map[string]int{"retrieve": int(topics.Later)}}
	Ingesting  = ingesting(ingest.Answerable)
	Indexing   = ingesting(ingest.Indexed)
	Reindexing = Needs{Broker: true, Models: true, Stages: reindex.Stages}
	// AddingEdition finishes the rechecks that an edition of the guideline causes.
	AddingEdition = Needs{Broker: true, Models: true, Stages: append([]string{"notify"}, answers.Stages...), Feed: map[string]int{"retrieve": int(topics.Soon)}}
)

// Serving is what `up` needs. only, if not empty, names the stages and background jobs to run.
func Serving(only []string) Needs {
	return Needs{Broker: true, Serve: true, Stages: only, Feed: map[string]int{"parse": int(topics.Later), "retrieve": int(topics.Later)}}
}

// ingesting also finishes the rechecks that new versions cause, and leaves bulk jobs alone.
func ingesting(stages []string) Needs {
	return Needs{
		Broker: true, Models: true, Stages: slices.Concat(stages, answers.Stages, []string{"notify"}),
		Feed: map[string]int{"parse": int(topics.Later), "retrieve": int(topics.Soon)},
	}
}

func (n Needs) runs(name string) bool {
	return slices.Contains(n.Stages, name) || n.Serve && len(n.Stages) == 0
}
