package store

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// What can become of a document.
const (
	Pending    = "pending"
	Stored     = "stored"
	Duplicate  = "duplicate" // other bytes, but the same text as the stored version
	Conflict   = "conflict"  // other text than the stored version of that number
	ClassIndex = "class_index"
	Skipped    = "skipped" // SPL, but not a label
	Rejected   = "rejected"
)

// Outcome is what became of a document.
type Outcome struct {
	SHA256  string `json:"sha256"`
	State   string `json:"state"`
	Detail  string `json:"detail,omitempty"`
	SetID   string `json:"set_id,omitempty"`
	Version int    `json:"version,omitempty"`
}

// Source returns the bytes of a document, as they arrived.
func Source(ctx context.Context, db postgres.DB, sha256 string) ([]byte, error) {
	var packed []byte
	err := db.QueryRow(ctx, `SELECT xml FROM sources WHERE sha256 = $1 AND xml IS NOT NULL`, sha256).Scan(&packed)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, apierr.NotFound("no stored document has the SHA-256 %s", sha256)
	}
	if err != nil {
		return nil, fmt.Errorf("read document %s: %w", sha256, err)
	}
	return decompressor.DecodeAll(packed, nil)
}

// Settle records what became of a document.
func Settle(ctx context.Context, db postgres.DB, o Outcome) error {
	return postgres.Queue(ctx, db, `
		UPDATE sources SET state = $2, detail = $3, set_id = $4, version = $5,
			xml = CASE WHEN $2 IN ('skipped', 'rejected') THEN NULL ELSE xml END
		WHERE sha256 = $1`, o.SHA256, o.State, o.Detail, o.SetID, o.Version)
}

// Text is a parsed version, ready to be stored.
type Text struct {
	label  *spl.Label
	packed []byte
}

// Prepare encodes a label, which is slow enough to be kept out of a transaction.
func (s *Store) Prepare(label *spl.Label) (Text, error) {
	s.texts.Add(label.SourceSHA256, label)
	packed, err := pack(label)
	return Text{label, packed}, err
}

// Add stores a version's text unless that version is there already. It overwrites nothing.
func (s *Store) Add(ctx context.Context, tx postgres.DB, text Text) (Outcome, error) {
	label := text.label
	o := Outcome{SHA256: label.SourceSHA256, State: Stored, SetID: label.SetID, Version: label.Version}
	added, err := tx.Exec(ctx, `INSERT INTO label_texts VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		label.SetID, label.Version, label.SourceSHA256, label.Renderer, text.packed)
	if err != nil || added.RowsAffected() == 1 {
		return o, err
	}
	// The stored source is parsed again, since an earlier release may have rendered it otherwise.
	var hash string
	err = tx.QueryRow(ctx, `SELECT source_sha256 FROM label_texts WHERE set_id = $1 AND version = $2`, label.SetID, label.Version).Scan(&hash)
	if err != nil {
		return o, err
	}
	source, err := Source(ctx, tx, hash)
	if err != nil {
		return o, err
	}
	o.State = Duplicate
	if stored, err := spl.Parse(source); err != nil || !sameText(stored, label) {
		o.State = Conflict
		o.Detail = fmt.Sprintf("version %d of label %s is stored already with different text (from the file with SHA-256 %s), and was left as it is", label.Version, label.SetID, hash)
	}
	return o, nil
}

func sameText(a, b *spl.Label) bool {
	return a.EffectiveDate == b.EffectiveDate && reflect.DeepEqual(a.Products, b.Products) && reflect.DeepEqual(a.Sections, b.Sections)
}
