package casefacts

import (
	"fmt"
	"math"
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/assertion"
	"github.com/labelwire/labelwire/internal/guideline/casetagger"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

const oldest = 120

// The ways in which a sex is known, least certain first.
const byOrgan, byPronoun, byNoun, byBirth = 0, 1, 2, 3

var ageCues = []string{"age", "age-female", "age-male", "age-loose", "age-months", "age-weeks", "age-decade"}

var ageGroups = map[string]clinical.Range{"age-weeks": {}, "age-infant": {Max: 1}, "age-toddler": {Min: 1, Max: 3}, "age-teen": {Min: 13, Max: 19}}

func (m *reading) readPerson() {
	for at, t := range m.Tokens {
		if t.IsNumber && !m.used[at] {
			m.readAge(at)
		}
	}
	for _, cue := range m.Mentions {
		age, named := ageGroups[cue.Name]
		if !named || cue.Numbers != nil || m.odds(cue.Start, 0, casetagger.Person) >= likely {
			continue
		}
		if m.values[AgeID] == nil {
			m.offerAge(cue.Start, cue.End, age, age.String(), "")
		}
		m.use(cue.Start, cue.End)
	}
	for at := range m.Tokens {
		m.othersNamed = m.othersNamed || m.odds(at, 0, casetagger.Person) >= likely || m.tags == nil && m.inCue(at, "relative", "theirs")
		m.readSex(at)
	}
}

// readAge decides whether a number is the patient's age. The wording must say so unless the tagger does.
func (m *reading) readAge(at int) {
	var cue clinical.Mention
	for _, o := range m.Starting(at-4, at+1) {
		if o.Is(ageCues...) && o.Uses(at) && o.Numbers[0] == m.Tokens[at].Number && (cue.Name == "" || cue.Is("age-loose", "age-male") || o.Is("age-months")) {
			cue = o
		}
	}
	p, worded := m.odds(at, likely, casetagger.Age), cue.Name != "" && m.isWordedAsAge(cue, at)
	if m.message.Answers != "" && m.isBare(at) {
		if worded, p = m.message.Answers == AgeID, 0; worded {
			p = 1
		}
	}
	if m.isResult(at) && (p < sure || m.contrasted(at+1)) || m.inCue(at, "request", "size") || at > 0 && m.Tokens[at-1].Word == "/" && at > 1 && m.Tokens[at-2].IsNumber || m.tags == nil && !worded {
		return
	}
	known := m.values[AgeID] != nil
	if known && m.awaited != "" && (!worded || m.isBare(at) && !m.Has("correction")) {
		return
	}
	// "Jaundiced aged 19", of someone who is 56, dates the jaundice.
	if known && cue.Is("age") && cue.Start > 0 && m.Tokens[cue.Start].IsOneOf("age aged") && p < sure && m.Tokens[at].Number < m.values[AgeID][0].Value.Min && !m.corrected(0, at) {
		m.Guess(clinical.Meaning{Kind: clinical.Cue, Name: "long-ago"}, cue.Start, cue.End)
		m.doubt(cue.Start, cue.End, Doubt{Why: "set aside as an age in the past"})
		return
	}
	if plain := worded && !cue.Is("age-loose") && !m.mayBeMonths(cue); !plain && (worded && p < 0.1 || !worded && p < likely) {
		return
	}
	start, end := at, at+1
	if cue.Name != "" && !cue.Is("age-loose") {
		start, end = cue.Start, cue.End
	}
	age, said, end := m.ageAt(at, cue, end)
	doubt := ""
	if !worded && p < sure || worded && p < 0.1 {
		doubt = "read as the patient's age, which it may not be"
	}
	if age.Min <= oldest {
		m.offerAge(start, end, age, said, doubt)
	}
}

// isResult reports whether a number follows the name of a test, or is said in place of a test's value.
func (m *reading) isResult(at int) bool {
	for id, values := range m.values {
		if last := values[len(values)-1]; IsResult(id) && m.replaces(at, last) {
			return true
		}
	}
	return slices.ContainsFunc(m.Starting(at-4, at), func(o clinical.Mention) bool { return o.Kind == clinical.Measure && o.End == at })
}

// replaces holds for the 3 of "3 not 8", if the value is 8.
func (m *reading) replaces(at int, v value) bool {
	return m.contrasted(at+1) && v.Value != nil &&
		slices.ContainsFunc(m.Tokens[at+1:min(at+4, len(m.Tokens))], func(t clinical.Token) bool { return t.IsNumber && t.Number == v.Value.Min })
}

// isBare reports whether a number is all that the message says.
func (m *reading) isBare(at int) bool {
	for other, t := range m.Tokens {
		if other != at && !m.used[other] && !t.Joins() && !t.IsOneOf("< > it is was") && !m.inCue(other, "units", "correction") {
			return false
		}
	}
	return true
}

func (m *reading) isWordedAsAge(cue clinical.Mention, at int) bool {
	if cue.Start > 0 && m.Tokens[cue.Start-1].IsOneOf("at since from until for x over under / > <") {
		return false
	}
	if m.mayBeMonths(cue) {
		return m.values[AgeID] == nil && cue.Start == 0 && (cue.End == len(m.Tokens) || !m.Tokens[cue.End].IsOneOf("history hx ago"))
	}
	if !cue.Is("age-loose") {
		return true
	}
	measured := slices.ContainsFunc(m.Starting(at-4, at), func(o clinical.Mention) bool { return o.Kind == clinical.Measure && at-o.End <= 2 })
	weighed := at+1 < len(m.Tokens) && m.Tokens[at+1].IsOneOf("kg stone st lb lbs feet ft %")
	return !measured && !weighed && !m.inCue(at, "duration", "rate") && m.Tokens[at].Number == math.Floor(m.Tokens[at].Number)
}

// mayBeMonths holds for "2m", which is a boy of two or two months.
func (m *reading) mayBeMonths(cue clinical.Mention) bool {
	last := m.Tokens[cue.End-1]
	return cue.Is("age-male") && cue.End-cue.Start == 2 && last.Word == "m" && cue.Numbers[0] <= 24 && (!last.Capitals || m.values[AgeID] != nil)
}

// ageAt returns the age in years that a number stands for, how to show it, and where its words end.
func (m *reading) ageAt(at int, cue clinical.Mention, end int) (clinical.Range, string, int) {
	n, unit, unitEnd := m.Tokens[at].Number, "", at+2
	if at+2 < len(m.Tokens) && m.Tokens[at+1].Word == "/" && m.Tokens[at+2].IsOneOf("7 12 52") {
		unit, unitEnd = m.Tokens[at+2].Word, at+3
	} else if at+1 < len(m.Tokens) {
		unit = m.Tokens[at+1].Word
	}
	is := clinical.Token{Word: unit}.IsOneOf
	switch {
	case is("s"):
		age := clinical.Range{Min: n, Max: n + 9}
		return age, age.String(), max(end, unitEnd)
	case cue.Is("age-months") || is("12 month months mth mths mo mos") || is("m") && m.odds(at+1, 0, casetagger.Age) >= likely:
		return clinical.Exactly(math.Floor(n / 12)), fmt.Sprintf("%v months", n), max(end, unitEnd)
	case cue.Is("age-weeks") || is("52 7 week weeks wk wks day days") || is("w d") && n <= 24 && m.odds(at+1, 0, casetagger.Age) >= likely:
		return clinical.Exactly(math.Floor(n / 52)), m.Words(at, unitEnd), max(end, unitEnd)
	case is("y yr yrs year years yo"):
		end = max(end, unitEnd)
	}
	age := clinical.Exactly(math.Floor(n))
	return age, age.String(), end
}

func (m *reading) offerAge(start, end int, age clinical.Range, said, doubt string) {
	at := start + max(0, slices.IndexFunc(m.Tokens[start:end], func(t clinical.Token) bool { return t.IsNumber }))
	verdict := m.context.Of(at, at+1, assertion.Person)
	if m.use(start, end); !verdict.Status.Counts() {
		if verdict.Status == clinical.Absent && verdict.Cue != nil {
			m.use(verdict.Cue.Start, verdict.Cue.End)
		} else if verdict.Doubt != "" || m.values[AgeID] == nil && verdict.Status != clinical.Others {
			m.doubt(start, end, Doubt{Why: whySetAside[verdict.Status]})
		}
		m.markSexOfOthers(start, end, verdict)
		return
	}
	how := beside
	if m.corrected(0, end) || m.contrasted(end) {
		how = corrects
	}
	m.offer(AgeID, value{Reading: clinical.Reading{Value: &age, Said: said, From: m.span(start, end)}}, how)
	if doubt == "" {
		doubt = verdict.Doubt
	}
	if doubt != "" && len(m.values[AgeID]) == 1 {
		m.doubt(start, end, Doubt{About: AgeID, Why: doubt})
	}
}

// markSexOfOthers keeps the "F" of someone else's "72F" from being read as the patient's.
func (m *reading) markSexOfOthers(start, end int, verdict assertion.Verdict) {
	if verdict.Status == clinical.Others {
		m.othersNamed = true
	}
	m.Mentions = slices.DeleteFunc(slices.Clone(m.Mentions), func(o clinical.Mention) bool {
		return o.Start >= start && o.Start < end && o.Is("age-female", "age-male", "female", "male")
	})
}

// contrasted holds for the 54 of "54 not 45".
func (m *reading) contrasted(end int) bool {
	if end < len(m.Tokens) && m.Tokens[end].IsOneOf(", (") {
		end++
	}
	return end+1 < len(m.Tokens) && m.Tokens[end].Word == "not" && m.Tokens[end+1].IsNumber
}

func (m *reading) readSex(at int) {
	t := m.Tokens[at]
	v := value{Reading: clinical.Reading{From: m.span(at, at+1)}, rank: byNoun}
	trans := slices.IndexFunc(m.Mentions, func(o clinical.Mention) bool { return o.Is("trans-man", "trans-woman") && o.Uses(at) })
	switch label := m.labelAt(at); {
	case trans >= 0:
		cue := m.Mentions[trans]
		v.Level, v.rank, v.From = map[string]string{"trans-man": clinical.Female, "trans-woman": clinical.Male}[cue.Name], byBirth, m.span(cue.Start, cue.End)
		v.basis = fmt.Sprintf("Recommendations for %s organs were checked, on the assumption that the patient retains them.", v.Level)
	case t.IsOneOf("she her"):
		v.Level, v.rank = clinical.Female, byPronoun
	case t.IsOneOf("he his him"):
		v.Level, v.rank = clinical.Male, byPronoun
	case m.isSexNoun(at, clinical.Female), label == clinical.Female && m.odds(at, 0, label) >= sure:
		v.Level = clinical.Female
	case m.isSexNoun(at, clinical.Male), label == clinical.Male && m.odds(at, 0, label) >= sure:
		v.Level = clinical.Male
	default:
		return
	}
	m.use(at, at+1)
	if v.Said = v.Level; v.rank == byNoun && !m.context.Of(at, at+1, assertion.Person).Status.Counts() {
		return
	}
	known, how := m.values[SexID], beside
	switch {
	case v.rank == byPronoun && m.othersNamed && known != nil, len(known) > 0 && known[0].rank == byBirth:
		return
	case v.rank == byPronoun && len(known) > 1:
		return // a pronoun does not settle a conflict
	case len(known) == 1 && (v.rank == byBirth || known[0].rank <= byPronoun && v.rank == byNoun && m.othersNamed):
		delete(m.values, SexID)
	case m.corrected(0, at):
		how = corrects
	}
	m.offer(SexID, v, how)
}

func (m *reading) isSexNoun(at int, sex string) bool {
	t := m.Tokens[at]
	if t.IsNumber || !t.IsOneOf("f m yof yom") && !lexicon().Scan(t.Word).Has(sex) {
		return false
	}
	if m.odds(at, 0, casetagger.Person) >= likely {
		return false
	}
	if first, last := m.Clause(at); len(t.Word) == 1 && last-first > 1 {
		return m.used[at] && m.inCue(at, "age-"+sex)
	}
	return m.inCue(at, sex, "age-"+sex) || !m.used[at] && len(t.Word) > 1 && m.inCue(at, ageCues...)
}

// inferSex reads the sex from an organ. If another was stated, the two stand side by side.
func (m *reading) inferSex() {
	for _, f := range m.findings {
		sex := append(slices.Clone(clinical.Inherited(f.What, "sex")), clinical.Inherited(f.Where, "sex")...)
		known := m.values[SexID]
		if _, isNew := m.made[f]; !isNew || f.Present != clinical.Yes || sex == nil || slices.ContainsFunc(known, func(v value) bool { return v.Level == sex[0] }) ||
			f.Unsure && known != nil && known[0].rank >= byNoun {
			continue
		}
		v := value{Reading: clinical.Reading{Level: sex[0], Said: sex[0], From: f.From}, rank: byOrgan}
		v.basis = fmt.Sprintf("The sex was taken as %s from %s.", sex[0], f.Thing)
		if known == nil {
			v.basis = fmt.Sprintf("The sex was not stated, and was taken as %s from %s.", sex[0], f.Thing)
		}
		m.offer(SexID, v, beside)
	}
}
