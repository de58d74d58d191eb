package redline

import (
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Op says on which side a span of text stands.
type Op string

// Values of Span.Op.
const (
	Same     Op = "same"
	Deleted  Op = "deleted"
	Inserted Op = "inserted"
)

// Span is a stretch of a word-level redline.
type Span struct {
	Op   Op
	Text string
}

// A number stays whole, so that 2.5 to 7.5 does not read as 2 to 7.
var displayWord = regexp.MustCompile(`(?s)(?:\pN+[.,])*[\pL\pN\pM]+|\s+|.`)

// Words returns the word-level redline of two texts. Without its inserted spans it spells old exactly, and without its
// deleted spans, new.
func Words(old, new string) []Span {
	a, b := displayWord.FindAllString(old, -1), displayWord.FindAllString(new, -1)
	var spans []Span
	add := func(op Op, words []string) {
		if len(words) > 0 {
			spans = append(spans, Span{op, strings.Join(words, "")})
		}
	}
	at := 0
	for _, d := range coalesce(differences(a, b), a) {
		add(Same, a[at:d.Start])
		add(Deleted, a[d.Start:d.End])
		add(Inserted, b[d.ReplStart:d.ReplEnd])
		at = d.End
	}
	add(Same, a[at:])
	return spans
}

// coalesce joins differences that only a space or a tiny word keeps apart, since a phrase reads better than confetti.
func coalesce(diffs []lcs.Diff, a []string) []lcs.Diff {
	var joined []lcs.Diff
	for _, d := range diffs {
		if n := len(joined); n > 0 {
			last := &joined[n-1]
			between := strings.TrimSpace(strings.Join(a[last.End:d.Start], ""))
			if between == "" || len(between) <= 3 && !strings.ContainsAny(between, "|0123456789") && isPhrase(*last) && isPhrase(d) {
				last.End, last.ReplEnd = d.End, d.ReplEnd
				continue
			}
		}
		joined = append(joined, d)
	}
	return joined
}

func isPhrase(d lcs.Diff) bool { return d.End-d.Start+d.ReplEnd-d.ReplStart > 4 }

// differences returns the stretches of a and b that lie outside their common subsequence.
func differences(a, b []string) []lcs.Diff {
	var diffs []lcs.Diff
	i, j := 0, 0
	for _, p := range append(inOrder(a, b), pair{len(a), len(b)}) {
		if p.a > i || p.b > j {
			diffs = append(diffs, lcs.Diff{Start: i, End: p.a, ReplStart: j, ReplEnd: p.b})
		}
		i, j = p.a+1, p.b+1
	}
	return diffs
}

// pair holds an index into each of two lists.
type pair struct{ a, b int }

// inOrder returns a common subsequence. The library bounds its search, which keeps it linear but makes it give up on
// many differences; so it is shown only what both sides hold.
func inOrder(a, b []string) []pair {
	sharedA, placeA := shared(a, b)
	sharedB, placeB := shared(b, a)
	var pairs []pair
	i, j := 0, 0
	for _, d := range append(lcs.DiffLines(sharedA, sharedB), lcs.Diff{Start: len(sharedA)}) {
		for ; i < d.Start; i, j = i+1, j+1 {
			pairs = append(pairs, pair{placeA[i], placeB[j]})
		}
		i, j = d.End, d.ReplEnd
	}
	return pairs
}

func shared(these, others []string) (kept []string, places []int) {
	held := make(map[string]bool, len(others))
	for _, s := range others {
		held[s] = true
	}
	for i, s := range these {
		if held[s] {
			kept, places = append(kept, s), append(places, i)
		}
	}
	return kept, places
}

// Marked writes a redline as plain text, with [-deleted-] and {+inserted+} words.
func Marked(spans []Span) string {
	var b strings.Builder
	for _, s := range spans {
		b.WriteString(s.Marked())
	}
	return b.String()
}

// Marked writes the span as plain text.
func (s Span) Marked() string {
	switch s.Op {
	case Deleted:
		return "[-" + s.Text + "-]"
	case Inserted:
		return "{+" + s.Text + "+}"
	}
	return s.Text
}
