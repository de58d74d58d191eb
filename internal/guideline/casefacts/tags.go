package casefacts

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/casetagger"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// The tagger's label is taken from likely, and from sure it stands even against the vocabulary.
// From certain, and in familiar words, it is not asked about.
const likely, sure, certain = 0.5, 0.8, 0.9

// unlisted is the name of a mention of a symptom that the vocabulary lacks, and otherTest that of such a test.
const unlisted, otherTest = "unlisted", "other-test"

// A mark is a run of tokens to which the tagger gives one label.
type mark struct {
	start, end  int
	label, site string
	p, siteP    float64
}

func isSign(label string) bool { return slices.Contains(clinical.Trait(label, "kind"), clinical.Sign) }

// labelAt returns the tagger's label for a token.
func (m *reading) labelAt(token int) string {
	if m.tags == nil {
		return ""
	}
	label, _ := m.tags[token].Labels.Best()
	return label
}

// odds returns the probability that a token has one of the labels, or neutral if the tagger has no opinion.
func (m *reading) odds(token int, neutral float64, labels ...string) float64 {
	if m.tags == nil {
		return neutral
	}
	return m.tags[token].Labels.Sum(func(label string) bool { return slices.Contains(labels, label) })
}

func (m *reading) marks() (marks []mark) {
	symptom := func(label string) bool { return isSign(label) || label == casetagger.Other }
	// The words of one roundabout phrase often get different labels, none of them sure.
	continues := func(at int) bool {
		a, b := m.labelAt(at-1), m.labelAt(at)
		return a == b || symptom(a) && symptom(b) && min(m.tags[at-1].Labels[a], m.tags[at].Labels[b]) < likely
	}
	for at := 0; at < len(m.tags); at++ {
		if m.labelAt(at) == "" || m.used[at] || m.Tokens[at].Joins() {
			continue
		}
		k := mark{start: at}
		for at++; at < len(m.tags) && continues(at) && !m.Tokens[at].EndsClause(); at++ {
		}
		for k.end = at; m.Tokens[k.end-1].Joins(); k.end-- {
		}
		at--
		word, _ := m.message.Tags.Mean(m.Tokens[k.start].Start, m.Tokens[k.end-1].End)
		k.label, k.p = word.Labels.Best()
		if k.site, k.siteP = word.Sites.Best(); k.siteP < likely || clinical.Trait(k.label, "local") == nil {
			k.site = ""
		}
		marks = append(marks, k)
	}
	return marks
}

// adoptTags adds what the tagger found and the vocabulary did not.
func (m *reading) adoptTags() {
	for at, t := range m.Tokens {
		if !m.used[at] && !casetagger.HasSeen(t.Word) && !m.covers(at, func(clinical.Mention) bool { return true }) {
			for _, sign := range lexicon().Resembled(t.Word) {
				m.Guess(sign.Meaning, at, at+1)
			}
		}
	}
	for _, k := range m.marks() {
		overlapping := func(kinds ...string) (found []*clinical.Mention) {
			for i := range m.Mentions {
				o := &m.Mentions[i]
				if start, end := o.Extent(); start < k.end && end > k.start && slices.Contains(kinds, o.Kind) && !isVague(*o) {
					found = append(found, o)
				}
			}
			return found
		}
		quality, isQuality := strings.CutPrefix(k.label, casetagger.Quality)
		switch signs := overlapping(clinical.Sign); {
		case (isSign(k.label) || k.label == casetagger.Other) && m.namesNothing(k):
		case isSign(k.label) && k.p >= likely:
			m.adoptSign(k, signs, overlapping(clinical.Measure) != nil)
		case isSign(k.label) || k.label == casetagger.Other:
			// A word beside a finding is more often a part of it than another one.
			beside := slices.ContainsFunc(m.Mentions, func(o clinical.Mention) bool {
				start, end := o.Extent()
				return o.Kind == clinical.Sign && !o.Guessed && (start == k.end || end == k.start)
			})
			if signs == nil && overlapping(clinical.Measure) == nil && (!beside || k.p >= sure) {
				m.Guess(clinical.Meaning{Kind: clinical.Sign, Name: unlisted}, k.start, k.end)
			}
		case k.p < likely:
		case isQuality:
			meaning := clinical.Meaning{Kind: clinical.Quality, Name: quality}
			if quality == "explained" {
				continue // a guess at a cause must not stand in the way of a referral
			}
			if !slices.ContainsFunc(overlapping(clinical.Quality), func(o *clinical.Mention) bool { return o.Name == quality || o.Denied }) {
				m.Guess(meaning, k.start, k.end)
			}
		case k.label == casetagger.Suspect && overlapping(clinical.Condition, clinical.Sign) == nil:
			m.Guess(clinical.Meaning{Kind: clinical.Condition, Name: "cancer"}, k.start, k.end)
		case overlapping(clinical.Measure, clinical.Sign) != nil:
		case k.label == casetagger.Lab || k.label == casetagger.Vital:
			m.Guess(clinical.Meaning{Kind: clinical.Measure, Name: otherTest}, k.start, k.end)
		case slices.Contains(clinical.Trait(k.label, "kind"), clinical.Measure):
			m.Guess(clinical.Meaning{Kind: clinical.Measure, Name: k.label}, k.start, k.end)
		}
	}
}

