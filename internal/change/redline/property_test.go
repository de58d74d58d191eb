package redline_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

func TestWordsSpellBothTexts(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`([ab1.,|]{0,3} ){0,300}`))
	rapid.Check(t, func(t *rapid.T) {
		old, new := text.Draw(t, "old"), text.Draw(t, "new")
		var gotOld, gotNew string
		for _, span := range redline.Words(old, new) {
			if span.Op != redline.Inserted {
				gotOld += span.Text
			}
			if span.Op != redline.Deleted {
				gotNew += span.Text
			}
		}
		if gotOld != old || gotNew != new {
			t.Fatalf("the spans spell %q and %q", gotOld, gotNew)
		}
	})
	if got := redline.Marked(redline.Words("Give 2.5 mg.", "Give 7.5 mg.")); got != "Give [-2.5-]{+7.5+} mg." {
		t.Error(got)
	}
}

// Whatever no edit names must be the same on both sides, and each edit must point at its own words.
func TestEditsAccountForEveryUnit(t *testing.T) {
	line := rapid.SampledFrom([]string{
		"Give 5 mg.", "Give 6 mg.", "Give 5 mg; then stop.", "Then stop.", "Adults:", "Children:", "Do not give 5 mg.", "See WARNINGS.", "* * *",
	})
	leaf := rapid.Custom(func(t *rapid.T) section {
		return section{
			Code:  rapid.SampledFrom([]string{"", samples.Warnings, samples.BoxedWarning, samples.Dosage}).Draw(t, "code"),
			Title: rapid.SampledFrom([]string{"", "Adults", "WARNINGS", "5.1 Falls"}).Draw(t, "title"),
			Text:  strings.Join(rapid.SliceOfN(line, 0, 6).Draw(t, "lines"), "\n"),
		}
	})
	tree := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) section {
		return under(leaf.Draw(t, "parent"), rapid.SliceOfN(leaf, 0, 2).Draw(t, "children")...)[0]
	}), 1, 4)
	rapid.Check(t, func(rt *rapid.T) {
		old := parse(t, samples.Spec{Version: 1, Sections: tree.Draw(rt, "old")}.XML())
		new := parse(t, samples.Spec{Version: 2, Sections: tree.Draw(rt, "new")}.XML())
		change := redline.Compare(old, new)
		was := untouched(rt, old, change, func(e schemas.Edit) (string, []schemas.UnitRef) { return e.Old, e.OldUnits })
		is := untouched(rt, new, change, func(e schemas.Edit) (string, []schemas.UnitRef) { return e.New, e.NewUnits })
		if !slices.Equal(was, is) {
			rt.Fatalf("unreported: %q against %q in %s", was, is, describe(change))
		}
	})
}

func untouched(t *rapid.T, label *spl.Label, change schemas.Change, side func(schemas.Edit) (string, []schemas.UnitRef)) (rest []string) {
	texts := map[schemas.UnitRef]string{}
	for _, s := range label.Sections {
		if s.Title != "" {
			texts[schemas.UnitRef{SectionID: s.ID, Unit: schemas.TitleUnit}] = s.Title
		}
		for i := range s.Units {
			texts[schemas.UnitRef{SectionID: s.ID, Unit: i}] = s.UnitText(i)
		}
	}
	named := map[schemas.UnitRef]bool{}
	for _, s := range change.Sections {
		for _, e := range s.Edits {
			text, refs := side(e)
			var lines []string
			for _, ref := range refs {
				lines, named[ref] = append(lines, texts[ref]), true
			}
			if strings.Join(lines, "\n") != text {
				t.Fatalf("the edit says %q and points at %q", text, lines)
			}
		}
	}
	for ref, text := range texts {
		if !named[ref] {
			rest = append(rest, text)
		}
	}
	slices.Sort(rest)
	return rest
}

// hardCases are pairs of labels of n units on which a plain diff takes quadratic time.
func hardCases(n int) map[string][2][]section {
	lines := func(format string, number func(int) int) (all []string) {
		for i := range n {
			all = append(all, fmt.Sprintf(format, i, number(i)))
		}
		return all
	}
	same, next := func(i int) int { return i }, func(i int) int { return i + 1 }
	rows, prose := lines("Event %d|%d|0", same), lines("Falls came on day %d in %d patients.", same)
	reversed := slices.Clone(prose)
	slices.Reverse(reversed)
	text := func(lines []string) []section { return []section{warning(strings.Join(lines, "\n"))} }
	sections := func(lines []string) (all []section) {
		for _, line := range lines[:n/4] {
			all = append(all, section{Title: "Falls", Text: line})
		}
		return under(warning(""), all...)
	}
	return map[string][2][]section{
		"every row changed": {markup(table(rows...)), markup(table(lines("Event %d|%d|0", next)...))},
		"rewritten":         {text(prose), text(lines("Rash was seen by week %d on %d arms.", next))},
		"reversed":          {text(prose), text(reversed)},
		"like sections":     {sections(prose), sections(reversed)},
		"one sentence":      {text([]string{strings.Join(rows, " ")}), text([]string{strings.Join(lines("Event %d|%d|0", next), " ")})},
	}
}

func BenchmarkHardCases(b *testing.B) {
	for _, n := range []int{2000, 20000} {
		for name, sides := range hardCases(n) {
			old, new := parse(b, samples.Spec{Sections: sides[0]}.XML()), parse(b, samples.Spec{Sections: sides[1]}.XML())
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					describe(redline.Compare(old, new))
				}
			})
		}
	}
}

// Time is that of the processor, and the best of two runs, so that a busy machine does not fail the test.
func TestTenTimesTheInputCostsAboutTenTimesAsMuch(t *testing.T) {
	if testing.Short() {
		t.Skip("compares labels of 10,000 units")
	}
	spent := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			t.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano())
	}
	cost := func(sides [2][]section) (least time.Duration, size int) {
		old, new := parse(t, samples.Spec{Sections: sides[0]}.XML()), parse(t, samples.Spec{Sections: sides[1]}.XML())
		least = time.Hour
		for range 2 {
			runtime.GC()
			start := spent()
			change := redline.Compare(old, new)
			describe(change)
			least = min(least, spent()-start)
			data, _ := json.Marshal(change)
			size = len(data)
		}
		return least, size
	}
	large := hardCases(10_000)
	for name, sides := range hardCases(1000) {
		little, littleSize := cost(sides)
		much, muchSize := cost(large[name])
		t.Logf("%s: %v, then %v", name, little, much)
		// Quadratic work would be a hundred times as much.
		if much > 25*little || muchSize > 15*littleSize {
			t.Errorf("%s: %v and %d bytes became %v and %d bytes", name, little, littleSize, much, muchSize)
		}
	}
}

func TestRowsOfALargeTableArePairedByName(t *testing.T) {
	sides := hardCases(1000)["every row changed"]
	edits := compare(t, sides[0], sides[1]).Sections[0].Edits
	for i, e := range edits {
		if name := fmt.Sprintf("| Event %d |", i); !strings.HasPrefix(e.Old, name) || !strings.HasPrefix(e.New, name) {
			t.Fatalf("edit %d pairs %q with %q", i, e.Old, e.New)
		}
	}
	if len(edits) != 1000 {
		t.Errorf("%d edits, want 1000", len(edits))
	}
}
