package plan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// overviewTopic is searched when a question has no topic.
const overviewTopic = "indications and usage"

var (
	looseMarks = regexp.MustCompile(`\(\s*\)|\s+([,?.:;])`)
	spaces     = regexp.MustCompile(`\s+`)
)

// topic is the text with a stand-in for the subject's names, or empty if nothing else is asked.
func (r *parsed) topic(s subject, standIn string) string {
	drop := make([]bool, len(r.tokens))
	for i, m := range append(slices.Clone(s.mentions), s.others...) {
		from := m.from
		if i > 0 && i < len(s.mentions) && r.coordinated(s.mentions[i-1], m) {
			from = s.mentions[i-1].to
		}
		labeler, labelerEnd := r.labelerOf(m)
		for drug.IsLabelerLead(r.word(labeler-1)) && labelerEnd > labeler {
			labeler--
		}
		for at := range drop {
			stray := s.own != nil && len(m.product.Leftover) > 0 && !s.own[r.words[at]]
			drop[at] = drop[at] || from <= at && at < m.to && !stray || labeler <= at && at < labelerEnd
		}
	}
	var text strings.Builder
	var kept []string
	last := 0
	for i, t := range r.tokens {
		if drop[i] || s.intent == schemas.IntentComparative && compareWords[t.Word] {
			if i == 0 || !drop[i-1] {
				text.WriteString(r.text[last:t.Start])
				if drop[i] {
					text.WriteString(standIn)
				}
			}
			last = t.End
		} else {
			kept = append(kept, t.Word)
		}
	}
	if len(fillers.Strip(grammar.Strip(drug.BareWords(kept)))) == 0 && !slices.ContainsFunc(drug.FindQualifiers(kept), func(q drug.Qualifier) bool { return q.Aspect == drug.AspectHint }) {
		return ""
	}
	text.WriteString(r.text[last:])
	return strings.Trim(spaces.ReplaceAllString(looseMarks.ReplaceAllString(text.String(), "$1"), " "), " ,:;-–—")
}

var otherTopics = []string{"dosage", "contraindications", "warnings", "adverse reactions", "drug interactions"}

func (w *planning) setTopic(s subject) {
	topic := w.topic(s, "")
	w.plan.Topic, w.plan.Sentence = cmp.Or(topic, overviewTopic), w.topic(s, "drug")
	if topic != "" || len(s.mentions) == 0 {
		return
	}
	var names []string
	for _, m := range s.mentions {
		names = append(names, cmp.Or(m.corrected, m.written))
	}
	w.note("The question names no topic, so the indications were searched.")
	for _, topic := range otherTopics {
		format := "What does the labeling say about the %s of %s?"
		if s.intent == schemas.IntentComparative {
			format = "Compare the %s of %s"
		}
		w.plan.FollowUps = append(w.plan.FollowUps, fmt.Sprintf(format, topic, words.Series(names, "and")))
	}
}
