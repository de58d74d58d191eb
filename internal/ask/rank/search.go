package rank

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/bm25"
	"github.com/labelwire/labelwire/internal/text/words"
)

const (
	// Depth is the most chunks that BM25, the dense search and their fusion each put forward.
	Depth = 50
	// shortlistSize is how many units the cross-encoder reads, which is most of the cost of a question.
	shortlistSize = 20
	// KeptChunks is how many passages are offered to the extractor.
	KeptChunks = 5
)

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
	// personal is set by SearchPersonal.
	personal bool
}

// Search starts a search for a topic. Names are what the label calls its own product.
func (d *Document) Search(topic string, names []string) *Search {
	s := &Search{doc: d, request: d.understand(topic, names), topic: topic, names: names}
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

// Text is the question as the models should read it.
func (s *Search) Text() string { return s.text }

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

// Candidate is a unit that may answer the question.
type Candidate struct {
	Ref
	Chunk    int
	Features Features
	Score    float64
}

// Candidates describes every unit of the fused chunks, most promising first.
func (s *Search) Candidates(byWords, byMeaning, fused []bm25.Hit) []Candidate {
	var pool []Candidate
	seen, wantsDose := map[Ref]bool{}, s.asksDose()
	for rank, hit := range fused {
		passage := s.doc.Chunks[hit.Doc]
		shared := chunkFeatures(hit.Doc, rank, byWords, byMeaning)
		for _, u := range passage.Units {
			ref := Ref{passage.Section, u}
			if seen[ref] || !s.doc.at(ref).states() || wantsDose && s.doc.at(ref).onlyReports() {
				continue
			}
			seen[ref] = true
			features := s.unitFeatures(s.doc.index(ref))
			maps.Copy(features, shared)
			pool = append(pool, Candidate{ref, hit.Doc, features, fitted().Shortlist.Score(features)})
		}
	}
	sortCandidates(pool)
	return pool
}

func sortCandidates(pool []Candidate) {
	slices.SortFunc(pool, func(a, b Candidate) int { return cmp.Or(cmp.Compare(b.Score, a.Score), compareRefs(a.Ref, b.Ref)) })
}

// Shortlist returns what the cross-encoder should read: the first candidates, each under its title and context.
func (s *Search) Shortlist(pool []Candidate) []string {
	passages := make([]string, min(len(pool), shortlistSize))
	for i := range passages {
		passages[i] = s.doc.passage(pool[i].Ref)
	}
	return passages
}

func (d *Document) passage(ref Ref) string {
	const contextBytes, unitBytes = 240, 600
	u := d.at(ref)
	var before []string
	for _, need := range d.context(ref) {
		if need.Unit < ref.Unit {
			before = append(before, d.at(need).text)
		}
	}
	text := spl.PlainTitle(leaf(d.section(u).Path)) + ": " + clip(tidy(strings.Join(before, " ")), contextBytes) + " " + clip(tidy(u.text), unitBytes)
	return strings.Join(strings.Fields(text), " ")
}

func clip(text string, most int) string {
	return strings.ToValidUTF8(text[:min(len(text), most)], "")
}

// Match is a retrieved unit, with what is needed to choose it and to trust it.
type Match struct {
	Ref
	// Score is its likelihood of answering, relative to the best match's 1.
	Score   float64 `json:"score"`
	Factors Factors `json:"factors"`
}

// Rank orders the shortlist with the cross-encoder's logits, one for each of its passages.
func (s *Search) Rank(pool []Candidate, logits []float32) []Candidate {
	ranked := slices.Clone(pool[:len(logits)])
	for i := range ranked {
		features := maps.Clone(ranked[i].Features)
		features["reranker"] = float64(logits[i]) / logitScale
		features["shortlist"] = ranked[i].Score - pool[0].Score
		ranked[i].Features, ranked[i].Score = features, fitted().Rank.Score(features)
	}
	sortCandidates(ranked)
	return ranked
}

// Keep returns the units of the best few passages: those that were ranked, best first, and then their neighbours.
func (s *Search) Keep(pool, ranked []Candidate) []Match {
	var matches []Match
	best := map[int]Candidate{}
	odds, byChunk := 0.0, map[int]float64{}
	for _, c := range ranked {
		odds += math.Exp(c.Score - ranked[0].Score)
		byChunk[c.Chunk] += math.Exp(c.Score - ranked[0].Score)
	}
	for _, c := range ranked {
		c.Features = maps.Clone(c.Features)
		c.Features["lead"] = byChunk[c.Chunk] / odds
		if _, kept := best[c.Chunk]; !kept {
			if len(best) == KeptChunks {
				continue
			}
			best[c.Chunk] = c
		}
		matches = append(matches, Match{c.Ref, round(math.Exp(c.Score - ranked[0].Score)), s.factors(c.Ref, c.Features)})
	}
	s.demote(matches)
	for _, c := range pool[len(ranked):] {
		if leader, kept := best[c.Chunk]; kept {
			features := maps.Clone(c.Features)
			features["reranker"], features["lead"] = leader.Features["reranker"], leader.Features["lead"]
			matches = append(matches, Match{Ref: c.Ref, Factors: s.factors(c.Ref, features)})
		}
	}
	return matches
}

// demote takes the score from units that miss a condition which the best one meets, and from animal studies
// that were not asked about. Beside a good answer, a dose for another disease or for rats would be read as part of it.
func (s *Search) demote(matches []Match) {
	const met = relatedLevel
	for i, m := range matches {
		u := s.doc.at(m.Ref)
		misses := matches[0].Factors.Constraint >= met && m.Factors.Constraint == 0
		if i > 0 && (misses || u.kinds.has("toxicology") && s.aside(u) > 0) {
			matches[i].Score = 0
		}
	}
}

// round keeps stored state short, and hides the last bits in which machines differ.
func round(x float64) float64 { return math.Round(x*1000) / 1000 }
