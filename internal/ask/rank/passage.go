package rank

import (
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/dictionary"
)

// The reranker is trained on what Query and Passage return. After a change here, run `make train-reranker`.

// Query is the question as the cross-encoder reads it: the asker's words, and then the label's for those that it does not use.
func (s *Search) Query() string {
	const topicBytes, glossBytes = 500, 200
	if s.personal {
		return s.text
	}
	// A strength in the drug's name only says which product is meant.
	topic := s.sentence
	for _, name := range s.names {
		if len(strengthWords([]string{name})) > 0 {
			topic = strings.Replace(topic, name+" ", "", 1)
		}
	}
	if len(s.glosses) == 0 {
		return clip(topic, topicBytes)
	}
	return clip(topic, topicBytes) + " (" + clip(strings.Join(s.glosses, ", "), glossBytes) + ")"
}

var (
	letters    = regexp.MustCompile(`\pL+`)
	nameTwice  = regexp.MustCompile(`\bdrug(\W{0,3}drug\b)+`)
	emptyCells = regexp.MustCompile(`\|( *\|)+`)
	decoration = strings.NewReplacer("•", "", "®", "", "™", "", headerLevels, " ")
)

// headerLevels parts the levels of a column's header.
const headerLevels = " — "

// Passage is a unit as the cross-encoder reads it: under its section's titles and its context. The product's own names
// read "drug", so that what is learned of one label holds for all, and the other drug in a comparison stands out.
func (s *Search) Passage(ref Ref) string {
	const titleBytes, contextBytes, unitBytes = 110, 300, 520
	d, u := s.doc, s.doc.at(ref)
	titles := strings.Split(d.section(u).Path, spl.PathSeparator)
	if len(titles) > 3 {
		titles = slices.Delete(titles, 1, len(titles)-2)
	}
	for i, title := range titles {
		titles[i] = plainPath(title)
	}
	before := slices.DeleteFunc(d.context(ref), func(need Ref) bool { return need.Unit > ref.Unit })
	// The shortest pieces take what they need, and the longest share the rest.
	context, room := make([]string, len(before)), contextBytes
	order := slices.SortedStableFunc(slices.Values(before), func(a, b Ref) int { return len(d.at(a).text) - len(d.at(b).text) })
	for n, need := range order {
		text := clip(s.plain(d.at(need).text), room/(len(order)-n))
		context[slices.Index(before, need)], room = text, room-len(text)
	}
	return spaced(clip(s.plain(strings.Join(titles, ", ")), titleBytes) + ": " + strings.Join(context, " ") + " > " + clip(s.plain(u.text), unitBytes))
}

func (s *Search) plain(text string) string {
	text = letters.ReplaceAllStringFunc(decoration.Replace(tidy(text)), func(word string) string {
		if s.ownNames[strings.ToLower(word)] {
			return "drug"
		}
		return word
	})
	return strings.Trim(spaced(emptyCells.ReplaceAllString(nameTwice.ReplaceAllString(text, "drug"), "|")), "| ")
}

// ownNames returns the words that name the label's product, but for those that the question holds: it may ask about one ingredient of several.
func (d *Document) ownNames(topic string) map[string]bool {
	own, asked := map[string]bool{}, splitWords(topic)
	for _, name := range []string{d.Label.DrugName, d.Label.GenericName} {
		for _, word := range drug.BareWords(splitWords(name)) {
			if len(word) > 3 && !slices.Contains(asked, word) && !dictionary.IsCommon(word) && !drug.IsSalt(word) {
				own[word] = true
			}
		}
	}
	return own
}

func clip(text string, most int) string {
	return strings.ToValidUTF8(text[:min(len(text), most)], "")
}
