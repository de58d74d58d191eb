// Package shelf keeps labels in memory, for tests and for fitting, where there is no database.
package shelf

import (
	"context"
	"fmt"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/label/archive"
	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/spl"
)

// Shelf is a labelqa.Labels with a catalogue to match. Fill it first: it may then be read concurrently.
type Shelf struct {
	Catalog *drug.Memory
	window  chunk.Window
	labels  map[corpus.Version]*spl.Label
}

// New returns an empty shelf whose chunks fit a window.
func New(window chunk.Window) *Shelf {
	return &Shelf{drug.NewMemory(), window, map[corpus.Version]*spl.Label{}}
}

// Add shelves labels.
func (s *Shelf) Add(labels ...*spl.Label) {
	for _, label := range labels {
		s.labels[corpus.Version{SetID: label.SetID, Version: label.Version}] = label
		s.Catalog.Add(label)
	}
}

// Load shelves the labels and class indexing files in files, folders and ZIPs.
func (s *Shelf) Load(paths ...string) error {
	for entry := range archive.Walk(paths...) {
		for file := range entry.Files() {
			if file.Err != nil {
				return fmt.Errorf("%s: %w", file.Name, file.Err)
			}
			switch doc, err := spl.Read(file.Data); {
			case err != nil:
				return fmt.Errorf("%s: %w", file.Name, err)
			case doc.Label != nil:
				s.Add(doc.Label)
			case doc.ClassIndex != nil:
				s.Catalog.AddClassIndex(doc.ClassIndex)
			}
		}
	}
	return nil
}

// Label implements labelqa.Labels.
func (s *Shelf) Label(_ context.Context, setID string, version int) (*spl.Label, error) {
	label, ok := s.labels[corpus.Version{SetID: setID, Version: version}]
	if !ok {
		return nil, fmt.Errorf("label %s version %d is not on the shelf", setID, version)
	}
	return label, nil
}

// Chunks implements labelqa.Labels.
func (s *Shelf) Chunks(ctx context.Context, setID string, version int) ([]chunk.Chunk, error) {
	label, err := s.Label(ctx, setID, version)
	if err != nil {
		return nil, err
	}
	return chunk.Split(label, s.window), nil
}
