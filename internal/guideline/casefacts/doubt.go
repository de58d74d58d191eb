package casefacts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// Doubt is words that no fact accounts for, that were set aside, or that can be read in two ways.
type Doubt struct {
	From clinical.Span
	Why  string
	// About is the id of the fact that it concerns, if it concerns one. A plain statement of that fact settles it.
	About string
	// Thing is set if a yes or no about that thing would settle it, and Ask if it needs a question of its own.
	Thing clinical.Thing
	Ask   string
	// Conflict is set if it stands for a second value.
	Conflict bool
}

// ID names the doubt by its words' place and its subject.
func (d Doubt) ID() string {
	return strings.TrimSuffix(fmt.Sprintf("unread:%d.%d.%d:%s", d.From.Message, d.From.Entry, d.From.Start, d.About), ":")
}

// Doubts returns those that are open, oldest first.
func (r *Record) Doubts() []Doubt { return r.doubts }

// Raise adds a doubt, unless the same words are already in doubt about the same fact.
func (r *Record) Raise(d Doubt) {
	if !slices.ContainsFunc(r.doubts, func(old Doubt) bool { return old.ID() == d.ID() }) {
		r.doubts = append(r.doubts, d)
	}
}

// Settle closes the doubts about a fact that were raised before a message.
func (r *Record) Settle(id string, message int) {
	r.doubts = slices.DeleteFunc(r.doubts, func(d Doubt) bool { return d.About == id && d.From.Message < message })
}

// decide settles a fact on the clinician's word, so that no other reader opens it again.
func (r *Record) decide(id string, message int) {
	if r.decided == nil {
		r.decided = map[string]bool{}
	}
	r.decided[id] = true
	r.Settle(id, message)
}

var whySetAside = map[clinical.Status]string{
	clinical.Historical:   "set aside as past history",
	clinical.Others:       "set aside as someone else's",
	clinical.Hypothetical: "set aside as something that has not happened, or is not known",
	clinical.Absent:       "set aside as taken back",
}
