package clinical

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/internal/text/words"
)

func TestOnlyTyposAndOtherFormsAreRespelled(t *testing.T) {
	for typed, want := range map[string]string{
		"Haemoptisis": "hemoptysis", "dysphgaia": "dysphagia", "dysphagic": "dysphagia", "leucocytoses": "leukocytosis", "nycturia": "nocturia", "abdominalbloating": "abdominal bloating",
		"injection": "injection", "dysplasia": "dysplasia", "dysphoria": "dysphoria", "refluxes": "refluxes", "prostrate": "prostrate",
	} {
		if got := strings.Join(Vocabulary().words(typed), " "); got != want {
			t.Errorf("%q is read as %q, want %q", typed, got, want)
		}
	}
}

// Text is put into American spelling before it is matched, so a British word in a pattern would never be found.
func TestEveryPatternIsInAmericanSpelling(t *testing.T) {
	files, _ := filepath.Glob("../*/*.txt")
	checked := 0
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range rulefile.Entries(string(text), " ") {
			if m := entryLine.FindStringSubmatch(entry); m != nil {
				said := words.NewSet(words.Words(m[8])...)
				for word := range said {
					if checked++; !said[dictionary.American(word)] {
						t.Errorf("%s: %s has %q, and not %q", file, m[2], word, dictionary.American(word))
					}
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no pattern was found")
	}
}
