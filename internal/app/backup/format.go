// Package backup copies the whole database to a stream, and from one into an empty database.
//
// A backup is one zstd stream of text:
//
//	labelwire backup 1
//	the Manifest, as one line of JSON
//	for each of its tables, the rows in the text format of COPY, and then a line that holds \.
//	sha256 and the hash, in hex, of all that came before
//
// Tables and sequences are found in Postgres's catalogue, so a new migration needs no change here.
package backup

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
)

const (
	magic = "labelwire backup "
	// format rises when the layout above changes. Every later release must still read the earlier ones.
	format     = "1"
	endOfTable = "\\.\n"
	// bufferSize bounds the manifest. A row may be of any length.
	bufferSize = 1 << 20
	maxWindow  = 128 << 20
)

// Manifest says what a backup holds.
type Manifest struct {
	TakenAt time.Time `json:"taken_at"`
	// Release is that of the labelwire that took it, and Schema the number of the database's last migration.
	Release   string           `json:"release"`
	Schema    int64            `json:"schema"`
	Tables    []Table          `json:"tables"`
	Sequences map[string]int64 `json:"sequences"`
}

// Table names a table, and its columns in the order in which the rows give them.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
}

// Summary is the outcome of writing, checking or restoring a backup.
type Summary struct {
	TakenAt time.Time `json:"taken_at"`
	Release string    `json:"release"`
	Schema  int64     `json:"schema"`
	Rows    int64     `json:"rows"`
	// LeftOut names the tables that were not restored because no migration makes them.
	LeftOut []string `json:"left_out,omitempty"`
}

func (m Manifest) summary() Summary {
	return Summary{TakenAt: m.TakenAt, Release: m.Release, Schema: m.Schema}
}

var errDamaged = errors.New("the backup is damaged or cut short")

// reader goes through a backup once, table by table.
type reader struct {
	Manifest
	lines *bufio.Reader
	sum   hash.Hash
	// ended counts the tables that have been read to their end, and rows their rows.
	ended   int
	rows    int64
	midLine bool
	err     error
}

func newReader(in io.Reader) (*reader, error) {
	// At a concurrency of 1 the decoder starts no goroutine, so it needs no closing.
	decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	r := &reader{lines: bufio.NewReaderSize(decoder, bufferSize), sum: sha256.New()}
	return r, r.readManifest()
}

func (r *reader) readManifest() error {
	first, err := r.piece()
	version, ours := strings.CutPrefix(strings.TrimSuffix(string(first), "\n"), magic)
	switch {
	case err != nil && !errors.Is(err, zstd.ErrMagicMismatch):
		return err
	case !ours:
		return errors.New("this is not a file that `labelwire backup` wrote")
	case version != format:
		return fmt.Errorf("the backup has format %.20q, and this labelwire reads only format %s: upgrade labelwire", version, format)
	}
	line, err := r.piece()
	if err != nil {
		return err
	}
	if err := json.Unmarshal(line, &r.Manifest); err != nil || r.Schema < 1 {
		return fmt.Errorf("%w: its manifest cannot be read", errDamaged)
	}
	return nil
}

// piece returns a line, or as much of it as fits the buffer. It is valid until the next call.
func (r *reader) piece() ([]byte, error) {
	if r.err != nil {
		return nil, r.err
	}
	piece, err := r.lines.ReadSlice('\n')
	if r.midLine = errors.Is(err, bufio.ErrBufferFull); err != nil && !r.midLine {
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		r.err = fmt.Errorf("%w: %w", errDamaged, err)
		return nil, r.err
	}
	r.sum.Write(piece)
	return piece, nil
}

// copyTable writes out what remains of the next table's rows.
func (r *reader) copyTable(out io.Writer) error {
	for {
		startsLine := !r.midLine
		piece, err := r.piece()
		if err != nil {
			return err
		}
		// COPY doubles each backslash of a value, so no row looks like this.
		if startsLine && string(piece) == endOfTable {
			r.ended++
			return nil
		}
		if !r.midLine {
			r.rows++
		}
		if _, err := out.Write(piece); err != nil {
			return err
		}
	}
}

// finish reads to the end, and checks the hash.
func (r *reader) finish() error {
	for r.ended < len(r.Tables) {
		if err := r.copyTable(io.Discard); err != nil {
			return err
		}
	}
	want := trailer(r.sum)
	rest, err := io.ReadAll(io.LimitReader(r.lines, int64(len(want))+1))
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", errDamaged, err)
	case !bytes.Equal(rest, want):
		return fmt.Errorf("%w: its checksum does not match", errDamaged)
	}
	return nil
}

func trailer(sum hash.Hash) []byte { return fmt.Appendf(nil, "sha256 %x\n", sum.Sum(nil)) }

// Check reads a backup through and checks its hash. It needs no database.
func Check(in io.Reader) (Summary, error) {
	r, err := newReader(in)
	if err != nil {
		return Summary{}, err
	}
	summary := r.summary()
	err = r.finish()
	summary.Rows = r.rows
	return summary, err
}
