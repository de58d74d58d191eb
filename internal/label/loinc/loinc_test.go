package loinc

import (
	"slices"
	"testing"
)

func TestATitleLeadsToItsCodeAndKinds(t *testing.T) {
	for title, want := range map[string]struct{ name, kind, also string }{
		"5 WARNINGS & PRECAUTIONS":     {"WARNINGS AND PRECAUTIONS", "warnings", "warnings"},
		"Stop use and ask a doctor if": {"STOP USE", "stop_use", "warnings"},
		"Side Effects Section":         {"ADVERSE REACTIONS", "adverse", "adverse"},
		"6.2 Postmarketing Experience": {"POSTMARKETING EXPERIENCE", "postmarketing", "adverse"},
	} {
		if code := OfTitle(title); Name(code) != want.name || Kind(code) != want.kind || !Is(code, want.also) || Is(code, "storage") {
			t.Errorf("%q leads to %s, named %q, of kind %q", title, code, Name(code), Kind(code))
		}
	}
	if code := OfTitle("A word from our founder"); code != "" || Name(code) != "" || Kind(code) != "" || Kind(Unclassified) != "" {
		t.Errorf("an unknown title leads to %q, or to a name or kind", code)
	}
}

func TestTheNamedCodesAreThoseOfTheTable(t *testing.T) {
	for code, want := range map[string]string{
		BoxedWarning: "BOXED WARNING", Indications: "INDICATIONS AND USAGE", Unclassified: "UNCLASSIFIED",
		ProductData: "PRODUCT DATA", OtherSafety: "OTHER SAFETY INFORMATION",
	} {
		if Name(code) != want {
			t.Errorf("%s is %q, want %q", code, Name(code), want)
		}
	}
}

func TestSearchTakesWholeWordsInEitherNumber(t *testing.T) {
	if got := Search("boxed warnings"); !slices.Equal(got, []string{BoxedWarning}) {
		t.Errorf("got %v", got)
	}
	if got := Search("box"); got != nil {
		t.Errorf("part of a word finds %v", got)
	}
}
