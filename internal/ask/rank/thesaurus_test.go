package rank

import (
	"testing"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/words"
)

// The first line to claim a word keeps it, so a drug or brand that is listed twice would be lost without a sign.
func TestEveryListedDrugNameLeadsToItsDrug(t *testing.T) {
	for _, member := range drug.Members() {
		for _, name := range append(member.Aliases, member.Generic) {
			if meaning, n := vocabulary().longest(splitWords(name)); n != len(splitWords(name)) || meaning.name != member.Generic {
				t.Errorf("%s does not lead to %s", name, member.Generic)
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
