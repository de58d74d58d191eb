package chunk_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/archive"
	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

// words is a window of so many words.
type words int

func (words) Count(text string) int { return len(strings.Fields(text)) }
func (w words) Limit() int          { return int(w) }

const window = words(254)

func split(t *testing.T, markup string) []chunk.Chunk {
	t.Helper()
	label, err := spl.Parse(samples.Build("", 1, "", samples.Section{Title: "Dosage", XML: markup}))
	if err != nil {
		t.Fatal(err)
	}
	return splitAndCheck(t, label, window)
}

// splitAndCheck checks what must hold for every label: each chunk fits, and no word of any unit is left out.
func splitAndCheck(t *testing.T, label *spl.Label, w words) []chunk.Chunk {
	t.Helper()
	chunks := chunk.Split(label, w)
	holding := map[[2]int]string{}
	for _, c := range chunks {
		if w.Count(c.Text) > w.Limit() || c.ID != chunk.ID(c.Text) {
			t.Fatalf("%s: the chunk %s has %d words: %s", label.SetID, c.ID, w.Count(c.Text), c.Text)
		}
		for _, unit := range c.Units {
			holding[[2]int{c.Section, unit}] += c.Text + "\n"
		}
	}
	for i, s := range label.Sections {
		for j, u := range s.Units {
			held, ok := holding[[2]int{i, j}]
			if ok == (u.Kind == spl.Image || s.Kind == spl.ProductData) {
				t.Fatalf("%s, %s: unit %d, a %s, is in a chunk: %t", label.SetID, s.Path, j, u.Kind, ok)
			}
			for word := range strings.FieldsSeq(spl.TrimMarker(s.UnitText(j))) {
				if ok && !strings.Contains(held, word) {
					t.Fatalf("%s, %s: %q is left out of unit %d", label.SetID, s.Path, word, j)
				}
			}
		}
	}
	return chunks
}

func numbered(format string, from, to int) string {
	var b strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func paragraph(from, to int) string {
	return "<paragraph>" + numbered("Patients in group %d were given one tablet every day. ", from, to) + "</paragraph>"
}

func TestParagraphsThatFitAreNeitherCutNorOverlapped(t *testing.T) {
	got := split(t, paragraph(0, 8)+paragraph(8, 16))
	if len(got) != 2 || window.Count(got[0].Text) != 80 || window.Count(got[1].Text) != 80 {
		t.Errorf("got %+v", got)
	}
}

func TestACutParagraphOverlapsByOneSentence(t *testing.T) {
	got := split(t, paragraph(0, 60))
	if len(got) < 3 {
		t.Fatalf("%d chunks", len(got))
	}
	for i, c := range got[1:] {
		before, lines := strings.Split(got[i].Text, "\n"), strings.Split(c.Text, "\n")
		if lines[0] != before[len(before)-1] || len(lines) != len(c.Units)+1 {
			t.Errorf("%q follows %q", c.Text, got[i].Text)
		}
	}
}

func TestEachChunkRepeatsWhatIntroducesIt(t *testing.T) {
	for start, markup := range map[string]string{
		"Doses\n| Weight | Dose |\n": "<table><caption>Doses</caption><thead><tr><th>Weight</th><th>Dose</th></tr></thead>" +
			numbered("<tr><td>%[1]d kg</td><td>%[1]d mg</td></tr>", 1, 200) + "</table>",
		"Do not use with:\n": "<paragraph>Do not use with:</paragraph><list>" + numbered("<item>any drug of group %d</item>", 1, 200) + "</list>",
	} {
		got := split(t, markup)
		if len(got) < 3 || slices.ContainsFunc(got, func(c chunk.Chunk) bool { return !strings.HasPrefix(c.Text, start) }) {
			t.Errorf("not all of %d chunks start with %q: %+v", len(got), start, got)
		}
	}
}

func TestAUnitLongerThanTheWindowIsInSeveralChunks(t *testing.T) {
	got := split(t, "Reactions were "+numbered("rash%04d, ", 0, 1000)+"and others.")
	if len(got) < 4 || !slices.Equal(got[len(got)-1].Units, []int{0}) {
		t.Errorf("got %+v", got)
	}
}

func TestAnEditLeavesMostChunksAsTheyWere(t *testing.T) {
	before, after := split(t, paragraph(1, 300)), split(t, paragraph(0, 300))
	fresh := slices.DeleteFunc(after, func(c chunk.Chunk) bool {
		return slices.ContainsFunc(before, func(old chunk.Chunk) bool { return old.ID == c.ID })
	})
	if len(fresh) == 0 || len(fresh) > 3 {
		t.Errorf("one more sentence made %d new chunks, beside %d old", len(fresh), len(before))
	}
}

func TestRealLabelsFitEvenANarrowWindow(t *testing.T) {
	for entry := range archive.Walk(testenv.Shared(t, "spl/labels")) {
		for file := range entry.Files() {
			label, err := spl.Render(file.Data)
			if err != nil {
				t.Fatal(file.Name, err)
			}
			splitAndCheck(t, label, 64)
		}
	}
}
