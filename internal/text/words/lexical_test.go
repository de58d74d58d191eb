package words

import (
	"math"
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

func TestBM25PrefersRareTermsAndShortDocuments(t *testing.T) {
	index := NewBM25([][]string{Terms("tablet tablet dose"), Terms("tablet rash and many more words besides"), Terms("tablet rash"), Terms("storage")})
	hits := index.Search(NewQuery("tablets and rashes"), 10)
	if len(hits) != 3 || hits[0].Doc != 2 || hits[1].Doc != 1 {
		t.Errorf("got %v, want documents 2, 1, 0", hits)
	}
}

func TestFuseCountsRanksFromOne(t *testing.T) {
	hits := Fuse(2, []Hit{{Doc: 7}, {Doc: 3}}, []Hit{{Doc: 5}, {Doc: 3}})
	if len(hits) != 2 || hits[0].Doc != 3 || math.Abs(hits[0].Score-2.0/62) > 1e-12 || hits[1].Doc != 5 {
		t.Errorf("got %v, want 3 with 2/62, then 5", hits)
	}
}

func TestAnInflammationKeepsItsOwnStem(t *testing.T) {
	if Stem("conjunctivitis") == Stem("conjunction") {
		t.Error("a question on conjunctivitis would be met by \"in conjunction with\"")
	}
}
