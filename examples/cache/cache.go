package main

import "github.com/labelwire/labelwire/schemas"

// entry is what is known of one answer. Its two halves come on different topics, so either may come first.
type entry struct {
	answer   *schemas.Answer
	revision *schemas.Revision
}

// Cache holds answers by id. It ends up the same whatever the order of the events, and however often each comes.
type Cache map[string]entry

// Answered takes an event of query.replied or answer.validated.
func (c Cache) Answered(a schemas.Answer) {
	e := c[a.ID]
	if e.answer == nil || a.Revision > e.answer.Revision {
		e.answer = &a
	}
	c[a.ID] = e
}

// Revised takes an event of answer.revised.
func (c Cache) Revised(r schemas.Revision) {
	e := c[r.AnswerID]
	if e.revision == nil || r.Revision > e.revision.Revision {
		e.revision = &r
	}
	c[r.AnswerID] = e
}

// Quotes returns the words that may be shown today for an answer, or for whichever answer has taken its place.
// It returns none for an answer that is withdrawn, or whose successor has not come yet: old words are never served.
func (c Cache) Quotes(id string) []schemas.Quote {
	e := c[id]
	var state, successor string
	var quotes []schemas.Quote
	if e.answer != nil {
		state, successor, quotes = e.answer.State, e.answer.SupersededBy, e.answer.Quotes
	}
	if r := e.revision; r != nil && (e.answer == nil || r.Revision > e.answer.Revision) {
		state, successor, quotes = r.State, r.SupersededBy, r.NewQuotes
	}
	switch state {
	case schemas.StateLive, schemas.StateReconfirmed:
		return quotes
	case schemas.StateSuperseded:
		return c.Quotes(successor)
	}
	return nil
}
