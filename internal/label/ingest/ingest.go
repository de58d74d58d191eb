// Package ingest submits documents to the pipeline, from files and from DailyMed alike.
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

	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/wait"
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
	// Fingerprint, if set, lets labelstore.Known recognise the file later without its bytes.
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
	if fresh, err = labelstore.PutSource(ctx, tx, hash, name, d.Fingerprint, d.XML); err != nil {
		return "", false, fmt.Errorf("store %s: %w", name, err)
	}
	if !fresh {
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
	outcomes, err := labelstore.Outcomes(ctx, db, ended)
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
		if err := wait.For(ctx, min(time.Duration(len(hashes))*10*time.Millisecond+time.Since(since)/50, 100*time.Millisecond)); err != nil {
			return nil, err
		}
	}
}
