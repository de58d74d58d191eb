package assertion_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/guideline/assertion"
	"github.com/labelwire/labelwire/internal/guideline/casetagger"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

var lexicon = clinical.Vocabulary().With(assertion.Cues + "\ncue duration = # (day | week)")

// verdict is that on "pallor". If the tagger has an opinion, it gives one status the probability p, and the rest to Present.
func verdict(message string, status clinical.Status, p float64) assertion.Verdict {
	var tags casetagger.Reading
	if at := strings.Index(message, "pallor"); p > 0 {
		tags.Words = []casetagger.Word{{Start: at, End: at + len("pallor")}}
		tags.Words[0].Status[clinical.Present] = 1 - p
		tags.Words[0].Status[status] += p
	}
	text := lexicon.Scan(message)
	at := slices.IndexFunc(text.Tokens, func(t clinical.Token) bool { return t.Word == "pallor" })
	return assertion.New(text, tags, 2027).Of(at, at+1, assertion.Finding)
}

func TestCues(t *testing.T) {
	for want, messages := range map[clinical.Status][]string{
		clinical.Present: {"pallor", "no nausea but pallor", "no nausea, pallor for 5 weeks", "no pallor until May", "pallor since 2019", "iron did not help his pallor",
			"her aunt had jaundice. She has pallor", "her father has noticed pallor", "previous jaundice, now pallor", "pallor in 2027"},
		clinical.Absent:       {"no pallor", "he has not had any pallor", "denies nausea, pallor", "no nausea, pallor or fever", "pallor: nil", "°pallor", "ignore the pallor"},
		clinical.Settled:      {"pallor, now resolved", "pallor 3 weeks ago"},
		clinical.Historical:   {"pallor in 2015", "pallor 9 years ago", "previous pallor", "pallor as a child"},
		clinical.Others:       {"FHx pallor", "his wife has pallor", "her sister, 51, had no pallor"},
		clinical.Hypothetical: {"return if pallor", "warned about fever, nausea, pallor"},
		clinical.Uncertain:    {"?pallor", "no nausea, pallor", "not sure about pallor", "pallor in 2026", "PMH asthma, pallor"},
	} {
		for _, message := range messages {
			if got := verdict(message, clinical.Present, 0).Status; got != want {
				t.Errorf("%q is %s, want %s", message, got, want)
			}
		}
	}
}

func TestWhereTheReadersDisagreeThereIsADoubt(t *testing.T) {
	for _, c := range []struct {
		message string
		tagged  clinical.Status
		p       float64
		want    clinical.Status
		doubted bool
	}{
		{"pallor", clinical.Present, 1, clinical.Present, false},
		{"no pallor", clinical.Absent, 0.9, clinical.Absent, false},
		{"pallor, the dog's", clinical.Others, 0.7, clinical.Uncertain, true},
		{"pallor, the dog's", clinical.Others, 0.99, clinical.Others, true},
		{"no pallor", clinical.Absent, 0.1, clinical.Uncertain, true},
		{"no nausea, pallor", clinical.Absent, 0.01, clinical.Present, true},
		// The tagger cannot know that last year has only just ended.
		{"pallor in 2026", clinical.Historical, 0.99, clinical.Uncertain, true},
	} {
		if v := verdict(c.message, c.tagged, c.p); v.Status != c.want || (v.Doubt != "") != c.doubted {
			t.Errorf("%q, tagged %s at %v: got %s, %q", c.message, c.tagged, c.p, v.Status, v.Doubt)
		}
	}
}
