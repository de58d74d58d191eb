package clinical_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

func TestSignsAndTheirSites(t *testing.T) {
	for text, want := range map[string]string{
		"coughing up blood":                "hemoptysis",
		"Haemoptysis":                      "hemoptysis",
		"afebrile":                         "not fever",
		"headache":                         "pain@head",
		"groin lump":                       "lump@groin",
		"a lump in the left groin":         "lump@groin",
		"lump, right groin":                "lump@groin",
		"lumps in neck and groin":          "lump@neck lump@groin",
		"neck or groin pain":               "pain@neck pain@groin",
		"groin lump, ulcer or pain":        "lump@groin ulcer@groin pain@groin",
		"swelling or pain of the groin":    "lump@groin pain@groin",
		"neck pain and a groin lump":       "pain@neck lump@groin",
		"Looked at the neck. Found a lump": "lump",
		"blood pressure":                   "",
	} {
		var got []string
		for _, m := range clinical.Vocabulary().Scan(text).Mentions {
			if m.Kind != clinical.Sign {
				continue
			}
			if m.Denied {
				got = append(got, "not")
			}
			for _, place := range m.Places() {
				got = append(got, strings.TrimSuffix(m.Name+"@"+place, "@"))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern      string
		hits, misses []string
	}{
		{"red (hat | cap)", []string{"a red hat", "RED CAPS", "red-cap"}, []string{"red", "red old hat"}},
		{"red [old] hat", []string{"red hat", "red old hat"}, []string{"red new hat"}},
		{"hat*", []string{"hatter"}, []string{"that"}},
		{"HAT", []string{"a HAT"}, []string{"a hat", "a Hat"}},
		{"{side} hat", []string{"left hat", "rt hat"}, []string{"top hat"}},
		{"^ hat $", []string{"hat", "coat, hat. Shoe"}, []string{"top hat", "hat box"}},
		{"is not red", []string{"isn't red", "isn’t red", "isnt red"}, []string{"is red"}},
		// A gap is short, and hides neither a negation nor the end of a clause.
		{"hat ~ red", []string{"hat red", "hat is very very very red"}, []string{"hat is very very very very red", "hat is not red", "hat, red"}},
	} {
		lexicon := clinical.Vocabulary().Only("cue it = " + c.pattern)
		for _, text := range slices.Concat(c.hits, c.misses) {
			if got := lexicon.Scan(text).Has("it"); got != slices.Contains(c.hits, text) {
				t.Errorf("%q in %q: got %t", c.pattern, text, got)
			}
		}
	}
}

func TestNumbers(t *testing.T) {
	lexicon := clinical.Vocabulary().Only("cue count = # hat")
	for text, want := range map[string]float64{"7 hats": 7, "7hats": 7, "2.5 hats": 2.5, "12,500 hats": 12500, "twelve hats": 12, "forty-two hats": 42} {
		scanned := lexicon.Scan("Some " + text + ".")
		if m := scanned.Mentions; len(m) != 1 || !slices.Equal(m[0].Numbers, []float64{want}) || scanned.Words(m[0].Start, m[0].End) != text {
			t.Errorf("%q: got %+v, want %v", text, m, want)
		}
	}
}

func TestAMalformedEntryPanics(t *testing.T) {
	for _, entry := range []string{"cue", "cue it = (red hat", "cue it = red ] hat", "cue it = {millinery} hat"} {
		t.Run(entry, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it was accepted")
				}
			}()
			clinical.Vocabulary().Only(entry)
		})
	}
}
