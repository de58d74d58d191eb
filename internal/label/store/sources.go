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
	Withdrawn  = "withdrawn" // stored by mistake, and taken back
)

// Outcome is what became of a document.
type Outcome struct {
	SHA256  string `json:"sha256"`
	State   string `json:"state"`
	Detail  string `json:"detail,omitempty"`
	SetID   string `json:"set_id,omitempty"`
	Version int    `json:"version,omitempty"`
}

// PutSource stores a document as pending, and reports whether it did: bytes that were taken in before are left as they
// are. What was turned away gets another look, since a later release may judge it otherwise. Pass a transaction.
func PutSource(ctx context.Context, tx postgres.DB, sha256, name, fingerprint string, xml []byte) (fresh bool, err error) {
	added, err := tx.Exec(ctx, `
		INSERT INTO sources AS s (sha256, xml, name, state) VALUES ($1, $2, $3, 'pending')
		ON CONFLICT (sha256) DO UPDATE SET xml = $2, name = $3, state = 'pending' WHERE s.state IN ('rejected', 'skipped')`,
		sha256, compress(xml), name)
	if err == nil && fingerprint != "" {
		err = postgres.Queue(ctx, tx, `INSERT INTO source_fingerprints VALUES ($1, $2) ON CONFLICT (fingerprint) DO UPDATE SET sha256 = $2`, fingerprint, sha256)
	}
	return added.RowsAffected() > 0, err
}

// Known returns the SHA-256 of each of these fingerprints whose document was taken in.
func Known(ctx context.Context, db postgres.DB, fingerprints []string) (map[string]string, error) {
	known := map[string]string{}
	var fingerprint, hash string
	rows, _ := db.Query(ctx, `
		SELECT fingerprint, sha256 FROM source_fingerprints f
		WHERE fingerprint = ANY($1) AND (SELECT state FROM sources WHERE sha256 = f.sha256) NOT IN ('rejected', 'skipped')`, fingerprints)
	_, err := pgx.ForEachRow(rows, []any{&fingerprint, &hash}, func() error {
		known[fingerprint] = hash
		return nil
	})
	return known, err
}

// Outcomes returns what has become of those of the documents that were submitted.
func Outcomes(ctx context.Context, db postgres.DB, hashes []string) ([]Outcome, error) {
	return postgres.Rows[Outcome](ctx, db, `SELECT sha256, state, detail, set_id, version FROM sources WHERE sha256 = ANY($1)`, hashes)
}

// Source returns the bytes of a document, as they arrived.
func Source(ctx context.Context, db postgres.DB, sha256 string) ([]byte, error) {
	packed, err := postgres.Value[[]byte](ctx, db, `SELECT xml FROM sources WHERE sha256 = $1 AND xml IS NOT NULL`, sha256)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, apierr.NotFound("no stored document has the SHA-256 %s", sha256)
	}
	if err != nil {
		return nil, fmt.Errorf("read document %s: %w", sha256, err)
	}
	xml, err := decompressor.DecodeAll(packed, nil)
	return xml, apierr.Damaged("a stored document", err)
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
	s.texts.Add(rendering{label.SourceSHA256, label.Renderer}, label, label.Size())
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
	// An earlier release may have rendered the stored version otherwise. If its source can no longer be read, the
	// two meet under its renderer.
	stored, err := s.LabelIn(ctx, tx, label.SetID, label.Version)
	if err == nil {
		stored, err = s.RenderedBy(ctx, tx, stored, label.Renderer)
	}
	if err == nil {
		label, err = s.RenderedBy(ctx, tx, label, stored.Renderer)
	}
	if err != nil {
		return o, err
	}
	o.State = Duplicate
	if !sameText(stored, label) {
		o.State = Conflict
		o.Detail = fmt.Sprintf("version %d of label %s is stored already with different text (from the file with SHA-256 %s), and was left as it is", label.Version, label.SetID, stored.SourceSHA256)
	}
	return o, nil
}

func sameText(a, b *spl.Label) bool {
	return a.EffectiveDate == b.EffectiveDate && reflect.DeepEqual(a.Products, b.Products) && reflect.DeepEqual(a.Sections, b.Sections)
}
