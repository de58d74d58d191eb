package redline_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/schemas"
)

func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}

func TestStepsOfRealLabels(t *testing.T) {
	gold, err := os.ReadFile(testenv.Shared(t, "gold/changes.jsonl"))
	if err != nil || len(gold) == 0 {
		t.Fatalf("read %d bytes of expected changes: %v", len(gold), err)
	}
	var falseAlarms []string
	for line := range strings.Lines(string(gold)) {
		var want struct {
			SetID                                 string `json:"set_id"`
			From, To                              int
			Categories, Added, Removed, Unchanged []string
		}
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		file := func(version int) string { return testenv.LabelFile(t, fmt.Sprintf("%s_v%d", want.SetID, version)) }
		change := redline.Compare(realLabel(t, file(want.From)), realLabel(t, file(want.To)))
		falseAlarm := change.Category == schemas.CategorySafety && !slices.Contains(want.Categories, change.Category)
		if falseAlarm {
			falseAlarms = append(falseAlarms, change.ID)
		} else if !slices.Contains(want.Categories, change.Category) {
			t.Errorf("%s is %s, want one of %v", change.ID, change.Category, want.Categories)
		}
		var old, new strings.Builder
		for _, s := range change.Sections {
			if s.Category != schemas.CategoryEditorial && slices.Contains(want.Unchanged, s.TopLOINCCode) {
				t.Errorf("%s reports %s, whose wording is the same", change.ID, s.Path)
			}
			for _, e := range s.Edits {
				old.WriteString(lettersAndDigits(e.Old))
				new.WriteString(lettersAndDigits(e.New))
			}
		}
		for shown, phrases := range map[*strings.Builder][]string{&old: want.Removed, &new: want.Added} {
			for _, phrase := range phrases {
				if !strings.Contains(shown.String(), lettersAndDigits(phrase)) {
					t.Errorf("%s does not show %q", change.ID, phrase)
				}
			}
		}
	}
	// One step corrects typos that are real words, which no rule can tell from a change of meaning.
	if t.Logf("false safety alerts: %v", falseAlarms); len(falseAlarms) > 1 {
		t.Errorf("%d false safety alerts, want at most 1", len(falseAlarms))
	}
}
