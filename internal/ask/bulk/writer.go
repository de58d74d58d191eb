package bulk

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/text/sheet"
	"github.com/labelwire/labelwire/schemas"
)

// MediaTypes holds the formats of results, by file extension.
var MediaTypes = map[string]string{
	"csv":   "text/csv",
	"xlsx":  "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	"jsonl": "application/x-ndjson",
}

// Result is one row of a sheet, with its answer.
type Result struct {
	Cells  []string
	Answer schemas.Answer
	// ChangedAt is when a standing row's answer last changed, if ever.
	ChangedAt time.Time
	// Previous is the answer that held at the time asked about, if it no longer does.
	Previous *schemas.Answer
}

// Writer writes results as they come. The output is whole once Finish has returned; Close must follow in any case.
type Writer struct {
	Write  func(Result) error
	Finish func() error
	Close  func()
}

// NewWriter starts a job's results in one of the MediaTypes. since is the time from which changes are marked.
func NewWriter(out io.Writer, format string, j Job, since time.Time) (Writer, error) {
	switch format {
	case "jsonl":
		return jsonlWriter(out, j), nil
	case "csv":
		t := newTable(j, true)
		w, err := sheet.NewCSV(out, t.headings)
		return Writer{Write: func(r Result) error { return w.Row(t.row(r)...) }, Finish: w.Close, Close: func() {}}, err
	case "xlsx":
		return xlsxWriter(out, j, since)
	}
	return Writer{}, apierr.Invalid("the format is %q: use csv, xlsx or jsonl", format)
}

// line is an answer with what the sheet adds to it.
type line struct {
	schemas.Answer
	Input      map[string]string `json:"input"`
	Changed    *bool             `json:"changed,omitempty"`
	ChangedAt  time.Time         `json:"changed_at,omitzero"`
	PreviousID string            `json:"previous_id,omitempty"`
}

func jsonlWriter(out io.Writer, j Job) Writer {
	buffered, names := bufio.NewWriter(out), distinct(j.Reading.Columns)
	enc := json.NewEncoder(buffered)
	enc.SetEscapeHTML(false)
	write := func(r Result) error {
		l := line{Answer: r.Answer, Input: map[string]string{}, ChangedAt: r.ChangedAt.UTC()}
		for i, cell := range r.Cells {
			if cell != "" {
				l.Input[names[i]] = cell
			}
		}
		if j.Standing {
			// Until its recheck ends, nobody knows that a row is unchanged.
			l.Changed = new(r.Previous != nil || rechecking(r.Answer))
		}
		if r.Previous != nil {
			l.PreviousID = r.Previous.ID
		}
		return enc.Encode(l)
	}
	return Writer{Write: write, Finish: buffered.Flush, Close: func() {}}
}

// distinct numbers the names that repeat an earlier one.
func distinct(names []string) []string {
	taken, out := map[string]bool{}, make([]string, len(names))
	for i, name := range names {
		out[i] = name
		for n := 2; taken[strings.ToLower(out[i])]; n++ {
			out[i] = fmt.Sprintf("%s (%d)", name, n)
		}
		taken[strings.ToLower(out[i])] = true
	}
	return out
}
