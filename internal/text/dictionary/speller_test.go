package dictionary

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/text/rulefile"
)

var speller = Speller{IsName: func(word string) bool { return word == "zorvatin" }}

func TestCorrect(t *testing.T) {
	vocabulary := strings.Fields("hematoma infection bleeding zorvatil hypokalemia pyrexial overdose overdosed thrombosis plaxomide plaxomade sulfate")
	for word, want := range map[string]string{
		"hematomma": "hematoma", "infecton": "infection", "bleedign": "bleeding", "thrombsis": "thrombosis",
		"overdosd": "overdose", // two forms of one word are no rivals
		// Left alone:
		"hepatoma":    "", // real words
		"injection":   "",
		"breeding":    "",
		"haematoma":   "",
		"zorvatin":    "", // a name
		"hyprkalemia": "", // as near its opposite
		"xpyrexial":   "", // another first letter
		"plaxomude":   "", // near two words
		"infektoin":   "", // two edits
		"":            "",
	} {
		if got := speller.Correct(word, slices.Values(vocabulary)); got != cmp.Or(want, word) {
			t.Errorf("%q is read as %q", word, got)
		}
	}
}

func TestNoListedWordIsEverCorrected(t *testing.T) {
	for _, row := range rulefile.Rows(string(table())) {
		// Each would be the nearest to the word, were that a typo.
		near := []string{row[0] + "x"}
		if got, _ := speller.Nearest(row[0], near); got != nil || speller.Correct(row[0], slices.Values(near)) != row[0] {
			t.Fatalf("%q is corrected", row[0])
		}
	}
}

func TestNearestAllowsMoreForLongNamesAndThoseThatSoundAlike(t *testing.T) {
	names := strings.Fields("zelvaprant morlaprant merlaprant phexol zorvatil")
	for word, want := range map[string]string{
		"zelvoprent": "zelvaprant", "fexol": "phexol", "marlaprant": "morlaprant merlaprant", "morlaprent": "morlaprant",
		"phaxul": "phexol", "phabul": "", "zorvatin": "", "zelv": "",
	} {
		if got, _ := speller.Nearest(word, names); strings.Join(got, " ") != want {
			t.Errorf("%q is nearest to %q, want %q", word, got, want)
		}
	}
}

func TestProbesFindTheSignaturesOfANameFromItsTypos(t *testing.T) {
	for _, typo := range []string{"xelvaprant", "zelvapranx", "selvaprent", "zelvprnt"} {
		if !slices.ContainsFunc(Probes(typo), func(p string) bool { return slices.Contains(Signatures("zelvaprant"), p) }) {
			t.Errorf("%q does not lead to the name", typo)
		}
	}
}
