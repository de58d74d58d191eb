package rulefile

import (
	"maps"
	"testing"

	"github.com/labelwire/labelwire/internal/text/words"
)

func TestList(t *testing.T) {
	const file = "# Lists.\n[salt]\nsodium  chloride\n\n# More.\nbenzyl_alcohol\n[other]\nwater\n"
	if got := List(file, "salt"); !maps.Equal(got, words.NewSet("sodium", "chloride", "benzyl alcohol")) {
		t.Errorf("got %v", got)
	}
}

func TestPatternsContinueAndReferToEarlierOnes(t *testing.T) {
	patterns := Patterns("# Who.\nkin = son|daughter\n  aunt\n\nowned = my ({kin})s{0,1}\n", "^(?:", ")$")
	for text, want := range map[string]bool{"my aunts": true, "my son": true, "aunt": false, "my sonnet": false} {
		if patterns["owned"].MatchString(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestAMalformedFilePanics(t *testing.T) {
	for name, read := range map[string]func(){
		"an absent list":    func() { List("[salt]\nsodium", "salts") },
		"a later reference": func() { Patterns("a = {b}\nb = x", "", "") },
		"a name used twice": func() { Patterns("a = x\na = y", "", "") },
		"no name":           func() { Patterns("x|y", "", "") },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it was read")
				}
			}()
			read()
		})
	}
}
