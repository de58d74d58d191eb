package words

import (
	"strings"
	"testing"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"What are the Warnings?":      "warn",
		"2.5mg, then 1,000 mg.":       "2.5 mg 1000 mg",
		"days 1,2 and 3":              "day 1 2 3",
		"CYP3A4-inhibitors":           "cyp3a4 inhibitor",
		"Sjögren's high-ﬂux 5 µg 5μg": "sjogren high flux 5 μg 5 μg",
		"10⁹/L":                       "10 l",
	} {
		if got := strings.Join(Terms(text), " "); got != want {
			t.Errorf("Terms(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAnInflammationKeepsItsOwnStem(t *testing.T) {
	if Stem("conjunctivitis") == Stem("conjunction") {
		t.Error("a question on conjunctivitis would be met by \"in conjunction with\"")
	}
}

func TestFold(t *testing.T) {
	for text, want := range map[string]string{"Sjögren": "sjogren", "Sjo\u0308gren": "sjogren", "ﬂux B₁₂": "flux b12", "5 µG": "5 μg", "ASCII's": "ascii's"} {
		if got := Fold(text); got != want {
			t.Errorf("Fold(%q) = %q, want %q", text, got, want)
		}
	}
}
