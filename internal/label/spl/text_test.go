package spl_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/labelwire/labelwire/internal/label/spl"
)

func u(text string) string  { return `<content styleCode="underline">` + text + `</content>` }
func b(text string) string  { return `<content styleCode="bold">` + text + `</content>` }
func it(text string) string { return `<content styleCode="italics">` + text + `</content>` }

// p makes a paragraph of each text.
func p(texts ...string) (markup string) {
	for _, text := range texts {
		markup += "<paragraph>" + text + "</paragraph>"
	}
	return markup
}

func list(items ...string) string {
	markup := "<list>"
	for _, item := range items {
		markup += "<item>" + item + "</item>"
	}
	return markup + "</list>"
}

var textCases = []struct{ name, markup, want string }{
	{"power of ten", "3 x 10<sup>9</sup>/L", "3 x 10⁹/L"},
	{"power after indentation", "3 x 10\n   <sup>9</sup>/L", "3 x 10⁹/L"},
	{"negative power", "10<sup>–3</sup> M", "10⁻³ M"},
	{"decimal power", "weight<sup>0.75</sup>", "weight^(0.75)"},
	{"zero for a degree sign", "25<sup>0</sup>C", "25°C"},
	{"o for a degree sign", "20<sup>o</sup> to 25<sup>o</sup> C", "20° to 25° C"},
	{"zero as a power", "10<sup>0</sup> CFU", "10⁰ CFU"},
	{"isotope", "with\n <sup>14</sup>C-testamol", "with ¹⁴C-testamol"},
	{"raised letter", "5 mg<sup>a</sup>daily", "5 mg^a daily"},
	{"ordinal and trademark", "Testamol<sup>TM</sup> on the 4<sup>th</sup> day", "Testamol™ on the 4th day"},
	{"mixed number", "1<sup>1</sup>/<sub>2</sub> tablets", "1¹/₂ tablets"},
	{"subscript", "vitamin B<sub>12</sub> and t<sub>1/2</sub>", "vitamin B12 and t1/2"},
	{"subscript before a number", "log<sub>10</sub>5", "log₁₀5"},
	{"indentation before a subscript", "C\n    <sub>max</sub>\n  rose", "Cmax rose"},
	{"superscript of one space", "once<sup> </sup>daily", "once daily"},
	{"underlined signs", "age " + u("&gt;") + "80, dose " + u("&lt; ") + "5 " + u("+") + " 1", "age ≥80, dose ≤ 5 ± 1"},
	{"run-together style", `age <content styleCode="boldUnderline">&gt;</content>80`, "age ≥80"},
	{"sign in an underlined phrase", u("Patients &gt;65 years"), "Patients >65 years"},
	{"sign in its own element in an underlined phrase", u("Patients " + b("&gt;") + "65 years"), "Patients >65 years"},
	{"Symbol font", "\uf0b310 kg to \uf0a325 kg, 5 \uf06dg", "≥10 kg to ≤25 kg, 5 μg"},
	{"Symbol bullet", "<list><item><caption>\uf0a7</caption>rash</item></list>", "• rash"},
	{"fraction under a break", "Vials = " + u("(level)(weight)") + "<br/>100", "Vials = ((level)(weight)) / (100)"},
	{"fraction in two paragraphs", p("Rate = "+u("weight x 3")+" x 0.85", "60 x level"), "Rate = (weight x 3) / (60 x level) x 0.85"},
	{"fraction after its own line", "Vials =<br/>" + u("total load") + "<br/>0.5 mg per vial", "Vials =\n(total load) / (0.5 mg per vial)"},
	{"fraction with a typed bar", "Rate = dose x 60<br/>________<br/>strength", "Rate = (dose x 60) / (strength)"},
	{
		"fraction in a table",
		`<table><tr><td>Rate =</td><td styleCode="Botrule">dose x 60</td></tr><tr><td/><td>strength</td></tr></table>`,
		"| | |\n|---|---|\n| Rate = | (dose x 60) / (strength) |",
	},
	{"underlined heading above a number", u("Starting Dose") + "<br/>10 mg", "Starting Dose\n10 mg"},
	{"footnote in mid-sentence", p("Take 5 mg<footnote>With food.</footnote> daily."), "Take 5 mg* daily.\n\n* With food."},
	{
		"reference to a later footnote",
		p(`One<footnoteRef IDREF="f"/>.`, `Two<footnote ID="f">Note.</footnote>.`),
		"One*.\n\n* Note.\n\nTwo*.\n\n* Note.",
	},
	{"reference to nothing", `dose<footnoteRef IDREF="gone"/>`, "dose"},
	{"footnote that refers to itself", `a<footnote ID="f">b<footnoteRef IDREF="f"/></footnote>`, "a*\n\n* b*"},
	{"break between words", "Tablets<br/>Capsules", "Tablets\nCapsules"},
	{"markup inside a word", "eac" + b("h") + " dose", "each dose"},
	{"indentation before punctuation", "see (\n  <linkHtml>Warnings</linkHtml>\n  ).", "see (Warnings)."},
	{"indentation before a decimal", b("take") + "\n .5 mg", "take .5 mg"},
	{"text outside paragraphs", "Before." + p("Inside.") + "After.", "Before.\n\nInside.\n\nAfter."},
	{"item captions", "<list><item><caption>a)</caption>one</item><item><caption>-</caption>two</item></list>", "a) one\n• two"},
	{"ordered list", `<list listType="ordered" styleCode="LittleRoman"><item>one</item><item>two</item></list>`, "i. one\nii. two"},
	{"text between numbered items", `<list listType="ordered"><item>Shake.</item>Then:<item>Pour.</item></list>`, "1. Shake.\n\nThen:\n\n2. Pour."},
	{"number typed in an ordered list", `<list listType="ordered"><item>1. Shake.</item></list>`, "1. Shake."},
	{"caption in a paragraph", p("<caption>Storage</caption>Keep dry."), "Storage\n\nKeep dry."},
	{"nested lists", list("a"+list("b"+list("c")), "d"), "• a\n  • b\n    • c\n• d"},
	{"order of mixed blocks", p("First.") + list("second") + p("Third."), "First.\n\n• second\n\nThird."},
	{"no-break space and hyphen", "5\u00a0mg non\u2011oral", "5 mg non-oral"},
	{"soft hyphen for a real one", "10\u00ad20 mg long\u00adterm non\u00ad-oral", "10-20 mg long-term non-oral"},
	{"soft hyphen in a word", "adminis\u00adtration of \u00ad5 mg", "administration of 5 mg"},
	{"zero-width characters", "do\ufeffse\u200b", "dose"},
	{"replacement character", "5 \ufffd g", "5 \ufffd g"},
	{"decomposed accent", "Sjo\u0308gren", "Sj\u00f6gren"},
	{"letter o as a bullet", list("o rash"), "o rash"},
	{"ligature", "high-\ufb02ux", "high-flux"},
	{"micro sign and mu", "5 \u00b5g or 5 \u03bcg", "5 μg or 5 μg"},
	{"dangling and empty links", `see <linkHtml href="#gone">5.1</linkHtml><linkHtml href="#x"/>`, "see 5.1"},
	{"CDATA and comments", "dose <![CDATA[<5]]><!-- hidden --> mg", "dose <5 mg"},
	{"HTML entity", "5&nbsp;&micro;g", "5 μg"},
	{"unknown element", "take<novel>two</novel>tablets", "take two tablets"},
	{"image without a file", `<renderMultiMedia referencedObject="gone"><caption>Figure 1</caption></renderMultiMedia>`, "[Image]\n\nFigure 1"},
	{"image for a word", `Press <renderMultiMedia referencedObject="x"/> twice.`, "Press [Image] twice."},
}

