package redline

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// A masker reads one label's text without what sets it apart from other labelers' copies: the names of its products,
// cross-references, and all that is editorial. It is not safe for concurrent use.
type masker struct {
	reader *reader
	names  map[string][][]string // by first word, longest first
}

func newMasker(label *spl.Label, r *reader) *masker {
	w := &masker{r, map[string][][]string{}}
	w.learnProducts(label)
	return w
}

func (w *masker) learnProducts(label *spl.Label) {
	w.learn(label.DrugName, label.GenericName)
	for _, product := range label.Products {
		w.learn(product.Name, product.GenericName)
		for _, ingredient := range product.Ingredients {
			if ingredient.Active {
				w.learn(ingredient.Name, ingredient.Moiety)
			}
		}
	}
}

func (w *masker) learn(names ...string) {
	for _, name := range names {
		var words []string
		for _, t := range scan(normalize(name)) {
			words = append(words, t.text)
		}
		for len(words) > 1 && pattern("product-word").MatchString(words[len(words)-1]) {
			words = words[:len(words)-1]
		}
		if len(words) == 0 {
			continue
		}
		known := w.names[words[0]]
		if !slices.ContainsFunc(known, func(k []string) bool { return slices.Equal(k, words) }) {
			known = append(known, words)
			slices.SortStableFunc(known, func(x, y []string) int { return len(y) - len(x) })
			w.names[words[0]] = known
		}
	}
}

// nameSign stands for any name of the label's product.
const nameSign = "@"

// singular undoes the agreement between "X is" and "X tablets are".
var singular = map[string]string{"are": "is", "have": "has", "were": "was", "do": "does"}

func (w *masker) key(tokens []token) string {
	var kept []token
	tokens = plainQuantities(tokens)
	for i := 0; i < len(tokens); {
		n := w.nameAt(tokens[i:])
		if n == 0 {
			t := tokens[i]
			if one, ok := singular[t.text]; ok {
				t.text = one
			}
			kept, i = append(kept, t), i+1
			continue
		}
		for i += n; i < len(tokens) && pattern("product-word").MatchString(tokens[i].text); {
			i++
		}
		if len(kept) == 0 || kept[len(kept)-1].text != nameSign {
			kept = append(kept, token{kind: sign, text: nameSign})
		}
	}
	return keyOf(kept)
}

// plainQuantities gives one form to house styles: "2% to 4.0%" becomes "2 to 4%".
func plainQuantities(tokens []token) []token {
	plain := make([]token, 0, len(tokens))
	for i, t := range tokens {
		if t.kind == number && strings.Count(t.text, ".") == 1 {
			t.text = strings.TrimSuffix(strings.TrimRight(t.text, "0"), ".")
		}
		repeatedUnit := i > 0 && i+3 < len(tokens) && tokens[i-1].kind == number && t.kind != number && tokens[i+1].text == "to" &&
			tokens[i+2].kind == number && tokens[i+3].text == t.text
		if !repeatedUnit {
			plain = append(plain, t)
		}
	}
	return plain
}

func (w *masker) nameAt(tokens []token) int {
	for _, name := range w.names[tokens[0].text] {
		if len(name) <= len(tokens) && slices.EqualFunc(name, tokens[:len(name)], func(n string, t token) bool { return n == t.text }) {
			return len(name)
		}
	}
	return 0
}

func (c *comparison) fingerprint(old, new []*item, note string) string {
	was, is := c.oldNames.key(tokensOf(old)), c.newNames.key(tokensOf(new))
	if was == is {
		// The names or the place are the whole edit.
		return hash(textOf(old), textOf(new), note)
	}
	return hash(was, is)
}

// changeFingerprint covers the edits of the change's narrative. Labelers who make the same ones differ in their packaging.
func changeFingerprint(change schemas.Change) string {
	var all []string
	for _, s := range change.Sections {
		for _, e := range s.Edits {
			if e.Severity >= other.severity {
				all = append(all, e.Fingerprint)
			}
		}
	}
	if len(all) == 0 {
		return ""
	}
	return hash(newFeatures(all)...)
}

func hash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
