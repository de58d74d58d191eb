package casefacts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// A value is an age (in Value), a sex (in Level) or a result.
type value struct {
	clinical.Reading
	// basis says how a sex was inferred, if it was not stated, and rank how firmly it is known.
	basis string
	rank  int
}

func (v value) put(c *clinical.Case, id string) {
	switch id {
	case AgeID:
		c.Age, c.AgeSaid, c.AgeFrom = v.Value, v.Said, v.From
	case SexID:
		c.Sex, c.SexBasis, c.SexFrom, c.SexStated = v.Level, v.basis, v.From, v.rank > byOrgan
	default:
		c.Readings[strings.TrimPrefix(id, resultPrefix)] = v.Reading
	}
}

// agrees reports whether two values can both be true.
func (v value) agrees(later value, id string) bool {
	switch {
	case v.Value != nil && later.Value != nil:
		return later.Value.Within(*v.Value) != clinical.No && v.Value.Within(*later.Value) != clinical.No
	case v.Value == nil && later.Value == nil:
		return v.Level == later.Level
	case v.Value == nil && v.Level == clinical.Abnormal(strings.TrimPrefix(id, resultPrefix)):
		return true // "raised", and then the figure
	}
	return v.From.Message == later.From.Message
}

func (v value) isFinerThan(old value) bool {
	if v.Value == nil || old.Value == nil {
		return v.Value != nil || old.Value == nil && v.rank > old.rank
	}
	return *v.Value != *old.Value && v.Value.Within(*old.Value) == clinical.Yes
}

// How a value stands to those given before it.
type standing int

const (
	beside standing = iota
	corrects
	follows
)

// offer records a value. One that conflicts with another stands beside it, unless it is called a correction, is a
// later result, or answers the question that the conflict raised.
func (r *Record) offer(id string, v value, how standing) {
	if r.values == nil {
		r.values = map[string][]value{}
	}
	old := r.values[id]
	asked := len(old) > 1 && old[len(old)-1].From.Message < v.From.Message
	same := slices.IndexFunc(old, func(o value) bool { return o.agrees(v, id) })
	switch {
	case len(old) == 0, asked:
		r.values[id] = []value{v}
		r.Settle(id, v.From.Message)
	case same >= 0 && (how == beside || len(old) == 1):
		if v.isFinerThan(old[same]) {
			old[same] = v
		}
		r.Settle(id, v.From.Message)
	case how == corrects:
		r.values[id] = []value{v}
		r.decide(id, v.From.Message+1)
		r.remarks = append(r.remarks, fmt.Sprintf("%s was corrected from %s to %s.", sentenceCase(nameOf(id)), old[0].Said, v.Said))
	case how == follows:
		r.values[id] = []value{v}
		for _, earlier := range old {
			r.setAsideEarlier(id, earlier)
		}
	default:
		r.values[id] = append(old, v)
		r.conflict(id, v.From)
	}
}

// setAsideEarlier names a result that a later one replaces.
func (r *Record) setAsideEarlier(id string, earlier value) {
	r.Raise(Doubt{From: earlier.From, About: id, Why: "set aside as an earlier value of " + nameOf(id)})
}

// conflict asks which of a value's entries is right.
func (r *Record) conflict(id string, from clinical.Span) {
	var said []string
	for _, v := range r.values[id] {
		said = append(said, v.Said)
	}
	r.doubts = slices.DeleteFunc(r.doubts, func(d Doubt) bool { return d.About == id && d.Conflict })
	r.doubts = append(r.doubts, Doubt{
		From: from, About: id, Conflict: true, Why: "a second value for " + nameOf(id) + ": the more urgent reading is shown",
		Ask: fmt.Sprintf("Which is right for %s: %s?", nameOf(id), strings.Join(said, " or ")),
	})
}

func nameOf(id string) string { return "the " + clinical.Label(strings.TrimPrefix(id, resultPrefix)) }

func sentenceCase(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