func TestText(t *testing.T) {
	for _, c := range textCases {
		t.Run(c.name, func(t *testing.T) {
			if got := section(t, c.markup).Text; got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestSentences(t *testing.T) {
	for _, want := range [][]string{
		{"Give 2.5 mg daily.", "Stop after 1.5 weeks."},
		{"Avoid inducers, e.g. St. John's wort.", "They lower levels."},
		{"It was tested in the U.S. Army.", "None fell ill."},
		{"It is sold in the U.S.", "The dose is the same."},
		{"Give vitamin K.", "Testamol may then be resumed."},
		{"It kills E. coli and H. Pylori.", "Is it safe?", "Yes."},
		{"Give 5 mg b.i.d. for a week.", "Then stop."},
		{"Give 5 mg. 3 times a day."},
		{"It may harm the liver. [See Warnings (5.1).]", "Test first."},
		{"Test the liver. (5.1, 5.2)", "Test again [see Dosage (2.1). Also Table 2].", "Then stop."},
		{"Levels rose.¹", "They fell.^a", "They said “stop.”", "Most did."},
		{"Levels rose (Fig. 2 vs. Fig. 3.", "Nobody closed the bracket."},
		{"No harm was seen in volunteers.", "Visit www.Example.org for more about it."},
		{"Step 2. Shake the vial.", "Wait."},
	} {
		text := ""
		for _, sentence := range want {
			text += sentence + " "
		}
		if diff := cmp.Diff(want, unitTexts(section(t, p(text)))); diff != "" {
			t.Error(diff)
		}
	}
	got := unitTexts(section(t, p("No harm was seen in volunteers.The dose was then doubled.")))
	if len(got) != 2 {
		t.Errorf("sentences without a space between them: %q", got)
	}
}

func unitTexts(s *spl.Section) (texts []string) {
	for i := range s.Units {
		texts = append(texts, s.UnitText(i))
	}
	return texts
}

type unitCase struct {
	name, markup string
	want         []string
}

func testUnits(t *testing.T, cases []unitCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, outline(section(t, c.markup))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

var proseCases = []unitCase{
	{"lead-in", p("It is new. Do not use in:") + list("gout", "asthma with:"+list("polyps"), "ulcers") + p("Ask first."), []string{
		"sentence [] It is new.", "sentence [] Do not use in:", "item [1] • gout", "item [1] • asthma with:",
		"item [1 3] • polyps", "item [1] • ulcers", "sentence [] Ask first.",
	}},
	{"unrelated sentence before a list", p("Testamol is new.") + list("Shake well."), []string{
		"sentence [] Testamol is new.", "item [] • Shake well.",
	}},
	{"lead-ins that go on from another", p("It is indicated for:", "the relief of:") + list("pain") + p("the control of:") + list("gout"), []string{
		"sentence [] It is indicated for:", "sentence [0] the relief of:", "item [0 1] • pain", "sentence [0] the control of:", "item [0 3] • gout",
	}},
	{"typed bullets", p("Stop use if: ■ a rash appears ■ pain lasts<br/>o fever rises"), []string{
		"sentence [] Stop use if:", "item [0] • a rash appears", "item [0] • pain lasts", "item [0] o fever rises",
	}},
	{"a product sign is no bullet", p("The AUC was 5 ng • h/mL."), []string{"sentence [] The AUC was 5 ng • h/mL."}},
	{"hard-wrapped sentence", p("Do not give more than two tablets in one day to<br/>Asian patients or to anyone who takes another<br/>sedative. Ask first."), []string{
		"sentence [] Do not give more than two tablets in one day to Asian patients or to anyone who takes another\nsedative.", "sentence [] Ask first.",
	}},
	{"separate lines", p("Bottles of 30<br/>Bottles of 90"), []string{"sentence [] Bottles of 30", "sentence [] Bottles of 90"}},
	{"nested headings", p(b("Gout"), it("Adults"), "Give 10 mg.", it("Children"), "Give 5 mg.", b("Asthma"), "Give 1 mg."), []string{
		"heading [] Gout", "heading [0] Adults", "sentence [0 1] Give 10 mg.", "heading [0] Children", "sentence [0 3] Give 5 mg.",
		"heading [] Asthma", "sentence [5] Give 1 mg.",
	}},
	{"a route outlasts headings of its style", p(b("Oral Use"), "Take with food.", b("Adults"), "Give 50 mg.", b("Intravenous Use"), "Give 5 mg."), []string{
		"heading [] Oral Use", "sentence [0] Take with food.", "heading [0] Adults", "sentence [0 2] Give 50 mg.",
		"heading [] Intravenous Use", "sentence [4] Give 5 mg.",
	}},
	{"run-in headings", p(it("Adults")+": Give 10 mg. Repeat once.", "Stop at 20 mg.", "Children: Give 5 mg."), []string{
		"heading [] Adults:", "sentence [0] Give 10 mg.", "sentence [0] Repeat once.", "sentence [0] Stop at 20 mg.",
		"heading [] Children:", "sentence [4] Give 5 mg.",
	}},
	{"a note heads only its paragraph", p(b("Note:")+" Shake first.", "Give 5 mg."), []string{
		"heading [] Note:", "sentence [0] Shake first.", "sentence [] Give 5 mg.",
	}},
	{"a bold warning and a cross-reference head nothing", p(b("Do not crush."), it("[see Warnings]"), "Give 5 mg."), []string{
		"sentence [] Do not crush.", "sentence [] [see Warnings]", "sentence [] Give 5 mg.",
	}},
	{"a bold lead-in ends with its list", p(b("Do not take it if you:")) + list("have gout") + p("Keep it dry."), []string{
		"heading [] Do not take it if you:", "item [0] • have gout", "sentence [] Keep it dry.",
	}},
	{"footnote of a lead-in", p("Give these<footnote>With food.</footnote>:") + list("5 mg"), []string{
		"sentence [1] Give these*:", "footnote [] * With food.", "item [0 1] • 5 mg",
	}},
	{"typed footnote", p("Give 5 mg<sup>a</sup> per m<sup>2</sup>.", "<sup>a</sup>As the base."), []string{
		"sentence [1] Give 5 mg^a per m².", "footnote [] ^a As the base.",
	}},
	{"asterisks as bullets", p("* Shake.", "* Pour."), []string{"sentence [] * Shake.", "sentence [] * Pour."}},
}

func TestProseUnits(t *testing.T) { testUnits(t, proseCases) }
