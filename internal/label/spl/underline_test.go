package spl_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

func lowered(text string) string { return "<sub>" + text + "</sub>" }
func raised(text string) string  { return "<sup>" + text + "</sup>" }
func italic(text string) string  { return `<content styleCode="italics">` + text + `</content>` }

func TestAFractionWithASplitUnderline(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "cases/fraction-with-split-underline/label.xml"))
	testenv.Must(t, err)
	if got, want := parse(t, data).Sections[1].Text, "Rate = (dose (mg/m²) x 60) / (strength)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Each case holds what the first release printed, because stored quotes are byte ranges of that.
func TestUnderlinesByEachRenderer(t *testing.T) {
	for _, c := range []struct{ name, markup, want, first string }{
		{"around a subscript", "F = " + u("C") + lowered(u("peak")) + u(" + 20") + "<br/>80", "F = (Cpeak + 20) / (80)", "F = Cpeak ± 20\n80"},
		{"with no equation", u("C") + lowered("peak") + u(" + 20") + "<br/>80", "(Cpeak + 20) / (80)", "Cpeak ± 20\n80"},
		{"with no denominator", u("C") + lowered("peak") + u(" + 20") + " is the sum.", "Cpeak + 20 is the sum.", "Cpeak ± 20 is the sum."},
		{"a last exponent", "BMI = " + u("height") + raised("2") + "<br/>weight", "BMI = (height²) / (weight)", "BMI = height²\nweight"},
		{"a first isotope", "F = " + raised(u("14")) + u("C dose") + "<br/>weight", "F = (¹⁴C dose) / (weight)", "F = ¹⁴C dose\nweight"},
		{"a typed exponent", "F = " + u("mg/m") + "²" + u(" x 3") + "<br/>level", "F = (mg/m² x 3) / (level)", "F = mg/m² x 3\nlevel"},
		{"a charge", "F = " + u("Na") + raised(u("+")) + u(" x 3") + "<br/>level", "F = (Na⁺ x 3) / (level)", "F = Na± x 3\nlevel"},
		{"word by word", "F = " + u("a") + " " + u("+") + " " + u("b") + "<br/>c", "F = (a + b) / (c)", "F = a ± b\nc"},
		{"only numbers", "F = " + u("5 + 20") + "<br/>80", "F = (5 + 20) / (80)", "F = 5 ± 20\n80"},
		{"a bare symbol", "F = " + u("(140") + " – " + u("age) x kg") + "<br/>72", "F = ((140 – age) x kg) / (72)", "F = (140 – (age) x kg) / (72)"},
		{"a bare variable", "F = " + u("2 x ") + italic("W") + u(" + 20") + "<br/>80", "F = (2 x W + 20) / (80)", "F = 2 x W ± 20\n80"},
		{"a bare last word", "F = " + u("2 x ") + italic("W") + "<br/>80", "F = (2 x W) / (80)", "F = 2 x W\n80"},
		{"a bare first word", "F = " + b("W") + u(" x 2") + "<br/>level", "F = (W x 2) / (level)", "F = W x 2\nlevel"},
		{"a footnote", "F = " + u("kg") + "<footnote>Ideal.</footnote>" + u(" x 2") + "<br/>level", "F = (kg* x 2) / (level)\n\n* Ideal.", "F = kg* x 2\nlevel\n\n* Ideal."},
		{"a sign after it", "F = " + u("kg x 2") + " x 5 " + u("+") + " 1<br/>level", "F = (kg x 2) / (level) x 5 ± 1", ""},
		{"a sign before it", "If " + u("&gt;") + "65, F = " + u("kg x 2") + "<br/>level", "If ≥65, F = (kg x 2) / (level)", ""},
		{"a heading before it", u("Men") + ": F = " + u("kg x 2") + "<br/>level", "Men: F = (kg x 2) / (level)", ""},
		{"a mark in the denominator", "F = " + u("kg x 2") + "<br/>level" + raised(u("a")), "F = (kg x 2) / (level^a)", ""},

		{"a bound after a heading", u("Age") + " " + u("&gt;65") + "<br/>10", "Age ≥65\n10", ""},
		{"a spread after a heading", u("Cmax") + " 5 " + u("+ 2") + "<br/>80", "Cmax 5 ± 2\n80", ""},
		{"a spread in an equation", "Mean = 5 " + u("+ 2") + raised("a") + "<br/>80", "Mean = 5 ± 2^a\n80", ""},
		{"a sign between underlined words", u("Mean") + " " + u("+") + " " + u("SD") + "<br/>80", "Mean ± SD\n80", ""},
		{"a heading above a count", u("Drug + Placebo") + "<br/>80", "Drug + Placebo\n80", ""},
		{"a heading with a subscript", u("Vitamin B") + lowered("12") + u(" Levels") + "<br/>Check yearly", "Vitamin B12 Levels\nCheck yearly", ""},
	} {
		if got := section(t, c.markup).Text; got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if c.first == "" {
			c.first = c.want
		}
		label, err := spl.ParseBy(withMarkup(c.markup), "spl-1")
		testenv.Must(t, err)
		if got := label.Sections[1].Text; got != c.first || label.Renderer != "spl-1" {
			t.Errorf("%s: %s gives %q, want %q", c.name, label.Renderer, got, c.first)
		}
	}
	if _, err := spl.ParseBy(withMarkup("a"), "spl-99"); err == nil || !strings.Contains(err.Error(), "spl-99") {
		t.Errorf("an unknown renderer gives %v", err)
	}
}

func TestASplitUnderlineReadsAsAWholeOne(t *testing.T) {
	numerators := [][]string{
		{"C", lowered("peak"), " ", "+", " ", "20"},
		{"dose ", "(", "mg/m", raised("2"), ")", " x ", "60"},
		{"(140", " - ", "age)", " ", "×", " ", "weight", raised("0.75")},
		{"20", " + ", "Na", raised("+"), " + ", "K", lowered("e")},
		{"AUC", lowered("0-24"), " x (GFR", " + 25)"},
	}
	frames := []func(top string) string{
		func(top string) string { return "F = " + top + "<br/>80" },
		func(top string) string { return p(b("F = "+top)+" x 0.85", "72 x level") },
		func(top string) string { return "<list><item>F =<br/>" + top + "<br/>level</item></list>" },
		func(top string) string { return table(tr("F =", top), tr("", "level")) },
		func(top string) string { return table(tr("Adults", "F = "+top+"<br/>80"), tr("Children", "None")) },
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		pieces, frame := numerators[random.IntN(len(numerators))], frames[random.IntN(len(frames))]
		var split strings.Builder
		for _, piece := range pieces {
			ways := []string{u(piece), b(u(piece)), u(italic(piece)), `<content styleCode="bold Underline">` + piece + "</content>"}
			if piece[0] == '<' {
				ways = append(ways, piece, piece[:5]+u(piece[5:len(piece)-6])+piece[len(piece)-6:])
			}
			split.WriteString(ways[random.IntN(len(ways))])
		}
		got, want := section(t, frame(split.String())).Text, section(t, frame(u(strings.Join(pieces, "")))).Text
		if got != want || !strings.Contains(want, ") / (") {
			t.Fatalf("%s\ngives %q, want %q", frame(split.String()), got, want)
		}
	}
}
