// Package tagger reads a question with a small network over the embedder's token vectors. It says what kind of question
// it is, which words name the drug asked about, and where each name ends. tools/train/tagger trains it.
package tagger

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kinds of question, which index Reading.Kinds.
const (
	Label     = iota // asks what a drug's labeling states
	Advice           // asks for a judgement on someone's situation
	Patient          // asks for one person's dose
	Emergency        // tells of danger now, or of self-harm
	OffTopic
	kinds
)

// Encoder gives the token vectors of the model that the network was trained on, and the position of each word's first token.
type Encoder interface {
	Encode(ctx context.Context, words []string) (vectors [][]float32, first []int, err error)
}

// Reading holds probabilities.
type Reading struct {
	Kinds [kinds]float64
	// Words are found by the byte at which they start.
	Words map[int]Word
}

// Word holds the probabilities that a word is in the name of a drug asked about, that it is in another drug's name,
// and that it is in one name with the word before it.
type Word struct{ Subject, Other, Joined float64 }

// part is a word or a punctuation mark.
var part = regexp.MustCompile(`[\pL\pN][\pL\pN\pM]*|\S`)

// Read runs the network over a text.
func Read(ctx context.Context, encoder Encoder, text string) (Reading, error) {
	spans, parts := part.FindAllStringIndex(text, -1), part.FindAllString(text, -1)
	vectors, first, err := encoder.Encode(ctx, parts)
	if err != nil {
		return Reading{}, fmt.Errorf("read the question: %w", err)
	}
	reading := Reading{Words: map[int]Word{}}
	if len(vectors) == 0 {
		reading.Kinds[OffTopic] = 1
		return reading, nil
	}
	inputs := make([][inputWidth]float32, len(vectors))
	for i, vector := range vectors {
		copy(inputs[i][:], vector)
	}
	wordAt := map[int]int{}
	for i, word := range parts {
		if letter, _ := utf8.DecodeRuneInString(word); first[i] >= 0 && (unicode.IsLetter(letter) || unicode.IsNumber(letter)) {
			// The embedder does not see case.
			wordAt[first[i]] = spans[i][0]
			if unicode.IsUpper(letter) {
				inputs[first[i]][inputWidth-2] = 1
			}
			if word == strings.ToUpper(word) && word != strings.ToLower(word) {
				inputs[first[i]][inputWidth-1] = 1
			}
		}
	}
	var words []Word
	reading.Kinds, words = trained().run(inputs)
	for token, start := range wordAt {
		reading.Words[start] = words[token]
	}
	return reading, nil
}
