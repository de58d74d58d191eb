// Package ingest is the door through which documents enter the pipeline, from files and from DailyMed alike.
package ingest

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/topics"
)

// The stages that a document must pass to be answerable with its changes recorded, and to be indexed.
var (
	Answerable = []string{"parse", "chunk", "detect", "recheck"}
	Indexed    = []string{"parse", "chunk", "detect", "recheck", "embed", "upsert"}
)

// Document is an XML file and where it came from.
type Document struct {
	Name string
	XML  []byte
	// Fingerprint, if set, lets Known recognise the file later without its bytes.
	Fingerprint string
	Quiet       event.Quiet
	Pace        topics.Pace
}

// Submit stores a document and publishes it, unless the same bytes were taken in before. It returns their SHA-256,
// which is also the correlation id of all that follows, and whether they are new.
func Submit(ctx context.Context, tx *topics.Tx, d Document) (hash string, fresh bool, err error) {
	sum := sha256.Sum256(d.XML)
	hash = hex.EncodeToString(sum[:])
	name := strings.ToValidUTF8(strings.ReplaceAll(d.Name, "\x00", ""), "\uFFFD")
	// What was turned away gets another look, which a later release may judge otherwise.
	added, err := tx.Exec(ctx, `
		INSERT INTO sources AS s (sha256, xml, name, state) VALUES ($1, $2, $3, 'pending')
		ON CONFLICT (sha256) DO UPDATE SET xml = $2, name = $3, state = 'pending' WHERE s.state IN ('rejected', 'skipped')`,
		hash, labelstore.Compress(d.XML), name)
	if err == nil && d.Fingerprint != "" {
		tx.Queue(`INSERT INTO source_fingerprints VALUES ($1, $2) ON CONFLICT (fingerprint) DO UPDATE SET sha256 = $2`, d.Fingerprint, hash)
	}
	if err != nil {
		return "", false, fmt.Errorf("store %s: %w", name, err)
	}
	if added.RowsAffected() == 0 {
		return hash, false, nil
	}
	return hash, true, topics.SPLPublished.Publish(tx, topics.Message[event.Published]{
		ID: event.ID(hash, rand.Text()), Key: orderKey(d.XML, hash), CorrelationID: hash, Pace: d.Pace,
		Value: event.Published{SHA256: hash, Quiet: d.Quiet},
	})
}

var setIDAttribute = regexp.MustCompile(`^<setId\s[^>]*root=["']([\w.-]{1,64})["']`)

// orderKey keeps one set's versions in the order in which they were submitted. A miss costs only that order.
func orderKey(xml []byte, fallback string) string {
	if at := bytes.Index(xml, []byte("<setId")); at >= 0 {
		if match := setIDAttribute.FindSubmatch(xml[at:min(len(xml), at+300)]); match != nil {
			return strings.ToLower(string(match[1]))
		}
	}
	return fallback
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

// DeadLetter is the state of a document that a stage could not use.
const DeadLetter = "dead_letter"

// Finished returns the outcomes of those of the documents that have passed the stages or become dead letters.
func Finished(ctx context.Context, db postgres.DB, stages, hashes []string) ([]labelstore.Outcome, error) {
	// Tasks are read first: a stage ends its task and writes its outcome in one commit.
	work, err := backlog.Of(ctx, db, stages, hashes)
	if err != nil {
		return nil, err
	}
	var ended []string
	for _, hash := range hashes {
		if !work[hash].Pending {
			ended = append(ended, hash)
		}
	}
	rows, _ := db.Query(ctx, `SELECT sha256, state, detail, set_id, version FROM sources WHERE sha256 = ANY($1)`, ended)
	outcomes, err := pgx.CollectRows(rows, pgx.RowToStructByPos[labelstore.Outcome])
	for i, o := range outcomes {
		if cause := work[o.SHA256].Dead; cause != "" {
			outcomes[i].State, outcomes[i].Detail = DeadLetter, cause+" (see `labelwire dlq list`)"
		}
	}
	return outcomes, err
}

// Await returns the outcomes of all the documents once they have passed the stages, or fails in an outage.
func Await(ctx context.Context, db postgres.DB, stages, hashes []string) ([]labelstore.Outcome, error) {
	for since := time.Now(); ; {
		work, err := backlog.Of(ctx, db, stages, hashes)
		if err != nil {
			return nil, err
		}
		pending := false
		for _, one := range work {
			pending = pending || one.Pending
		}
		if !pending {
			return Finished(ctx, db, stages, hashes)
		}
		if err := backlog.Outage(ctx, db, stages, since); err != nil {
			return nil, err
		}
		// A short wait is ended promptly, and a long one costs little.
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(min(time.Duration(len(hashes))*10*time.Millisecond+time.Since(since)/50, 100*time.Millisecond)):
		}
	}
}
