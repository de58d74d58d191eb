package drug

import (
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/text/rulefile"
)

func TestTheSpellerChangesNoKnownName(t *testing.T) {
	for _, row := range rulefile.Rows(string(knownNames())) {
		for word := range strings.FieldsSeq(row[0]) {
			if near, _ := Speller.Nearest(word, []string{word + "x"}); near != nil {
				t.Fatalf("%q, of %q, is taken for a typo", word, row[0])
			}
		}
	}
	if got := Speller.Correct("dolantin", slices.Values([]string{"dilantin"})); got != "dolantin" {
		t.Errorf("a brand of meperidine is read as %q", got)
	}
	if near, _ := Speller.Nearest("lisinipril", InUse()); !slices.Equal(near, []string{"lisinopril"}) {
		t.Errorf("a typo is nearest to %q", near)
	}
}

func TestABrandIsNoSpellingOfItsGenericName(t *testing.T) {
	for word, want := range map[string]string{"amoxicilline": "amoxicillin", "amoxicillin": "", "zestril": "", "zelvaprant": ""} {
		if got := GenericSpelling(word); got != want {
			t.Errorf("GenericSpelling(%q) = %q, want %q", word, got, want)
		}
	}
}
