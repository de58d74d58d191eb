package rank

import (
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/internal/text/words"
)

// The first line to claim a word keeps it, so a drug or brand that is listed twice would be lost without a sign.
func TestEveryListedDrugNameLeadsToItsDrug(t *testing.T) {
	for _, line := range rulefile.Lines(drugFile) {
		_, members, _ := strings.Cut(line, ":")
		for _, member := range phrases(members) {
			names := strings.Fields(member)
			for _, name := range names {
				meaning, n := vocabulary().longest(splitWords(name))
				if n != len(splitWords(name)) || meaning.name != strings.ReplaceAll(names[0], "_", " ") {
					t.Errorf("%s does not lead to %s", name, names[0])
				}
			}
		}
	}
}

// A wording that is stemmed to "a" or "on" would be found in every label and in every question.
func TestNoWordingIsStemmedToAStopWord(t *testing.T) {
	for _, entry := range vocabulary().ideas {
		for _, f := range entry.forms {
			if len(f.stems) == 1 && !f.exact && words.IsStopWord(f.stems[0]) {
				t.Errorf("a wording of %q is stemmed to %q", entry.name, f.stems[0])
			}
		}
	}
}
