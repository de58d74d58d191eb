package recall_test

import (
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/phrasesearch"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

const firstRenderer = "spl-1"

// withFraction returns a label whose dosage the first renderer misreads, and reads as one unit more.
func withFraction(drug string, version int, limit string) []byte {
	return samples.Build("", version, drug,
		samples.Section{Code: samples.Dosage, Title: "DOSAGE AND ADMINISTRATION", XML: `<paragraph>Recommended dosage (mg) =
			<content styleCode="underline">C</content><sub>peak</sub><content styleCode="underline"> + 20</content></paragraph>
			<paragraph>80</paragraph><paragraph>Do not exceed ` + limit + ` daily.</paragraph>`},
		samples.Section{Code: samples.Contraindications, Title: "CONTRAINDICATIONS", Text: drug + " is contraindicated in gout."})
}

// storeAsFirstRelease does the parse stage's work by the first renderer.
func storeAsFirstRelease(t *testing.T, s *apptest.System, document []byte) *spl.Label {
	t.Helper()
	label, err := spl.ParseBy(document, firstRenderer)
	testenv.Must(t, err)
	ctx, labels := t.Context(), labelstore.New(s.Pool, nil)
	text, err := labels.Prepare(label)
	testenv.Must(t, err)
	testenv.Must(t, topics.InTx(ctx, s.Pool, func(tx *topics.Tx) error {
		_, err := labelstore.PutSource(ctx, tx, label.SourceSHA256, "label.xml", "", document)
		testenv.Must(t, err)
		outcome, err := labels.Add(ctx, tx, text)
		testenv.Must(t, err)
		testenv.Must(t, labelstore.Settle(ctx, tx, outcome))
		return topics.SPLParsed.Publish(tx, topics.Message[event.Parsed]{
			ID: event.ID("parsed", label.SourceSHA256), Key: label.SetID, Value: event.Parsed{SetID: label.SetID, Version: label.Version},
		})
	}))
	s.Settle()
	return label
}

func verifies(t *testing.T, answer schemas.Answer, documents ...[]byte) bool {
	t.Helper()
	var sources []*spl.Label
	for _, document := range documents {
		for _, renderer := range quote.Renderers(answer) {
			label, err := spl.ParseBy(document, renderer)
			testenv.Must(t, err)
			sources = append(sources, label)
		}
	}
	return quote.VerifyAnswer(answer, sources).Verified
}

func TestANewRendererIsNoChangeOfALabel(t *testing.T) {
	s := apptest.Start(t)
	v1, v2, v3 := withFraction("Fractamol", 1, "9 mg"), withFraction("Fractamol", 2, "9 mg"), withFraction("Fractamol", 3, "6 mg")
	stored := storeAsFirstRelease(t, s, v1)
	dose := ask(t, s, schemas.StatusValidated, schemas.Request{Question: "What is the recommended dosage of Fractamol?"})
	gout := ask(t, s, schemas.StatusValidated, schemas.Request{Question: "What are the contraindications of Fractamol?"})
	if !strings.Contains(dose.Answer, "Cpeak ± 20") || dose.Method.Renderer != firstRenderer || !verifies(t, dose, v1) {
		t.Fatalf("by %s: %s", dose.Method.Renderer, dose.Answer)
	}
	forged := dose
	if forged.Method.Renderer = spl.Renderer; verifies(t, forged, v1) {
		t.Error("the misreading verifies as the present renderer's")
	}

	// The same file again, and a copy with other bytes, are no conflict and recall nothing.
	ingest(t, s, v1, append([]byte("\ufeff"), v1...))
	wantState(t, s, dose.ID, schemas.StateLive, 1)

	other := withFraction("Divisol", 1, "9 mg")
	ingest(t, s, other)
	both := ask(t, s, schemas.StatusValidated, schemas.Request{Question: "Compare the recommended dosage of Fractamol and Divisol"})
	if !strings.Contains(both.Answer, "± 20") || !strings.Contains(both.Answer, "+ 20) / (80)") || !verifies(t, both, v1, other) {
		t.Errorf("by %s: %s", both.Method.Renderer, both.Answer)
	}

	ingest(t, s, v2)
	changeTo := func(version int) (change schemas.Change) {
		testenv.Must(t, s.API.Get(t.Context(), "/changes/"+redline.ChangeID(stored.SetID, 1, version), nil, &change))
		return change
	}
	s.Settle()
	if change := changeTo(2); change.Category != schemas.CategoryNone || len(change.Sections) > 0 {
		t.Errorf("the same text gives %+v", change)
	}
	wantState(t, s, gout.ID, schemas.StateReconfirmed, 2)
	// These words are in no current label, so their holder is given the right ones.
	mended := s.Answer(wantState(t, s, dose.ID, schemas.StateSuperseded, 2).SupersededBy)
	if !strings.Contains(mended.Answer, "(Cpeak + 20) / (80)") || !verifies(t, mended, v2) || !verifies(t, s.Answer(dose.ID), v1) {
		t.Errorf("by %s: %s", mended.Method.Renderer, mended.Answer)
	}
	origins, err := phrasesearch.Trace(t.Context(), s.Pool, labelstore.New(s.Pool, nil), stored.SetID, 2, func(int, int) (schemas.Change, error) { return schemas.Change{}, nil })
	testenv.Must(t, err)
	if since := origins.Sections[mended.Quotes[0].SectionID]; len(since) == 0 || since[0] != 1 {
		t.Errorf("the fraction's section dates from %v", since)
	}

	// A true edit is found, and points into the text that is stored.
	ingest(t, s, v3)
	change := changeTo(3)
	if len(change.Sections) != 1 || len(change.Sections[0].Edits) != 1 {
		t.Fatalf("one edit gives %+v", change)
	}
	edit := change.Sections[0].Edits[0]
	if at := edit.OldUnits[0]; edit.Old != "Do not exceed 9 mg daily." || stored.Section(at.SectionID).UnitText(at.Unit) != edit.Old {
		t.Errorf("got %+v", edit)
	}
}
