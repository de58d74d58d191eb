package casefacts

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/guideline/assertion"
	"github.com/labelwire/labelwire/internal/guideline/casetagger"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

//go:embed cues.txt
var cues string

var lexicon = sync.OnceValue(func() *clinical.Lexicon { return clinical.Vocabulary().With(assertion.Cues + "\n" + cues) })

// Message is one turn of a conversation.
type Message struct {
	// Number is its place in the conversation, from 1, and Year is when it was written.
	Number, Year int
	// Entry is set for a fact from a form, to its place among those of its turn.
	Entry int
	Text  string
	Tags  casetagger.Reading
	// Answers is the id of the value that a bare number would give, if one was just asked for.
	Answers string
	// Skip is how many bytes at its start have been dealt with, as a "yes" has.
	Skip int
}

// Span returns bytes start to end of the message.
func (m Message) Span(start, end int) clinical.Span {
	return clinical.Span{Message: m.Number, Entry: m.Entry, Start: start, End: end, Text: m.Text[start:end]}
}

// Steering is what a message says about the conversation itself.
type Steering struct{ NewPatient, SamePatient, Correction, AllClear bool }

// Steering reads it.
func (m Message) Steering() Steering {
	t := lexicon().Scan(m.Text)
	cleared := slices.ContainsFunc(t.Mentions, func(o clinical.Mention) bool {
		_, end := t.Sentence(o.Start)
		return o.Is("all-clear") && !strings.Contains(t.Words(o.Start, min(end+1, len(t.Tokens))), "?")
	})
	return Steering{t.Has("new-patient"), t.Has("same-patient"), t.Has("correction"), cleared}
}

// reading is the state of one message.
type reading struct {
	*Record
	*clinical.Text
	message Message
	context *assertion.Reader
	// tags has the tagger's opinion of each token. It is empty if the tagger has none.
	tags []casetagger.Word
	// used marks the tokens that a fact or a doubt accounts for.
	used []bool
	// phrases holds the tokens that are kept as the words of a finding, and details the mentions that said more of one.
	phrases [][2]int
	details []clinical.Mention
	// made gives the token at which this message named each finding.
	made    map[*clinical.Finding]int
	guesses map[*clinical.Finding]bool
}

func (r *Record) start(message Message) *reading {
	t := lexicon().Scan(message.Text)
	m := &reading{Record: r, Text: t, message: message, used: make([]bool, len(t.Tokens)), made: map[*clinical.Finding]int{}, guesses: map[*clinical.Finding]bool{}}
	t.Mentions = slices.DeleteFunc(t.Mentions, func(o clinical.Mention) bool { return t.Tokens[o.Start].Start < message.Skip })
	for at, token := range t.Tokens {
		m.used[at] = token.Start < message.Skip
		if len(message.Tags.Words) > 0 {
			word, _ := message.Tags.Mean(token.Start, token.End)
			m.tags = append(m.tags, word)
		}
	}
	m.readHeartRates()
	m.adoptTags()
	m.context = assertion.New(t, message.Tags, message.Year)
	return m
}

func (m *reading) read() {
	before := m.latest
	m.readPerson()
	for start := 0; start < len(m.Tokens); {
		_, end := m.Sentence(start)
		s := &sentence{reading: m, start: start, end: end, mentions: m.Starting(start, end)}
		s.readFindings()
		s.readResults()
		s.chooseWords()
		s.readSite()
		s.readSide()
		s.readSizes()
		s.readQualities()
		s.readSuspicions()
		s.readDurations()
		s.readCauses()
		s.keep()
		start = end + 1
	}
	m.finishCorrection(before)
	m.inferSex()
	m.account()
}

// A sentence is tokens start to end of a message, with its mentions and the findings made of them.
type sentence struct {
	*reading
	start, end int
	mentions   []clinical.Mention
	found      []placed
}

// placed is a finding that tokens start to end name, within the longer phrase from to to.
type placed struct {
	*clinical.Finding
	start, end, from, to int
	verdict              assertion.Verdict
	guessed              bool
}

// span returns tokens start to end.
func (m *reading) span(start, end int) clinical.Span {
	return m.message.Span(m.Tokens[start].Start, m.Tokens[end-1].End)
}

func (m *reading) use(start, end int) {
	for at := start; at < end; at++ {
		m.used[at] = true
	}
}

// doubt raises one about tokens start to end.
func (m *reading) doubt(start, end int, d Doubt) {
	d.From = m.span(start, end)
	m.use(start, end)
	m.Raise(d)
}

// covers reports whether a token is part of a mention that passes a test.
func (m *reading) covers(token int, fits func(clinical.Mention) bool) bool {
	const longest = 12
	return slices.ContainsFunc(m.Starting(token-longest, token+1), func(o clinical.Mention) bool { return o.Uses(token) && fits(o) })
}

// inCue reports whether a token is part of one of the named cues.
func (m *reading) inCue(token int, cues ...string) bool {
	return m.covers(token, func(o clinical.Mention) bool { return o.Is(cues...) })
}

// corrected reports whether the message calls what stands before a token a mistake.
func (m *reading) corrected(from, token int) bool {
	return m.CueIn(from, token+1, "correction", "retracts", "replaces")
}
