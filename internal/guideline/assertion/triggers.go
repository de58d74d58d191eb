package assertion

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// A trigger is a kind of cue that gives a status to the words within its reach.
type trigger struct {
	status clinical.Status
	// ahead and behind are the most words that may stand between the cue and a finding that follows or precedes it.
	// A negative number means that it does not reach that way.
	ahead, behind int
	// ends names the cues that cut its reach ahead.
	ends []string
	// lists is set if it is understood to cover a whole list, as "denies" is and "no" is not.
	lists bool
}

var (
	endsAny      = []string{"but", "resumes", "correction"}
	endsNegation = append([]string{"affirms"}, endsAny...)
	endsPast     = append([]string{"began"}, endsNegation...)
)

var triggers = map[string]trigger{
	"no":       {status: clinical.Absent, ahead: 5, behind: -1, ends: endsNegation},
	"denies":   {status: clinical.Absent, ahead: 5, behind: -1, ends: endsNegation, lists: true},
	"retracts": {status: clinical.Absent, ahead: 3, behind: -1, ends: endsNegation},
	"absent":   {status: clinical.Absent, ahead: -1, behind: 0},
	"unsure":   {status: clinical.Uncertain, ahead: 4, behind: -1, ends: endsNegation},
	"unasked":  {status: clinical.Hypothetical, ahead: 4, behind: -1, ends: endsNegation},
	"unknown":  {status: clinical.Hypothetical, ahead: -1, behind: 0},
	"supposed": {status: clinical.Hypothetical, ahead: 8, behind: -1, ends: endsAny, lists: true},
	"pending":  {status: clinical.Hypothetical, ahead: 4, behind: 3, ends: endsNegation},
	"past":     {status: clinical.Historical, ahead: 3, behind: -1, ends: endsPast},
	"long-ago": {status: clinical.Historical, ahead: 1, behind: 4, ends: endsPast},
	"stopped":  {status: clinical.Settled, ahead: -1, behind: 7},
	"days-ago": {status: clinical.Settled, ahead: -1, behind: 5},
	"family":   {status: clinical.Others, ahead: 5, behind: -1, ends: endsNegation},
	"theirs":   {status: clinical.Others, ahead: 6, behind: -1, ends: endsAny},
}

// precedence orders the statuses where several cues reach one finding: "her mother had no cough" is about her mother.
var precedence = []clinical.Status{clinical.Others, clinical.Hypothetical, clinical.Absent, clinical.Historical, clinical.Uncertain, clinical.Settled, clinical.Present}

// A reach says how plainly a cue bears on a finding.
type reach int

const (
	beyond reach = iota
	// arguable is for a bare entry after a comma: nobody can tell whether "no fever, cough" denies the cough.
	arguable
	within
	adjacent
	// worded is for a phrase that is itself a denial.
	worded
)

// byCues returns the status that the cues of its sentence give to tokens start to end.
func (r *Reader) byCues(start, end int, kind Kind) (Verdict, reach) {
	best, strength := Verdict{}, beyond
	first, last := r.Sentence(start)
	const farthest = 50 // beyond the reach of any cue, even over a list
	for _, cue := range r.Starting(max(first, start-farthest), min(last, end+farthest)) {
		t, known := triggers[cue.Name]
		if !known || cue.Kind != clinical.Cue || !kind.heeds(cue.Name, t.status) {
			continue
		}
		how := beyond
		switch {
		case cue.End <= start || cue.Is("theirs") && cue.Start < start:
			how = r.reachAhead(cue, t, start, end)
		case cue.Start >= end:
			how = r.reachBehind(cue, t, start, end)
		case cue.Start >= start && cue.Is("no") && kind == Finding && r.inGap(cue, start):
			// "Nipple has no discharge" is plain. A phrase that the tagger found may mean what it says by its "not".
			how = adjacent
			if slices.ContainsFunc(r.Starting(start, end), func(m clinical.Mention) bool { return m.Guessed && m.Uses(cue.Start) }) {
				how = arguable
			}
		}
		if how != beyond && t.status == clinical.Historical && r.isRecentYear(cue) {
			how = arguable
		}
		firmer := how > arguable && strength <= arguable
		alike := (how > arguable) == (strength > arguable)
		if how != beyond && (strength == beyond || firmer || alike && slices.Index(precedence, t.status) <= slices.Index(precedence, best.Status)) {
			best, strength = Verdict{Status: t.status, Cue: &cue}, how
		}
	}
	return best, strength
}

// inGap reports whether a cue is no word of the phrase that starts at a token, as the "not" of "not eating" is.
func (r *Reader) inGap(cue clinical.Mention, start int) bool {
	return !slices.ContainsFunc(r.Starting(start, cue.End), func(m clinical.Mention) bool { return m.Kind != clinical.Cue && !m.Guessed && m.Uses(cue.Start) })
}

