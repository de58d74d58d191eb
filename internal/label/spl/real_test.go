package spl_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/antchfx/xmlquery"

	"github.com/labelwire/labelwire/internal/label/archive"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

func eachReal(tb testing.TB, path string, visit func(archive.File)) {
	for entry := range archive.Walk(testenv.Shared(tb, path)) {
		for file := range entry.Files() {
			if file.Err != nil {
				tb.Fatal(file.Name, file.Err)
			}
			visit(file)
		}
	}
}

// With LABELWIRE_TEST_RELEASE set, this also reads the 2,517 labels of the bulk release.
func TestRealLabelsMatchTheManifest(t *testing.T) {
	manifest, err := os.ReadFile(testenv.Shared(t, "spl/manifest.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	listed := map[string]bool{}
	for line := range strings.Lines(strings.ToLower(string(manifest))) {
		listed[strings.Join(strings.Split(line, "\t")[1:6], " ")] = true
	}
	count := 0
	check := func(file archive.File) {
		l, err := spl.Render(file.Data)
		if err != nil {
			t.Fatal(file.Name, err)
		}
		checkLabel(t, l)
		key := strings.Join([]string{l.SetID, strconv.Itoa(l.Version), l.DocumentID, strings.ReplaceAll(l.EffectiveDate, "-", ""), l.DocumentType}, " ")
		if count++; !listed[key] || l.DrugName == "" || l.Labeler == "" {
			t.Errorf("%s is read as %s, %q by %q", filepath.Base(file.Name), key, l.DrugName, l.Labeler)
		}
	}
	eachReal(t, "spl/labels", check)
	if os.Getenv("LABELWIRE_TEST_RELEASE") != "" {
		eachReal(t, "spl/release.zip", check)
	}
	if count < 200 {
		t.Errorf("read only %d labels", count)
	}
}

func TestRealClassIndexes(t *testing.T) {
	count := 0
	eachReal(t, "spl/class-indexing.zip", func(file archive.File) {
		doc, err := spl.Read(file.Data)
		if count++; err != nil || doc.ClassIndex == nil || doc.ClassIndex.MoietyUNII == "" || doc.ClassIndex.Classes[0].Type == "" {
			t.Errorf("%s: %+v, %v", file.Name, doc.ClassIndex, err)
		}
	})
	if count < 1300 {
		t.Errorf("read only %d files", count)
	}
}

func TestRealMarkupKeepsItsMeaning(t *testing.T) {
	for _, c := range []struct{ file, pattern string }{
		{"08f0ea03*_v29", `10⁹/L`},
		{"71c39b37*_v6", `10⁹/L`},
		{"536b5e0d*", `\(≥1 g`},
		{"874c8c30*", `25°C`},
		{"cc768d3e*", `= \(.+\) / \(72 `},
	} {
		pattern := regexp.MustCompile(c.pattern)
		if !slices.ContainsFunc(parseReal(t, c.file).Sections, func(s spl.Section) bool { return pattern.MatchString(s.Text) }) {
			t.Errorf("%s lacks %s", c.file, c.pattern)
		}
	}
}

// BenchmarkRead compares a full read with the XML parse that it starts with.
func BenchmarkRead(b *testing.B) {
	var files [][]byte
	size := 0
	eachReal(b, "spl/labels", func(f archive.File) { files, size = append(files, f.Data), size+len(f.Data) })
	for _, c := range []struct {
		name string
		read func([]byte) error
	}{
		{"xmlquery", func(data []byte) error { _, err := xmlquery.Parse(bytes.NewReader(data)); return err }},
		{"spl", func(data []byte) error { _, err := spl.Read(data); return err }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				for _, data := range files {
					if err := c.read(data); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
