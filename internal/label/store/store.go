// Package store keeps labels in Postgres: their source bytes, rendered text, chunks and version history.
package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/memory"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// So many versions are kept decoded, up to this size in all. They are found by their source's hash, so they cannot go stale.
const cached, cachedSize = 128, 4 * spl.AdmittedSize

// Tokenizer is the embedding model's view of text. Chunks are stored for each one.
type Tokenizer interface {
	chunk.Window
	ID() string
}

// Store reads and writes labels. What it returns is shared between callers and must not be changed.
type Store struct {
	pool      *pgxpool.Pool
	tokenizer func() (Tokenizer, error)
	// A version's number is no key: its document may prove to be a conflict, or be withdrawn by another process.
	texts  *memory.Cache[rendering, *spl.Label]
	chunks *memory.Cache[rendering, []chunk.Chunk]
}

// New returns a store. tokenizer is called only when chunks are needed.
func New(pool *pgxpool.Pool, tokenizer func() (Tokenizer, error)) *Store {
	return &Store{
		pool: pool, tokenizer: tokenizer,
		texts: memory.NewCache[rendering, *spl.Label](cached, cachedSize), chunks: memory.NewCache[rendering, []chunk.Chunk](cached, cachedSize),
	}
}

// Label returns one version.
func (s *Store) Label(ctx context.Context, setID string, version int) (*spl.Label, error) {
	return s.LabelIn(ctx, s.pool, setID, version)
}

// LabelIn is Label for a caller that holds a transaction, and so must not wait for a second connection.
func (s *Store) LabelIn(ctx context.Context, db postgres.DB, setID string, version int) (*spl.Label, error) {
	text, err := renderingOf(ctx, db, setID, version)
	if err != nil {
		return nil, err
	}
	if label, ok := s.texts.Get(text); ok {
		return label, nil
	}
	var packed []byte
	label := new(spl.Label)
	err = db.QueryRow(ctx, `SELECT label FROM label_texts WHERE (set_id, version, source_sha256) = ($1, $2, $3)`, setID, version, text.sha256).Scan(&packed)
	if err == nil {
		err = unpack(packed, label)
	}
	if err != nil {
		return nil, fmt.Errorf("read label %s v%d: %w", setID, version, err)
	}
	s.texts.Add(text, label, label.Size())
	return label, nil
}

func renderingOf(ctx context.Context, db postgres.DB, setID string, version int) (text rendering, err error) {
	err = db.QueryRow(ctx, `SELECT source_sha256, renderer FROM label_texts WHERE set_id = $1 AND version = $2`, setID, version).
		Scan(&text.sha256, &text.renderer)
	if errors.Is(err, pgx.ErrNoRows) {
		return text, notLoaded(setID, version)
	}
	if err != nil {
		return text, fmt.Errorf("read label %s v%d: %w", setID, version, err)
	}
	return text, nil
}

func notLoaded(setID string, version int) error {
	return apierr.NotFound("version %d of label %s is not loaded", version, setID)
}

// Chunks returns a version's chunks for the model in use, and cuts and stores them if that has not been done.
func (s *Store) Chunks(ctx context.Context, setID string, version int) ([]chunk.Chunk, error) {
	k, err := renderingOf(ctx, s.pool, setID, version)
	if err != nil {
		return nil, err
	}
	if chunks, ok := s.chunks.Get(k); ok {
		return chunks, nil
	}
	tokenizer, err := s.tokenizer()
	if err != nil {
		return nil, err
	}
	var packed []byte
	var chunks []chunk.Chunk
	err = s.pool.QueryRow(ctx, `SELECT chunks FROM label_chunks WHERE set_id = $1 AND version = $2 AND tokenizer = $3`,
		setID, version, tokenizer.ID()).Scan(&packed)
	switch {
	case err == nil:
		err = unpack(packed, &chunks)
	case errors.Is(err, pgx.ErrNoRows):
		var cut Cut
		if cut, err = s.Cut(ctx, setID, version); err == nil {
			chunks, err = cut.chunks, cut.Save(ctx, s.pool)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("chunk label %s v%d: %w", setID, version, err)
	}
	size := 0
	for _, c := range chunks {
		size += len(c.Text)
	}
	s.chunks.Add(k, chunks, size)
	return chunks, nil
}

// Cut is a version's chunks, not yet stored.
type Cut struct {
	Label     *spl.Label
	chunks    []chunk.Chunk
	tokenizer string
	packed    []byte
}

// Cut divides a version into chunks.
func (s *Store) Cut(ctx context.Context, setID string, version int) (Cut, error) {
	tokenizer, err := s.tokenizer()
	if err != nil {
		return Cut{}, err
	}
	label, err := s.Label(ctx, setID, version)
	if err != nil {
		return Cut{}, err
	}
	cut := Cut{Label: label, chunks: chunk.Split(label, tokenizer), tokenizer: tokenizer.ID()}
	cut.packed, err = pack(cut.chunks)
	return cut, err
}

// Save stores the chunks.
func (c Cut) Save(ctx context.Context, db postgres.DB) error {
	// The lock keeps the chunks of a version that is being withdrawn from outliving it.
	return postgres.Queue(ctx, db, `
		INSERT INTO label_chunks SELECT set_id, version, $4, $5 FROM label_texts
		WHERE (set_id, version, source_sha256) = ($1, $2, $3) FOR KEY SHARE ON CONFLICT DO NOTHING`,
		c.Label.SetID, c.Label.Version, c.Label.SourceSHA256, c.tokenizer, c.packed)
}