// namesNothing reports whether a mark has only small words, and those that the vocabulary knows to frame or describe a finding.
func (m *reading) namesNothing(k mark) bool {
	for at := k.start; at < k.end; at++ {
		framing := m.covers(at, func(o clinical.Mention) bool {
			return o.Kind == clinical.Quality && clinical.Trait(o.Name, "for") == nil || o.Kind == clinical.Cue && !o.Is("high", "low", "no", "pending") ||
				o.Kind == clinical.Site && k.label == casetagger.Other
		})
		if !framing && !isSmall(m.Tokens[at]) {
			return false
		}
	}
	return true
}

// isVague holds for "symptoms", "signs" and "changes" of no site, which name nothing.
func isVague(m clinical.Mention) bool {
	return m.Kind == clinical.Sign && m.Places()[0] == "" && slices.Contains([]string{"symptom", "examination-finding", "change"}, m.Name)
}

// adoptSign adds the tagger's sign unless one of the vocabulary's says as much.
func (m *reading) adoptSign(k mark, known []*clinical.Mention, isResult bool) {
	thing := clinical.Thing{What: k.label, Where: k.site}
	for _, o := range known {
		places := o.Places()
		switch {
		case o.Denied, o.Suspect != "", clinical.HasTrait(o.Name, "acute") && k.p < sure:
			return
		case slices.ContainsFunc(places, func(place string) bool {
			return clinical.IsA(o.Name, k.label) && (k.site == "" || clinical.IsA(place, k.site) || place != "" && k.siteP < sure)
		}):
			return
		case places[0] == "" && k.site != "" && clinical.IsA(o.Name, k.label):
			o.Where, o.Guessed = k.site, true
			return
		}
	}
	meaning := clinical.Meaning{Kind: clinical.Sign, Name: thing.What, Where: thing.Where}
	if k.label == "pigmented-lesion" || k.label == "dermoscopy" {
		meaning.Where = "skin"
	}
	if known == nil && !isResult || k.p >= sure && !isResult && !isVague(clinical.Mention{Meaning: meaning}) {
		m.Guess(meaning, k.start, k.end)
	}
}

// support returns how likely the tagger finds it that the vocabulary's sign is a symptom of any kind here.
func (m *reading) support(sign clinical.Mention) float64 {
	if m.tags == nil || sign.Denied || sign.Guessed || !casetagger.Knows(sign.Name) && !clinical.HasTrait(sign.Name, "acute") || sign.Name == "chemotherapy" || sign.Name == "copd" {
		return 1
	}
	best := 0.0
	for at := sign.Start; at < sign.End; at++ {
		best = max(best, 1-m.odds(at, 0, "", casetagger.Background, casetagger.Person))
	}
	return best
}
