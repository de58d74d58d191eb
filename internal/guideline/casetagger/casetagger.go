// Package casetagger reads a clinician's message with a trained encoder and linear heads. It says which words are
// clinical, what each stands for and how it bears on the patient, and whether the message tells of an emergency.
// tools/train/cases trains it, and defines its labels.
package casetagger

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// The labels that are no name in the vocabulary. A value's label is Value and its test, and a quality's is Quality and its name.
const (
	Age        = "age"
	Person     = "person"
	Other      = "other"
	Background = "background"
	Suspect    = "suspect"
	Vital      = "vital"
	Lab        = "lab"
	Value      = "value:"
	Quality    = "+"
)

// Encoder gives the token vectors of the trained model, and the position of each word's first token.
type Encoder interface {
	Encode(ctx context.Context, words []string) (vectors [][]float32, first []int, err error)
	ID() string
}

// Reading holds probabilities. The zero value has no opinion.
type Reading struct {
	Words []Word
	// Emergency and Lookup are what the message may be, if it is no ordinary case.
	Emergency, Lookup float64
}

// Word is a word, number or mark: bytes Start to End.
type Word struct {
	Start, End int
	// Labels and Sites hold "" for none.
	Labels, Sites Odds
	Status        [clinical.Statuses]float64
	// Danger is the probability that it shows an emergency.
	Danger float64
}

// Odds gives the probability of each name, and leaves out those that are next to none.
type Odds map[string]float64

// Best returns the likeliest name.
func (o Odds) Best() (name string, p float64) {
	for other, q := range o {
		if q > p || q == p && other < name {
			name, p = other, q
		}
	}
	return name, p
}

// Sum adds up the names that pass a test.
func (o Odds) Sum(fits func(name string) bool) (sum float64) {
	for name, p := range o {
		if fits(name) {
			sum += p
		}
	}
	return sum
}

// Within returns the words that overlap bytes start to end.
func (r Reading) Within(start, end int) []Word {
	from, _ := slices.BinarySearchFunc(r.Words, start+1, func(w Word, at int) int { return w.End - at })
	to, _ := slices.BinarySearchFunc(r.Words, end, func(w Word, at int) int { return w.Start - at })
	return r.Words[from:max(from, to)]
}

// Mean returns one word that has the mean probabilities of those in bytes start to end, and whether there are any.
func (r Reading) Mean(start, end int) (Word, bool) {
	words := r.Within(start, end)
	mean, share := Word{Start: start, End: end, Labels: Odds{}, Sites: Odds{}}, 1/float64(len(words))
	for _, w := range words {
		for name, p := range w.Labels {
			mean.Labels[name] += share * p
		}
		for name, p := range w.Sites {
			mean.Sites[name] += share * p
		}
		for s, p := range w.Status {
			mean.Status[s] += share * p
		}
		mean.Danger += share * w.Danger
	}
	return mean, len(words) > 0
}

var wordPattern = regexp.MustCompile(`[0-9]+(?:\.[0-9]+)?|\pL+|\S|\n`)

// A long message is read in parts of about the length of those that were learned from, since one alarming sentence
// would be lost in the mean of many. A part ends with the first sentence that passes usualWords.
const usualWords, mostWords = 70, 120

// Read runs the network over a message.
func Read(ctx context.Context, encoder Encoder, message string) (Reading, error) {
	var reading Reading
	var words []string
	places, hasLower, parts := wordPattern.FindAllStringIndex(message, -1), message != strings.ToUpper(message), 0
	for i, at := range places {
		word := message[at[0]:at[1]]
		words = append(words, shown(word, hasLower))
		if i+1 < len(places) && len(words) < mostWords && (len(words) < usualWords || word != "." && word != "\n") {
			continue
		}
		vectors, first, err := encoder.Encode(ctx, words)
		if err != nil {
			return Reading{}, fmt.Errorf("read the message: %w", err)
		}
		for j, place := range places[i+1-len(words) : i+1] {
			if first[j] >= 0 {
				w := trained().word(vectors[first[j]])
				w.Start, w.End = place[0], place[1]
				reading.Words = append(reading.Words, w)
			}
		}
		emergency, lookup := trained().kind(vectors)
		if parts++; parts == 1 || lookup < reading.Lookup {
			reading.Lookup = lookup
		}
		reading.Emergency, words = max(reading.Emergency, emergency), nil
	}
	return reading, nil
}

// shown spells out line breaks and capitals, which the encoder does not see.
func shown(word string, hasLower bool) string {
	switch {
	case word == "\n":
		return "¶"
	case hasLower && word != strings.ToLower(word) && word == strings.ToUpper(word):
		return "^" + word
	}
	return word
}
