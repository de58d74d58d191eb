package lookup

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/text/words"
)

//go:embed topics.txt
var topics string

var lexicon = sync.OnceValue(func() *clinical.Lexicon { return clinical.Vocabulary().With(topics) })

// A topic is what a question or a passage is about. Each known phrase is reduced to its meaning, so that two names
// for one thing find the same recommendations.
type topic struct {
	cancers []string
	// things are signs, tests and measurements.
	things []clinical.Thing
	group  string
	// inScope is set by a word that shows the question to be about cancer, tests or the guideline.
	inScope bool
	// terms are meanings, marked with "#", and the stems of the other words.
	terms []string
	// plain is the text with each meaning under its usual name.
	plain string
}

func topicOf(text string) topic {
	scanned := lexicon().Scan(text)
	var t topic
	var plain []string
	for at, token := range scanned.Tokens {
		covered := false
		for _, m := range scanned.Mentions {
			if m.Kind == clinical.Quality || m.Kind == clinical.Site || m.Is("nothing", "high", "low", "normal") || clinical.Comparisons[m.Name] != "" {
				continue
			}
			if m.Start == at {
				t.add(m)
			}
			switch {
			case covered || !m.Uses(at):
			case m.Is("asking", "guideline"):
				plain = append(plain, token.Word)
			case m.Start == at:
				plain = append(plain, clinical.Thing{What: m.Name, Where: m.Where}.String())
			}
			covered = covered || m.Uses(at)
		}
		if !covered {
			t.terms, plain = append(t.terms, words.Terms(token.Word)...), append(plain, token.Word)
		}
	}
	t.plain = strings.Join(plain, " ")
	return t
}

func (t *topic) add(m clinical.Mention) {
	t.inScope = t.inScope || m.Kind == clinical.Condition || m.Kind == clinical.Measure && !clinical.HasTrait(m.Name, "general") || clinical.HasTrait(m.Name, "test") || m.Kind == clinical.Cue && !m.Is("asking", "definition", "explain")
	if m.Is("asking", "guideline") || m.Name == "people" {
		return
	}
	t.terms = append(t.terms, "#"+m.Name)
	switch m.Kind {
	case clinical.Condition:
		if m.Name != "cancer" && clinical.IsA(m.Name, "cancer") {
			t.cancers = append(t.cancers, m.Name)
		}
	case clinical.Group:
		t.group = m.Name
	case clinical.Sign, clinical.Measure:
		for _, place := range m.Places() {
			if thing := (clinical.Thing{What: m.Name, Where: place}); isParticular(thing) && m.Suspect == "" && !slices.Contains(t.things, thing) {
				t.things = append(t.things, thing)
			}
		}
	}
}

// isParticular is false for "symptoms", "signs" and the like, which any question may use.
func isParticular(thing clinical.Thing) bool {
	return thing.Where != "" || !clinical.IsA("lesion", thing.What) && thing.What != "change" && thing.What != "blood-tests" && thing.What != "other-imaging"
}

func (t topic) namesThing(name string) bool {
	return slices.ContainsFunc(t.things, func(thing clinical.Thing) bool { return thing.What == name })
}
