package spl_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

// nested puts text inside as many of a wrapper as the limit on depth allows.
func nested(open, text, end string) string {
	levels := (spl.MaxDepth - 20) / strings.Count(end, "</")
	return strings.Repeat(open, levels) + text + strings.Repeat(end, levels)
}

func TestTheLimitOnDepth(t *testing.T) {
	const above = 6 // the text element's own depth
	wrapped := func(levels int) string {
		return strings.Repeat("<content>", levels) + "deep" + strings.Repeat("</content>", levels)
	}
	if got := section(t, wrapped(spl.MaxDepth-above)).Text; got != "deep" {
		t.Errorf("at the greatest depth: %q", got)
	}
	if _, err := spl.Parse(withMarkup(wrapped(spl.MaxDepth - above + 1))); !errors.Is(err, spl.ErrTooDeep) {
		t.Errorf("one level more gives %v", err)
	}
}

// Copying the text once for each level would take gigabytes.
func TestDepthCostsLittle(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(32 << 20))
	const words = "Some words that stand at each level of the nest. "
	text := strings.Repeat(words, 1000) + "Innermost."
	inProduct := func(markup string) []byte {
		return replace(samples.Spec{}.XML(), "<consumedIn>", markup+"<consumedIn>")
	}
	for name, data := range map[string][]byte{
		"styles":     withMarkup(nested(`<content styleCode="underline">`+words, text, "</content>")),
		"paragraphs": withMarkup(nested("<paragraph>"+words, text, "</paragraph>")),
		"scripts":    withMarkup(nested("<sup>"+words+"<sub>", text, "</sub></sup>")),
		"captions":   withMarkup(nested("<caption>"+words, text, "</caption>")),
		"footnotes":  withMarkup(nested("<footnote>"+words, text, "</footnote>")),
		"lists":      withMarkup(nested("<list><item>Such as:", text, "</item></list>")),
		"tables":     withMarkup(nested("<table><tbody><tr><td>"+words+"</td><td>", text, "</td></tr></tbody></table>")),
		"mixed":      withMarkup(nested("<table><tr><td><list><item>"+words+"<sup>", text, "</sup></item></list></td></tr></table>")),
		"values":     inProduct(nested("<characteristic><value>"+words, text, "</value></characteristic>")),
		"sections":   withSections(nested("<section><title>"+words+"</title><component>", "<section><text>"+text+"</text></section>", "</component></section>")),
	} {
		var label *spl.Label
		var err error
		used := allocated(func() { label, err = spl.Parse(data) })
		testenv.Must(t, err)
		checkLabel(t, label)
		stored, err := json.Marshal(label)
		testenv.Must(t, err)
		t.Logf("%s: %d kB take %d MB and give %d kB", name, len(data)>>10, used>>20, len(stored)>>10)
		if used > 200<<20 || len(stored) > 40*len(data) || !strings.Contains(string(stored), "Innermost.") {
			t.Errorf("%s: %d kB take %d MB and give %d kB, or lose their text", name, len(data)>>10, used>>20, len(stored)>>10)
		}
	}
}

func TestWhatLiesDeepKeepsItsMeaning(t *testing.T) {
	inner := p("Above 10"+raised("9")+"/L.") + table("<tr><th>Age</th><th>Dose</th></tr>", tr("Adults", "5 mg"))
	want := section(t, inner).Text
	for open, end := range map[string]string{"<content>": "</content>", "<table><tr><td>": "</td></tr></table>"} {
		if got := section(t, nested(open, inner, end)).Text; got != want {
			t.Errorf("in %s: got %q, want %q", open, got, want)
		}
	}
}

func TestADeepSectionsPathHasItsFirstAndLastTitles(t *testing.T) {
	const levels = 1000
	var markup strings.Builder
	for i := range levels {
		fmt.Fprintf(&markup, "<section><title>Level %d</title><component>", i)
	}
	sections := parse(t, withSections(markup.String()+strings.Repeat("</component></section>", levels))).Sections[1:]
	for i := 1; i < levels; i++ {
		s := sections[i]
		if len(s.Path) > 2300 || !strings.HasPrefix(s.Path, "Level 0 > Level 1") || strings.Count(s.Path, "…") > 1 ||
			!strings.HasSuffix(s.Path, fmt.Sprintf("Level %d > Level %d", i-1, i)) || s.ParentID != sections[i-1].ID {
			t.Fatalf("section %d has the path %q", i, s.Path)
		}
	}
}
