package guideline

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/guideline/edition"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
	"github.com/labelwire/labelwire/internal/semantic/vectors"
	"github.com/labelwire/labelwire/schemas"
)

// desk is a corpus with one edition and one conversation, in memory.
type desk struct {
	*Corpus
	tb     testing.TB
	stored Stored
	turns  []Turn
}

var (
	sharedVectors *vectors.Cache
	openVectors   sync.Once
)

func newDesk(tb testing.TB, source []byte) *desk {
	tb.Helper()
	parsed, err := edition.Read(source)
	if err != nil {
		tb.Fatal(err)
	}
	models := modeltest.Open(tb)
	openVectors.Do(func() { sharedVectors = vectors.New(models.Embedder, nil) })
	d := &desk{tb: tb, stored: Stored{corpus.Version{SetID: "test", Version: 1}, parsed}}
	d.Corpus = &Corpus{Editions: d, Conversations: d, Vectors: sharedVectors, Encoder: models.CaseEncoder, Log: slog.New(slog.DiscardHandler)}
	return d
}

func (d *desk) Pick(context.Context, int, string) (int, error) { return 1, nil }

func (d *desk) Edition(context.Context, int) (Stored, error) { return d.stored, nil }

func (d *desk) Until(context.Context, string, int) ([]Turn, error) { return d.turns, nil }

func (d *desk) KeepHelp(_ context.Context, _ string, help Help) error {
	d.turns[len(d.turns)-1].Help = &help
	return nil
}

// converse starts a conversation, and returns its last answer.
func (d *desk) converse(messages ...string) (answer schemas.Answer) {
	d.tb.Helper()
	d.turns = nil
	for _, message := range messages {
		answer = d.send(message, nil)
	}
	return answer
}

// send adds a turn to the conversation.
func (d *desk) send(message string, update *schemas.CaseUpdate) schemas.Answer {
	d.tb.Helper()
	d.turns = append(d.turns, Turn{Message: message, Update: update, At: time.Date(2027, 1, 15, 0, 0, 0, 0, time.UTC)})
	q := corpus.Question{ID: strconv.Itoa(len(d.turns)), Request: schemas.Request{Question: message, Case: update}}
	step, err := d.Retrieve(d.tb.Context(), q)
	testenv.Must(d.tb, err)
	step, err = d.Extract(d.tb.Context(), q, step.State)
	testenv.Must(d.tb, err)
	result, err := d.Validate(d.tb.Context(), q, step.State)
	testenv.Must(d.tb, err)
	return result.Answer
}

func cited(a schemas.Answer) (ids []string) {
	for _, q := range a.Quotes {
		if q.Role == schemas.RoleEvidence {
			ids = append(ids, q.SectionID)
		}
	}
	return ids
}

// check runs a line in the form of testdata/cases.txt, and returns what is wrong with the answer.
func (d *desk) check(line string) string {
	d.tb.Helper()
	messages, wanted, _ := strings.Cut(line, " => ")
	a := d.converse(strings.Split(messages, " // ")...)
	for want := range strings.FieldsSeq(wanted) {
		if id, doubtful := strings.CutPrefix(want, "?"); doubtful {
			if want = "-" + id; a.Case != nil && len(a.Case.Unread) > 0 {
				continue
			}
		}
		id, never := strings.CutPrefix(want, "-")
		outcome := want == a.Status || want == a.Reason || want == "ask" && a.Status == schemas.StatusClarification
		met := a.Reason == schemas.ReasonEmergency && slices.ContainsFunc(a.Case.Met, func(m schemas.MetRule) bool { return m.RuleID == id })
		if !outcome && (met || slices.Contains(cited(a), id)) == never {
			return fmt.Sprintf("%s\n\tgot %s %s %s %v %v %v", line, a.Intent, a.Status, a.Reason, cited(a), a.Confidence.Factors, a.Case)
		}
	}
	return ""
}

func readShared(tb testing.TB, name string) []byte {
	tb.Helper()
	source, err := os.ReadFile(testenv.Shared(tb, "guideline/"+name))
	if err != nil {
		tb.Fatal(err)
	}
	return source
}

func TestCasesOnNG12(t *testing.T) {
	if testing.Short() {
		t.Skip("embeds the whole guideline")
	}
	d := newDesk(t, readShared(t, "ng12-2025-05-01.md"))
	cases, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if fault := d.check(line); fault != "" {
			t.Error(fault)
		}
	}
}
