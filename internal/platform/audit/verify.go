package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/apierr"
)

// The ways in which a record can be wrong.
const (
	Altered   = "altered"
	Missing   = "missing"
	Reordered = "reordered"
)

// ChainFault is the first thing that is wrong with a trail.
type ChainFault struct {
	Seq    int64  `json:"seq" doc:"the record's place, which in an export is its line"`
	Kind   string `json:"kind" enum:"altered,missing,reordered"`
	Detail string `json:"detail"`
}

func (f *ChainFault) Error() string {
	return fmt.Sprintf("record %d is %s: %s", f.Seq, f.Kind, f.Detail)
}

// TrailCheck is the outcome of checking a trail.
type TrailCheck struct {
	OK      bool        `json:"ok"`
	Records int64       `json:"records" doc:"how many were found sound"`
	Erased  int64       `json:"erased" doc:"records whose private text was erased"`
	Head    string      `json:"head,omitempty" doc:"SEQ:HASH of the last record of a sound trail; keep it elsewhere"`
	Fault   *ChainFault `json:"fault,omitempty"`
}

// Head is a point that a trail had reached. The zero value is its beginning.
type Head struct {
	seq  int64
	hash string
}

var headForm = regexp.MustCompile(`^([1-9][0-9]{0,17}):([0-9a-f]{64})$`)

// ParseHead reads a TrailCheck's Head, or "".
func ParseHead(text string) (Head, error) {
	if text == "" {
		return Head{}, nil
	}
	parts := headForm.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return Head{}, apierr.Invalid("a head is a record's number, a colon and 64 hex digits, as `labelwire audit verify` prints it")
	}
	seq, err := strconv.ParseInt(parts[1], 10, 64)
	return Head{seq, parts[2]}, err
}

// VerifyStore checks the stored trail, and that it passes through a head that was kept.
func VerifyStore(ctx context.Context, pool *pgxpool.Pool, kept Head) (TrailCheck, error) {
	return verify(stored(ctx, pool), kept)
}

// VerifyExport checks an export, and that it passes through a head that was kept.
func VerifyExport(in io.Reader, kept Head) (TrailCheck, error) {
	// An export is itself recorded, so it is never empty.
	v, err := verify(exported(in), kept)
	if err == nil && v.OK && v.Records == 0 {
		return TrailCheck{Fault: &ChainFault{1, Missing, "the file is empty"}}, nil
	}
	return v, err
}

// checker walks a trail.
type checker struct {
	kept, head Head
	erased     int64
	// unexplained holds, by subject, the first record whose private text is gone and has no erasure after it so far.
	unexplained map[string]int64

	fault *ChainFault
	// sought is the hash that was stored at the fault's place, if the record that belongs there may come later.
	sought *string
}

func verify(records iter.Seq2[sealed, error], kept Head) (TrailCheck, error) {
	c := checker{kept: kept, unexplained: map[string]int64{}}
	for r, err := range records {
		if err != nil {
			return TrailCheck{}, err
		}
		if c.fault == nil {
			c.check(r)
		} else {
			c.search(r)
		}
	}
	c.finish()
	if c.fault != nil {
		return TrailCheck{Records: c.fault.Seq - 1, Erased: c.erased, Fault: c.fault}, nil
	}
	v := TrailCheck{OK: true, Records: c.head.seq, Erased: c.erased}
	if v.Records > 0 {
		v.Head = fmt.Sprintf("%d:%s", c.head.seq, c.head.hash)
	}
	return v, nil
}

func (c *checker) check(r sealed) {
	seq := c.head.seq + 1
	fail := func(kind, format string, args ...any) { c.fault = &ChainFault{seq, kind, fmt.Sprintf(format, args...)} }
	var body Body
	switch linked := link(c.head.hash, seq, string(r.Body)) == r.Hash; {
	case r.flaw != "":
		fail(Altered, "%s", r.flaw)
	case linked && r.Seq != seq:
		fail(Altered, "its number was changed to %d", r.Seq)
	case r.Seq < seq:
		fail(Reordered, "a second record %d stands in its place", r.Seq)
	case r.Seq > seq:
		fail(Missing, "the trail goes on with record %d", r.Seq)
		c.sought = &r.Hash
	case !linked:
		fail(Altered, "its hash does not follow from its text and the hash of the record before it")
		c.sought = &r.Hash
	case json.Unmarshal(r.Body, &body) != nil:
		fail(Altered, "its body is not a record")
	case r.filedUnder != nil && *r.filedUnder != body.Subject:
		fail(Altered, "it is filed under another subject than its own")
	case r.Private != nil && privateHash(r.Salt, string(r.Private)) != body.PrivateHash:
		fail(Altered, "its private text does not match the hash in the chain")
	case seq == c.kept.seq && r.Hash != c.kept.hash:
		fail(Altered, "its hash is not that of the kept head, so the trail was rewritten here or earlier, or is another trail")
	default:
		c.head = Head{seq, r.Hash}
		if body.PrivateHash != "" && r.Private == nil {
			c.erased++
			if c.unexplained[body.Subject] == 0 {
				c.unexplained[body.Subject] = seq
			}
		}
		if body.Kind == erasure {
			delete(c.unexplained, body.Subject)
		}
	}
}

// search looks past a fault for the record that belongs at its place.
func (c *checker) search(r sealed) {
	if c.sought != nil {
		if hash := link(c.head.hash, c.fault.Seq, string(r.Body)); hash == r.Hash || hash == *c.sought {
			c.fault.Kind, c.fault.Detail, c.sought = Reordered, "it stands later in the trail than it was written", nil
		}
	}
}

func (c *checker) finish() {
	// Past a fault nothing can be trusted, so it cannot be known whether missing text was erased there.
	if c.fault != nil {
		return
	}
	if c.kept.seq > c.head.seq {
		c.fault = &ChainFault{c.head.seq + 1, Missing, fmt.Sprintf("the trail ends before the kept head, which is record %d", c.kept.seq)}
		return
	}
	for _, seq := range c.unexplained {
		if c.fault == nil || seq < c.fault.Seq {
			c.fault = &ChainFault{seq, Altered, "its private text is gone, and no later record says that it was erased"}
		}
	}
}
