// Package event holds the values of the internal topics. They carry ids; the documents stay in Postgres.
package event

import (
	"time"

	"github.com/google/uuid"
)

// Published says that a document's bytes are stored.
type Published struct {
	SHA256 string `json:"sha256"`
	Quiet  Quiet  `json:"quiet"`
}

// Quiet says when a document raises no alert. Its changes are recorded and its answers recalled all the same.
type Quiet struct {
	// Backfill silences it outright.
	Backfill bool `json:"backfill,omitempty"`
	// UnknownAt silences it if its set was not yet known at that time, by the database's clock.
	UnknownAt time.Time `json:"unknown_at,omitzero"`
}

// Parsed says that a version's text is stored.
type Parsed struct {
	SetID   string `json:"set_id"`
	Version int    `json:"version"`
	Quiet   Quiet  `json:"quiet"`
}

// Chunked says that a version is answerable.
type Chunked struct {
	SetID   string `json:"set_id"`
	Version int    `json:"version"`
	// Previous is the version that was current until then, or zero for a new set.
	Previous int `json:"previous"`
	// Current is false for a late version, which only joins the history.
	Current bool `json:"current"`
	// Silent is set for backfill and late versions, which raise no alert.
	Silent bool `json:"silent"`
	// Quiet is why it may be silent. A set that it replaces is judged by this too.
	Quiet Quiet `json:"quiet,omitzero"`
}

// IsBackfill reports whether the document was loaded as history.
func (e Published) IsBackfill() bool { return e.Quiet.Backfill }

// IsBackfill reports whether the version was loaded as history.
func (e Parsed) IsBackfill() bool { return e.Quiet.Backfill }

// IsBackfill reports whether the version was loaded as history.
func (e Chunked) IsBackfill() bool { return e.Quiet.Backfill }

// Embedded says that all of a version's vectors are stored.
type Embedded struct {
	SetID   string `json:"set_id"`
	Version int    `json:"version"`
	Model   string `json:"model"`
}

// Advanced says that a question has passed a stage.
type Advanced struct {
	QuestionID string `json:"question_id"`
}

var namespace = uuid.MustParse("6f1c7a52-3d0b-4c59-9a57-5b1e0c8d2f41")

// ID derives an id from a cause, so that it is the same whenever that cause is handled.
func ID(cause ...string) string {
	var name []byte
	for _, part := range cause {
		name = append(append(name, part...), 0)
	}
	return uuid.NewSHA1(namespace, name).String()
}
