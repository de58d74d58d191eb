package rank

import (
	"regexp"
	"slices"
	"strings"
)

const asking = `what|how|when|which|why|where|is|are|can|does|do|should|will|must`

var (
	// anotherQuestion ends one question and holds the first word of the next.
	anotherQuestion = regexp.MustCompile(`(?i)(?:,? and|[?;](?: and)?)(?: also,?)? (` + asking + `)\b`)
	// sameClause goes on with a condition: "who weigh under 60 kg and are over 80".
	// A subject of its own makes it a question: "and does it cause hair loss".
	ownSubject    = regexp.MustCompile(`(?i)^ (it|there|this|I)\b`)
	sameClause    = regexp.MustCompile(`(?i)^ and (also,? )?(is|are|can|does|do|should|will|must)$`)
	holdsQuestion = regexp.MustCompile(`(?i)^(` + asking + `)\b|, (` + asking + `)\b|\b(what|how)\b`)
)

func questionsIn(topic string) (texts []string) {
	const most = 3
	start := 0
	for _, at := range anotherQuestion.FindAllStringSubmatchIndex(topic, most-1) {
		continues := sameClause.MatchString(topic[at[0]:at[1]]) && !ownSubject.MatchString(topic[at[1]:])
		if text := topic[start:at[0]]; holdsQuestion.MatchString(text) && !continues {
			texts, start = append(texts, text), at[2]
		}
	}
	return append(texts, topic[start:])
}

// Parts returns a search for each of the questions that the topic asks at once, or else the search itself.
func (s *Search) Parts() []*Search {
	texts, sentences := questionsIn(s.topic), questionsIn(s.sentence)
	if len(texts) == 1 {
		return []*Search{s}
	}
	if len(sentences) != len(texts) {
		sentences = texts
	}
	var parts []*Search
	var shared []string
	for i, text := range texts {
		part := s.doc.Search(text, s.names).Worded(sentences[i])
		// "What is the dose for gout, and how long is it given?" asks how long it is given for gout. A later condition does not reach back.
		if own := part.conditions(); len(own) > 0 {
			shared = own
		} else if len(shared) > 0 && !part.standsAlone() {
			lead := strings.Join(shared, " ") + ": "
			part = s.doc.Search(lead+text, s.names).Worded(lead + sentences[i])
		}
		parts = append(parts, part)
	}
	return parts
}

func (a request) conditions() (said []string) {
	for _, c := range a.concepts {
		if (c.role == binding && c.floor == 0 || c.topic != nil && c.topic.Binds) &&
			!slices.ContainsFunc(said, func(word string) bool { return strings.Contains(c.said, word) }) {
			said = append(said, c.said)
		}
	}
	return said
}

// standsAlone reports whether a topic is the same for all patients, as storage is and a dose is not.
func (a request) standsAlone() bool {
	return slices.ContainsFunc(a.concepts, func(c concept) bool {
		return c.role == topical && c.topic.Sections["dosage"] < 0.5 && c.topic.Sections["adverse"] == 0 && c.topic.Sections["warnings"] == 0
	})
}
