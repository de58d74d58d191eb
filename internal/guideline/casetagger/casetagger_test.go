package casetagger

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
)

func read(t *testing.T, text string) Reading {
	t.Helper()
	reading, err := Read(t.Context(), modeltest.Open(t).CaseEncoder, text)
	testenv.Must(t, err)
	return reading
}

func TestTheNetworkGivesWhatItsTrainerDid(t *testing.T) {
	rows, err := os.ReadFile("testdata/reference.jsonl")
	testenv.Must(t, err)
	near := func(a, b float64) bool { return math.Abs(a-b) < 0.005 }
	for row := range strings.Lines(string(rows)) {
		var want struct {
			Text                  string
			Kinds, Plain, Present []float64
		}
		testenv.Must(t, json.Unmarshal([]byte(row), &want))
		got := read(t, want.Text)
		var plain, present []float64
		for _, word := range got.Words {
			plain, present = append(plain, word.Labels[""]), append(present, word.Status[clinical.Present])
		}
		if !near(got.Emergency, want.Kinds[1]) || !near(got.Lookup, want.Kinds[2]) || !slices.EqualFunc(plain, want.Plain, near) || !slices.EqualFunc(present, want.Present, near) {
			t.Errorf("got %.4f, %.4f, %.4f and %.4f, want %+v", got.Emergency, got.Lookup, plain, present, want)
		}
	}
}

func TestAnEmergencyAtTheEndOfALongMessageIsFound(t *testing.T) {
	lead := strings.Repeat("Seen for her yearly review, and we talked about her garden. ", 40)
	if calm, grave := read(t, lead), read(t, lead+"Now grey, sweaty and barely conscious."); calm.Emergency > 0.1 || grave.Emergency < 0.5 {
		t.Errorf("got %.2f without it, and %.2f with it", calm.Emergency, grave.Emergency)
	}
}

func TestEveryLabelIsKnownToTheReader(t *testing.T) {
	own := []string{Age, Person, Other, Background, Suspect, Vital, Lab, Quality + "explained"}
	for _, label := range slices.Concat(trained().labels[1:], trained().sites[1:]) {
		name := strings.TrimPrefix(label, Value)
		if !slices.Contains(own, name) && name != clinical.Female && name != clinical.Male && clinical.Trait(strings.TrimPrefix(name, Quality), "kind") == nil {
			t.Errorf("the vocabulary lacks %q", label)
		}
	}
}
