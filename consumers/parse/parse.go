// Package parse is the stage that renders a stored document and keeps its text.
package parse

import (
	"context"
	"errors"

	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/memory"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/topics"
)

// Stage consumes spl.published and publishes spl.parsed.
type Stage struct {
	DB     postgres.DB
	Labels *labelstore.Store
	// OnClassIndex stores one of FDA's class-indexing files.
	OnClassIndex []func(context.Context, *topics.Tx, *spl.ClassIndex) error
}

// reading bounds the bytes of XML that are trees at once. A tree may take 60 times as many.
var reading = memory.NewRoom(4 << 20)

// Handle parses one document. One that cannot be read is a result, reported to whoever submitted it.
func (s *Stage) Handle(ctx context.Context, e topics.Event[event.Published]) (topics.Apply, error) {
	source, err := labelstore.Source(ctx, s.DB, e.Value.SHA256)
	if errors.Is(err, apierr.ErrNotFound) {
		return nil, topics.Bad(err)
	}
	if err != nil {
		return nil, err
	}
	outcome := labelstore.Outcome{SHA256: e.Value.SHA256}
	leave, err := reading.Enter(ctx, len(source))
	if err != nil {
		return nil, err
	}
	defer leave()
	document, unreadable := spl.Admit(source)
	switch {
	case unreadable != nil:
		outcome.State, outcome.Detail = labelstore.Rejected, unreadable.Error()
	case document.Label != nil:
		return s.store(document.Label, e.Value.Quiet)
	case document.ClassIndex != nil:
		outcome.State = labelstore.ClassIndex
	default:
		outcome.State, outcome.Detail = labelstore.Skipped, "not a product label: "+document.TypeName
	}
	return func(ctx context.Context, tx *topics.Tx) error {
		if outcome.State == labelstore.ClassIndex {
			for _, hook := range s.OnClassIndex {
				if err := hook(ctx, tx, document.ClassIndex); err != nil {
					return err
				}
			}
		}
		return settle(ctx, tx, outcome)
	}, nil
}

func (s *Stage) store(label *spl.Label, quiet event.Quiet) (topics.Apply, error) {
	text, err := s.Labels.Prepare(label)
	if err != nil {
		return nil, topics.Bad(err)
	}
	return func(ctx context.Context, tx *topics.Tx) error {
		outcome, err := s.Labels.Add(ctx, tx, text)
		if err != nil {
			return err
		}
		if err := settle(ctx, tx, outcome); err != nil || outcome.State != labelstore.Stored {
			return err
		}
		return topics.SPLParsed.Publish(tx, topics.Message[event.Parsed]{
			Key: label.SetID, Value: event.Parsed{SetID: label.SetID, Version: label.Version, Quiet: quiet},
		})
	}, nil
}

func settle(ctx context.Context, tx *topics.Tx, outcome labelstore.Outcome) error {
	if err := labelstore.Settle(ctx, tx, outcome); err != nil {
		return err
	}
	subject := outcome.SetID
	if subject == "" {
		subject = outcome.SHA256
	}
	return audit.Record(ctx, tx, audit.Entry{Kind: "ingest", Subject: subject, Detail: outcome})
}
