package labelqa_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
	"github.com/labelwire/labelwire/schemas"
)

// picking stands in for an LLM that chooses the unit with a phrase, if it is offered one.
type picking struct {
	phrase  string
	offered *int
}

func (picking) Method() (extractor, prompt string) { return "llm:picking", "" }

func (p picking) Extract(_ context.Context, task rank.Task) (pick rank.Pick, _ error) {
	*p.offered = len(task.Units)
	if i := slices.IndexFunc(task.Units, func(u rank.Offered) bool { return strings.Contains(u.Text, p.phrase) }); i >= 0 {
		pick.Units = []int{i + 1}
	}
	return pick, nil
}

func TestAnLLMDecidesWhateverTheLocalScore(t *testing.T) {
	const unsure, sure = "What is the dose of Quorvanib for asthma?", "What is the starting dose of Quorvanib?"
	d := newDesk(t, quorvanib(1))
	if local := d.ask(t, unsure); local.Status != schemas.StatusRefused || local.Method.DecidedBy != schemas.DecidedByConfidence {
		t.Fatalf("without an LLM: %s by %s", local.Status, local.Method.DecidedBy)
	}
	d.Corpus = d.extractingWith(picking{"Do not exceed", new(int)})
	answer := d.ask(t, unsure)
	if holds(t, answer.Answer, "10 mg per day"); answer.Method.DecidedBy != schemas.DecidedByLLM || answer.Confidence.Threshold != 0 {
		t.Errorf("decided by %s, against %v", answer.Method.DecidedBy, answer.Confidence.Threshold)
	}
	d.Corpus = d.extractingWith(picking{"no unit says this", new(int)})
	refused(t, d.ask(t, sure), schemas.ReasonLowConfidence)
}

func TestTheOfferHasTheSizeThatIsSet(t *testing.T) {
	var text string
	for week := range 100 {
		text += fmt.Sprintf("The dose in week %d is %d mg.\n", week, week+1)
	}
	d := newDesk(t, samples.Build("", 1, "Quorvanib", samples.Section{Code: samples.Dosage, Title: "DOSAGE AND ADMINISTRATION", Text: text}))
	for size, want := range map[int][2]int{1000: {10, 25}, 0: {100, 100}} {
		var offered int
		d.config.Offer = size
		d.Corpus = d.extractingWith(picking{"week 7 ", &offered})
		if holds(t, d.ask(t, "What is the dose of Quorvanib in week 7?").Answer, "8 mg"); offered < want[0] || offered > want[1] {
			t.Errorf("an offer of %d characters has %d units", size, offered)
		}
	}
}

func TestAQuestionInTwoPartsGetsThePartThatIsAnswered(t *testing.T) {
	d := newDesk(t, quorvanib(1))
	both := d.ask(t, "What is the starting dose of Quorvanib, and how should it be stored?")
	holds(t, both.Answer, "2.5 mg once daily", "below 25°C")
	lacks(t, both.Answer, "No answer")

	q := asking("What is the half-life of Quorvanib, and how should it be stored?")
	one := d.put(t, q)
	holds(t, one.Answer, "No answer to the first part", "below 25°C")
	holds(t, notes(one), "No answer to the first part")
	lacks(t, d.ask(t, "What is the starting dose of Quorvanib for adults who have psoriasis and are new to it?").Answer, "No answer")
	d.add(t, quorvanib(2, "lipase", "amylase"))
	result, stands, err := d.Recheck(t.Context(), q, one)
	if testenv.Must(t, err); stands {
		holds(t, result.Answer.Answer, "No answer to the first part")
	}
}

func TestTheBuiltInCalibrationIsForTheDefaultReranker(t *testing.T) {
	if id := modeltest.Open(t).Reranker.ID(); !rank.CalibrationFor(id).Suits(id) {
		t.Errorf("the confidence was not calibrated for %s: run make train-reranker to its end", id)
	}
	if by := rank.CalibrationFor("another/reranker:0123:int8"); by.Reranker != "" {
		t.Errorf("another reranker passes for %s", by.Reranker)
	}
}
