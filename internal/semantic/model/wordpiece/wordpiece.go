// Package wordpiece is BERT's tokenizer. It gives the ids that Hugging Face's does, except that text which
// spells a special token, such as "[SEP]", stays text.
package wordpiece

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A longer word is one unknown token.
const maxWordRunes = 100

// Options are the settings that a checkpoint keeps beside its vocabulary.
type Options struct {
	Lower        bool
	StripAccents bool
	// SplitCJK makes each ideograph a word.
	SplitCJK bool
	// MaxTokens is the longest input of the model, special tokens included.
	MaxTokens int
}

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	options       Options
	starts, rests map[string]int32
	longest       int
	size          int
	unk, cls, sep int32
	digest        []byte
}

// New reads a vocab.txt: one token a line, numbered from zero.
func New(vocabulary []byte, options Options) (*Tokenizer, error) {
	if options.MaxTokens < 8 {
		return nil, fmt.Errorf("a window of %d tokens is too small", options.MaxTokens)
	}
	t := &Tokenizer{options: options, starts: make(map[string]int32, 1<<15), rests: make(map[string]int32, 1<<13)}
	hash := sha256.New()
	for line := range strings.Lines(string(vocabulary)) {
		token := strings.TrimRight(line, "\r\n")
		if rest, ok := strings.CutPrefix(token, "##"); ok && rest != "" {
			t.rests[rest] = int32(t.size)
		} else {
			t.starts[token] = int32(t.size)
		}
		t.longest = max(t.longest, len(token))
		t.size++
		hash.Write([]byte(token + "\n"))
	}
	for token, id := range map[string]*int32{"[UNK]": &t.unk, "[CLS]": &t.cls, "[SEP]": &t.sep} {
		var ok bool
		if *id, ok = t.starts[token]; !ok {
			return nil, fmt.Errorf("the vocabulary has no %s token", token)
		}
	}
	fmt.Fprintln(hash, options.Lower, options.StripAccents, options.SplitCJK)
	t.digest = hash.Sum(nil)[:6]
	return t, nil
}

// ID is equal for tokenizers that count alike and have the same limit.
func (t *Tokenizer) ID() string { return fmt.Sprintf("wordpiece-%x-%d", t.digest, t.options.MaxTokens) }

// Narrowed returns the same tokenizer for inputs of at most maxTokens, special tokens included.
func (t *Tokenizer) Narrowed(maxTokens int) *Tokenizer {
	narrow := *t
	narrow.options.MaxTokens = maxTokens
	return &narrow
}

// Size returns the number of tokens in the vocabulary.
func (t *Tokenizer) Size() int { return t.size }

// Limit returns the most tokens that the model reads, special tokens aside.
func (t *Tokenizer) Limit() int { return t.options.MaxTokens - 2 }

// Count returns the number of tokens in text, special tokens aside.
func (t *Tokenizer) Count(text string) int {
	var ids [256]int32
	return len(t.Append(ids[:0], text))
}

// Single returns the model's input for one text, cut to fit.
func (t *Tokenizer) Single(text string) []int32 {
	ids := t.Append(append(make([]int32, 0, 128), t.cls), text)
	return append(ids[:min(len(ids), 1+t.Limit())], t.sep)
}

// Enclose returns the model's input for at most Limit tokens.
func (t *Tokenizer) Enclose(ids []int32) []int32 {
	return append(append(append(make([]int32, 0, len(ids)+2), t.cls), ids...), t.sep)
}

// Pair returns the model's input for two texts, and the position at which the second begins.
// If they do not fit, the longer is cut first.
func (t *Tokenizer) Pair(first, second string) (ids []int32, split int) {
	a, b := t.Append(nil, first), t.Append(nil, second)
	if room := t.Limit() - 1; len(a)+len(b) > room {
		short, long := &a, &b
		if len(a) > len(b) {
			short, long = long, short
		}
		*short = (*short)[:min(len(*short), room/2)]
		*long = (*long)[:room-len(*short)]
	}
	ids = append(make([]int32, 0, len(a)+len(b)+3), t.cls)
	ids = append(append(ids, a...), t.sep)
	return append(append(ids, b...), t.sep), len(a) + 2
}

// Append adds the tokens of text to ids.
func (t *Tokenizer) Append(ids []int32, text string) []int32 {
	var wordSpace [128]byte
	var runeSpace [8]rune
	word := wordSpace[:0]
	for _, raw := range text {
		if class := t.classOf(raw); class == dropped {
			continue
		} else if class == letter && raw < utf8.RuneSelf {
			if t.options.Lower && 'A' <= raw && raw <= 'Z' {
				raw += 'a' - 'A'
			}
			word = append(word, byte(raw))
			continue
		}
		for _, r := range t.normalize(runeSpace[:0], raw) {
			switch t.classOf(r) {
			case space:
				ids, word = t.appendWord(ids, word), word[:0]
			case alone:
				ids = t.appendWord(ids, word)
				ids, word = t.appendWord(ids, utf8.AppendRune(word[:0], r)), word[:0]
			default:
				word = utf8.AppendRune(word, r)
			}
		}
	}
	return t.appendWord(ids, word)
}

func (t *Tokenizer) normalize(out []rune, r rune) []rune {
	if r < utf8.RuneSelf {
		return append(out, r)
	}
	parts := string(r)
	if t.options.StripAccents {
		parts = norm.NFD.String(parts)
	}
	for _, part := range parts {
		switch {
		case t.options.StripAccents && unicode.Is(unicode.Mn, part):
		case t.options.Lower && part == 'İ':
			// The one letter whose lower case is two characters.
			out = append(out, 'i', '\u0307')
		case t.options.Lower:
			out = append(out, unicode.ToLower(part))
		default:
			out = append(out, part)
		}
	}
	return out
}

// appendWord takes the longest known piece again and again. A word with a gap is unknown as a whole.
func (t *Tokenizer) appendWord(ids []int32, word []byte) []int32 {
	if len(word) > maxWordRunes && utf8.RuneCount(word) > maxWordRunes {
		return append(ids, t.unk)
	}
	before := len(ids)
	for pieces := t.starts; len(word) > 0; pieces = t.rests {
		end := min(len(word), t.longest)
		for ; end > 0; end-- {
			if id, ok := pieces[string(word[:end])]; ok {
				ids = append(ids, id)
				break
			}
		}
		if end == 0 {
			return append(ids[:before], t.unk)
		}
		word = word[end:]
	}
	return ids
}
