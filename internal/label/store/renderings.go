package store

import (
	"context"
	"fmt"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// rendering names one text of one document.
type rendering struct{ sha256, renderer string }

// RenderedBy returns a label as the named renderer reads its source. A version keeps the text that it was stored
// with, so two versions must be brought under one renderer before they are compared, or a change of our rules would
// pass for a change of the label. The result is for comparing only: quotes and unit numbers refer to the stored text.
func (s *Store) RenderedBy(ctx context.Context, db postgres.DB, label *spl.Label, renderer string) (*spl.Label, error) {
	if label.Renderer == renderer {
		return label, nil
	}
	wanted := rendering{label.SourceSHA256, renderer}
	if again, ok := s.texts.Get(wanted); ok {
		return again, nil
	}
	source, err := Source(ctx, db, label.SourceSHA256)
	if err != nil {
		return nil, fmt.Errorf("render label %s v%d by %s: %w", label.SetID, label.Version, renderer, err)
	}
	if again, err := spl.ParseBy(source, renderer); err == nil {
		s.texts.Add(wanted, again, again.Size())
		return again, nil
	}
	// An earlier release read some files that this one refuses. The text that it stored stands in.
	return label, nil
}

// LabelBy returns one version as the named renderer reads it. See RenderedBy.
func (s *Store) LabelBy(ctx context.Context, setID string, version int, renderer string) (*spl.Label, error) {
	label, err := s.Label(ctx, setID, version)
	if err != nil {
		return nil, err
	}
	return s.RenderedBy(ctx, s.pool, label, renderer)
}