func (r *Reader) reachAhead(cue clinical.Mention, t trigger, start, end int) reach {
	from := min(cue.End, start)
	if t.ahead < 0 || r.CueIn(from+1, start, t.ends...) || r.CueIn(from, start, "but") || t.status == clinical.Absent && r.deniesSomethingElse(cue, start, end) {
		return beyond
	}
	entry := start
	for entry > from && !r.Tokens[entry-1].Joins() {
		entry--
	}
	signs := r.signsIn(from, start)
	if entry == from {
		switch {
		case start-from > t.ahead+signs:
			return beyond
		case signs > 0 && r.signsIn(from, start-1) > 0 && !t.lists || signs > 0 && t.status == clinical.Absent:
			return arguable // a list with no commas
		case start-from <= 1:
			return adjacent
		}
		return within
	}
	// The finding is a later entry of a list, which is over at the first entry that is described or dated.
	joiner := r.Tokens[entry-1]
	switch {
	case r.CueIn(from, start, "duration") && t.status == clinical.Absent, entry-from > 4*t.ahead:
		return beyond
	case joiner.IsOneOf("or / nor"):
		return within
	case joiner.IsOneOf("( )") || entry != start || end < len(r.Tokens) && !r.Tokens[end].Joins():
		return beyond
	case t.lists || r.closedByOr(end):
		return within
	case signs > 0 || cue.Is("past", "family"):
		return arguable
	}
	return beyond
}

func (r *Reader) reachBehind(cue clinical.Mention, t trigger, start, end int) reach {
	first, _ := r.Clause(start)
	gap := r.Tokens[end:cue.Start]
	// A date is no end if it tells when the finding began.
	dated := t.status == clinical.Historical || cue.Is("days-ago")
	_, last := r.Clause(cue.Start)
	switch {
	case len(gap) > t.behind, r.signsIn(end, cue.Start) > 0, dated && r.CueIn(first, last, "began"):
		return beyond
	case !cue.Is("stopped") && slices.ContainsFunc(gap, func(k clinical.Token) bool { return k.IsOneOf(", and but with") }):
		return beyond
	case len(gap) <= 1:
		return adjacent
	}
	return within
}

// signsIn counts the symptoms and tests that lie within tokens start to end.
func (r *Reader) signsIn(start, end int) (n int) {
	for _, m := range r.Starting(start, end) {
		if m.End <= end && (m.Kind == clinical.Measure || m.Kind == clinical.Sign && !clinical.HasTrait(m.Name, "context") && m.Name != "symptom") {
			n++
		}
	}
	return n
}

// deniesSomethingElse holds for "no better cough", "did not help his cough" and "never had a cough before", which take it for granted.
func (r *Reader) deniesSomethingElse(cue clinical.Mention, start, end int) bool {
	if cue.Is("retracts") || cue.End > start {
		return false
	}
	_, last := r.Clause(end)
	return cue.End < start && r.Tokens[cue.End].IsOneOf("change improvement better worse") ||
		slices.ContainsFunc(r.Tokens[cue.End:start], func(t clinical.Token) bool { return t.IsOneOf("the his her their my this why since explain") }) ||
		slices.ContainsFunc(r.Tokens[min(end, last):last], func(t clinical.Token) bool { return t.IsOneOf("until till before") }) ||
		slices.ContainsFunc(r.Starting(cue.End, start), func(m clinical.Mention) bool {
			return m.End < start && m.Kind == clinical.Sign && clinical.HasTrait(m.Name, "context")
		})
}

func (r *Reader) closedByOr(from int) bool {
	words := 0
	for at := from; at < len(r.Tokens) && !r.Tokens[at].EndsSentence(); at++ {
		switch r.Tokens[at].Word {
		case "or":
			return !r.CueIn(from, at, "no", "denies", "but", "affirms", "duration")
		case ",":
			words = 0
		default:
			if words++; words > 4 {
				return false
			}
		}
	}
	return false
}

// markYears makes a cue of each year before this one. A result such as "CA125 2010" is told from a date by its reader.
func (r *Reader) markYears() {
	for at, t := range slices.Clone(r.Tokens) {
		named := slices.ContainsFunc(r.Mentions, func(m clinical.Mention) bool { return m.Kind == clinical.Measure && m.End == at })
		isValue := named && (at+1 == len(r.Tokens) || !r.Tokens[at+1].IsNumber && !r.Tokens[at+1].IsOneOf(": was"))
		switch {
		case !t.IsNumber || len(t.Word) != 4 || t.Number < 1930 || t.Number > float64(r.year) || isValue:
		case t.Number < float64(r.year):
			r.Guess(clinical.Meaning{Kind: clinical.Cue, Name: "long-ago"}, at, at+1)
		default:
			r.Guess(clinical.Meaning{Kind: clinical.Cue, Name: "date"}, at, at+1)
		}
	}
}

// isRecentYear reports whether a cue names last year, which may be a few days ago.
func (r *Reader) isRecentYear(cue clinical.Mention) bool {
	return r.Tokens[cue.Start].Number == float64(r.year-1) || strings.EqualFold(r.Words(cue.Start, cue.End), "last year")
}

// ownDenial returns a denial among tokens start to end, or a word such as "normal" that follows them in their clause.
func (r *Reader) ownDenial(start, end int) *clinical.Mention {
	_, last := r.Clause(end - 1)
	for _, cue := range r.Starting(start, min(last, end+4)) {
		if cue.Is("no") && cue.Start < end || cue.Is("normal", "absent") && !r.CueIn(start, cue.Start, "no", "but") {
			return &cue
		}
	}
	return nil
}
