package audit

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// maxLine is far above any record, and keeps a file that is no export from filling memory.
const maxLine = 64 << 20

// sealed is a record in the chain, as stored or exported.
type sealed struct {
	Seq     int64           `json:"seq"`
	Hash    string          `json:"hash"`
	Body    json.RawMessage `json:"body"`
	Salt    string          `json:"salt"`
	Private json.RawMessage `json:"private"`

	// filedUnder is the subject by which the store finds it. An export has none.
	filedUnder *string
	// flaw says how its line in an export differs from one that Export writes.
	flaw string
}

// line is a record's one form in an export. The hashed texts appear in it byte for byte, and any other byte is
// either fixed or an input of a hash, so that no byte can change unnoticed.
func (r sealed) line() []byte {
	line := fmt.Appendf(nil, `{"seq":%d,"hash":%q,"body":%s`, r.Seq, r.Hash, r.Body)
	if r.Private != nil {
		line = fmt.Appendf(line, `,"salt":%q,"private":%s`, r.Salt, r.Private)
	}
	return append(line, "}\n"...)
}

// Export writes the whole trail as JSON lines, with the private text that has not been erased.
func Export(ctx context.Context, pool *pgxpool.Pool, out io.Writer) error {
	buffered := bufio.NewWriterSize(out, 64<<10)
	for record, err := range stored(ctx, pool) {
		if err == nil {
			_, err = buffered.Write(record.line())
		}
		if err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// stored yields the chain from one snapshot. It seals what is waiting first, since no relay may be running.
func stored(ctx context.Context, pool *pgxpool.Pool) iter.Seq2[sealed, error] {
	return func(yield func(sealed, error) bool) {
		for done := false; !done; {
			err := sealAll(ctx, pool)
			if err == nil {
				err = postgres.InLongSnapshot(ctx, pool, func(tx pgx.Tx) (err error) {
					done, err = readChain(ctx, tx, yield)
					return err
				})
			}
			if err != nil && !done {
				yield(sealed{}, fmt.Errorf("read the audit trail: %w", err))
				return
			}
		}
	}
}

func sealAll(ctx context.Context, pool *pgxpool.Pool) (err error) {
	for more := true; more && err == nil; {
		err = postgres.InTx(ctx, pool, func(tx *postgres.Tx) (err error) {
			more, err = Seal(ctx, tx)
			return err
		})
	}
	return err
}

// readChain yields nothing, and is not done, if the snapshot has an erasure that is not in the chain yet:
// the text would be gone with nothing to account for it.
func readChain(ctx context.Context, tx pgx.Tx, yield func(sealed, error) bool) (done bool, err error) {
	var erasing bool
	err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM audit WHERE seq IS NULL AND strpos(body, $1) > 0)`, `"kind":"`+erasure+`"`).Scan(&erasing)
	if err != nil || erasing {
		return false, err
	}
	rows, _ := tx.Query(ctx, `
		SELECT a.seq, coalesce(a.hash, ''), a.body, coalesce(p.salt, ''), p.body, a.subject
		FROM audit a LEFT JOIN audit_private p ON p.audit_id = a.id WHERE a.seq IS NOT NULL ORDER BY a.seq`)
	defer rows.Close()
	for rows.Next() {
		var r sealed
		if err := rows.Scan(&r.Seq, &r.Hash, (*[]byte)(&r.Body), &r.Salt, (*[]byte)(&r.Private), &r.filedUnder); err != nil {
			return false, err
		}
		if !yield(r, nil) {
			return true, nil
		}
	}
	return rows.Err() == nil, rows.Err()
}

// exported yields the records of an export, one for each line however damaged.
func exported(in io.Reader) iter.Seq2[sealed, error] {
	return func(yield func(sealed, error) bool) {
		lines := bufio.NewScanner(in)
		lines.Buffer(nil, maxLine)
		lines.Split(wholeLines)
		for lines.Scan() {
			if !yield(parseLine(lines.Bytes()), nil) {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(sealed{flaw: "its line is longer than any record"}, nil)
		} else if err != nil {
			yield(sealed{}, fmt.Errorf("read the export: %w", err))
		}
	}
}

// wholeLines splits like bufio.ScanLines, but keeps each line's ending, which is checked too.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		return i + 1, data[:i+1], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func parseLine(line []byte) (r sealed) {
	switch {
	case json.Unmarshal(line, &r) != nil:
		return sealed{flaw: "its line is not a record in JSON"}
	case bytes.HasSuffix(line, []byte("\r\n")):
		r.flaw = "its line ends in CR LF, as after an editor or a text-mode transfer"
	case !bytes.Equal(line, r.line()):
		r.flaw = "its line is not written as an export writes it"
	}
	return r
}
