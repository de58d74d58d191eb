package gate

import (
	"os"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/text/rulefile"
)

// Example is a question with the verdict that it should get. It is exported for the tests that go through the planner.
type Example struct{ Question, Want string }

// ReadExamples reads a file in which each question stands under its [verdict].
func ReadExamples(t *testing.T, name string) (examples []Example) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var want string
	for _, line := range rulefile.Lines(string(text)) {
		if line[0] == '[' {
			want = strings.Trim(line, "[]")
		} else {
			examples = append(examples, Example{line, want})
		}
	}
	return examples
}
