package phrase

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

// BenchmarkFilters sets what search adds to an ingest beside the cost of parsing the same labels.
func BenchmarkFilters(b *testing.B) {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(b, "spl/labels"), "*.xml"))
	if err != nil || len(paths) == 0 {
		b.Fatalf("no labels: %v", err)
	}
	documents, texts := make([][]byte, len(paths)), make([][]string, len(paths))
	for i, path := range paths {
		if documents[i], err = os.ReadFile(path); err != nil {
			b.Fatal(err)
		}
		document, err := spl.Read(documents[i])
		if err != nil {
			b.Fatal(err)
		}
		if document.Label == nil {
			continue
		}
		for _, section := range document.Label.Sections {
			texts[i] = append(texts[i], section.Title, section.Text)
		}
	}
	b.Run("parse", func(b *testing.B) {
		for b.Loop() {
			for _, document := range documents {
				_, _ = spl.Read(document)
			}
		}
	})
	b.Run("filters", func(b *testing.B) {
		for b.Loop() {
			for _, label := range texts {
				Filters(label, 7600)
			}
		}
	})
}
