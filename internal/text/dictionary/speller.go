package dictionary

import (
	_ "embed"
	"iter"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/internal/text/words"
)

const (
	// MinSpelled is the length below which one wrong letter makes another name too easily.
	MinSpelled = 5
	maxSpelled = 40
	longName   = 8
	maxEdits   = 3
)

// Speller corrects typos towards a vocabulary that its caller gives. It never takes a real word or name for a typo,
// however near another it is: "hepatoma" is not "hematoma". All words are in lower case.
type Speller struct {
	// IsName reports whether a word that the dictionary may lack is a real name.
	IsName func(word string) bool
}

// Knows reports whether a word is real, and so is never corrected.
func (s Speller) Knows(word string) bool {
	return IsListed(word) || IsListed(American(word)) || s.IsName(word)
}

// Distance counts the letters that must be added, dropped, changed or swapped to turn one word into another.
func Distance(a, b string) int { return edlib.OSADamerauLevenshteinDistance(a, b) }

// IsTypo reports whether a word is one edit from the word meant, and could not as well mean its opposite.
// The first letter must be right, since that alone parts "apyrexial" from "pyrexial".
func (s Speller) IsTypo(word, meant string) bool {
	return OneEdit(word, meant) && !s.Knows(word) && !nearOpposite(word, meant)
}

// OneEdit reports whether two words start alike and are one edit apart.
func OneEdit(a, b string) bool {
	return a != "" && b != "" && a[0] == b[0] && len(a) <= maxSpelled && max(len(a)-len(b), len(b)-len(a)) <= 1 && Distance(a, b) == 1
}

// Correct returns the word of the vocabulary that a word is a typo of. If there is none, or there are several that
// are not forms of one word, it returns the word as it is.
func (s Speller) Correct(word string, vocabulary iter.Seq[string]) string {
	var meant []string
	for candidate := range vocabulary {
		if s.IsTypo(word, candidate) {
			meant = append(meant, candidate)
		}
	}
	if len(meant) == 0 || slices.ContainsFunc(meant, func(other string) bool { return words.Stem(other) != words.Stem(meant[0]) }) {
		return word
	}
	return slices.Min(meant)
}

// Nearest returns, in their order, the names that a word most likely misspells, and by how many edits. Names are
// spelled by ear, so it allows more than Correct: two edits in a long name or one that sounds the same, and three in
// a name that is both.
func (s Speller) Nearest(word string, names []string) (nearest []string, fewest int) {
	if s.Knows(word) {
		return nil, 0
	}
	for _, name := range names {
		switch edits, ok := Resembles(word, name); {
		case !ok:
		case nearest == nil || edits < fewest:
			nearest, fewest = []string{name}, edits
		case edits == fewest:
			nearest = words.AppendNew(nearest, name)
		}
	}
	return nearest, fewest
}

// Resembles reports whether two names are as near as Nearest asks, and by how many edits. Both may be real.
func Resembles(a, b string) (edits int, ok bool) {
	if min(len(a), len(b)) < MinSpelled || len(a) > maxSpelled || max(len(a)-len(b), len(b)-len(a)) > 2 {
		return 0, false
	}
	if edits = Distance(a, b); edits > maxEdits {
		return edits, false
	}
	allowed := 1
	if min(len(a), len(b)) >= longName {
		allowed++
	}
	if SoundAlike(a, b) {
		allowed++
	}
	return edits, edits <= allowed
}

//go:embed opposites.txt
var oppositeFile string

var opposites = rulefile.Lines(oppositeFile)

func nearOpposite(word, meant string) bool {
	const longPart = 4 // so long a part makes a medical word, whether or not the dictionary has it
	for _, pair := range opposites {
		x, y, _ := strings.Cut(pair, " ")
		for _, rival := range []string{strings.Replace(meant, x, y, 1), strings.Replace(meant, y, x, 1)} {
			if rival != meant && (rival == word || Distance(word, rival) == 1 && (IsListed(rival) || len(x) >= longPart)) {
				return true
			}
		}
	}
	return false
}
