package rank

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/text/bm25"
	"github.com/labelwire/labelwire/internal/text/words"
)

// Depth is the most chunks that BM25, the dense search and their fusion each put forward.
const Depth = 50

// Search is one question put to one label. The caller runs the models between its steps:
// Lexical, then a dense search, then Shortlist, then the cross-encoder, then Rank.
type Search struct {
	doc *Document
	request
	found []presence
	total float64
	// topic and names are as they were given.
	topic string
	names []string
	// sentence is the topic as the cross-encoder reads it.
	sentence string
	// ownNames are the words that Passage hides.
	ownNames map[string]bool
	// personal is set by SearchPersonal.
	personal bool
}

// Search starts a search for a topic. Names are what the label calls its own product.
func (d *Document) Search(topic string, names []string) *Search {
	s := &Search{doc: d, request: d.understand(topic, names), topic: topic, sentence: topic, names: names, ownNames: d.ownNames(topic)}
	for _, c := range s.concepts {
		p := d.locate(c)
		s.found = append(s.found, p)
		s.total += p.weight
		if c.drug != "" && p.inLabel == relatedLevel {
			s.notes = append(s.notes, fmt.Sprintf("The label does not name %s, so its class was searched for.", c.drug))
		}
	}
	return s
}

// Worded has the cross-encoder read a sentence, unless it is empty, in place of the topic.
func (s *Search) Worded(sentence string) *Search {
	s.sentence = cmp.Or(sentence, s.topic)
	return s
}

// Text is the question as the embedder reads it.
func (s *Search) Text() string {
	text := s.text
	for _, gloss := range s.glosses {
		if !strings.Contains(text, gloss) {
			text += " " + gloss
		}
	}
	return text
}

// Notes say how the question's words were corrected.
func (s *Search) Notes() []string { return s.notes }

// Unmet returns the question's conditions that the label nowhere mentions.
func (s *Search) Unmet() []string {
	var unmet []string
	for _, p := range s.found {
		if p.role == binding && p.inLabel == 0 {
			unmet = append(unmet, p.said)
		}
	}
	return unmet
}

// SpeaksOf reports whether a unit, under its headings and lead-ins, names a drug of the question or that drug's class.
// In a trial it is the comparator, whose dose is no advice.
func (s *Search) SpeaksOf(ref Ref, name []string) bool {
	return !s.doc.at(ref).kinds.has("studies") && slices.ContainsFunc(s.found, func(p presence) bool {
		named := slices.ContainsFunc(strings.Fields(p.said), func(word string) bool { return word == name[0] })
		return named && p.framed[s.doc.index(ref)] >= relatedLevel
	})
}

// Lexical ranks chunks by BM25 over every wording of the question's concepts, favouring the topic's sections.
func (s *Search) Lexical() []bm25.Hit {
	const sectionBoost = 0.5
	query := bm25.Query{}
	for _, c := range s.concepts {
		for _, f := range c.forms {
			for _, stem := range f.stems {
				if !words.IsStopWord(stem) {
					query[stem] = max(query[stem], roleWeight[c.role]*f.level*f.level/math.Sqrt(float64(len(f.stems))))
				}
			}
		}
	}
	hits := s.doc.byWords.Search(query, len(s.doc.Chunks))
	for i, hit := range hits {
		hits[i].Score *= 1 + sectionBoost*s.chunkPreference(hit.Doc)
	}
	return bm25.Top(hits, Depth)
}

// Priority orders all chunks by how much their vectors are worth computing: by BM25 and by section.
func (s *Search) Priority(byWords []bm25.Hit) []int {
	bySection := make([]bm25.Hit, len(s.doc.Chunks))
	for c := range bySection {
		bySection[c] = bm25.Hit{Doc: c, Score: s.chunkPreference(c)}
	}
	var order []int
	for _, hit := range bm25.Fuse(len(bySection), byWords, bm25.Top(bySection, len(bySection))) {
		order = append(order, hit.Doc)
	}
	return order
}

func (s *Search) chunkPreference(c int) float64 {
	passage := s.doc.Chunks[c]
	if len(passage.Units) == 0 {
		return 0
	}
	return s.preference(s.doc.at(Ref{passage.Section, passage.Units[len(passage.Units)-1]}).kinds)
}

// preference is the mean, over the question's topics that favour any section, of how they favour these.
func (s *Search) preference(kinds kindSet) float64 {
	var sum, topics float64
	for _, c := range s.concepts {
		if c.topic != nil && len(c.topic.Sections) > 0 {
			sum, topics = sum+c.preference(kinds), topics+1
		}
	}
	return sum / max(topics, 1)
}
