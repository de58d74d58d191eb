package tagger_test

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/tagger"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
)

func read(t *testing.T, text string) tagger.Reading {
	t.Helper()
	reading, err := tagger.Read(t.Context(), modeltest.Open(t).Encoder, text)
	testenv.Must(t, err)
	return reading
}

func TestTheNetworkGivesWhatItsTrainerDid(t *testing.T) {
	rows, err := os.ReadFile("testdata/reference.jsonl")
	testenv.Must(t, err)
	near := func(a, b float64) bool { return math.Abs(a-b) < 0.001 }
	for row := range strings.Lines(string(rows)) {
		var want struct {
			Text                   string
			Kinds, Subject, Joined []float64
		}
		testenv.Must(t, json.Unmarshal([]byte(row), &want))
		got := read(t, want.Text)
		var subject, joined []float64
		for _, start := range slices.Sorted(maps.Keys(got.Words)) {
			subject, joined = append(subject, got.Words[start].Subject), append(joined, got.Words[start].Joined)
		}
		if !slices.EqualFunc(got.Kinds[:], want.Kinds, near) || !slices.EqualFunc(subject, want.Subject, near) || !slices.EqualFunc(joined, want.Joined, near) {
			t.Errorf("got %.4f, %.4f and %.4f, want %+v", got.Kinds, subject, joined, want)
		}
	}
}

func TestATextLongerThanTheWindowIsReadToItsEnd(t *testing.T) {
	lead := strings.Repeat("This is for our yearly review of the ward's reference sheets. ", 40) + "What is the half-life of "
	reading := read(t, lead+"zelvaprant?")
	if name, other := reading.Words[len(lead)], reading.Words[len(lead)-len("of ")]; name.Subject < 0.5 || other.Subject > 0.5 {
		t.Errorf("the name is read as %+v, and the word before it as %+v", name, other)
	}
}

func TestATextWithNoTokensIsOffTopic(t *testing.T) {
	if reading := read(t, "\x00\u200b"); reading.Kinds[tagger.OffTopic] != 1 {
		t.Errorf("got %+v", reading)
	}
}
