package cue

import "testing"

func TestAHurriedQuestionIsWrittenOut(t *testing.T) {
	for question, want := range map[string]string{
		"Shud I take 2-3?":            "should i take 2 to 3 ?",
		"He’s overdosd, not breeding": "hes overdosed not breeding",
		"an overdoze, sweeling":       "an overdose swelling",
		"Phase I, off-label IM use":   "phase 1 offlabel injected use",
	} {
		if got := Expand(Normalize(question)); got != want {
			t.Errorf("%q is read as %q, want %q", question, got, want)
		}
	}
}

func TestPatternsMatchWholeWords(t *testing.T) {
	if !Has("study", "in the trial arm") || Has("study", "industrial harm") {
		t.Error("a pattern must match whole words, and only those")
	}
}
