package casefacts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/assertion"
	"github.com/labelwire/labelwire/internal/guideline/casetagger"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// A result is a value that tokens start to end give to a test, whose name may stand elsewhere.
type result struct {
	value
	measure    string
	name       *clinical.Mention
	start, end int
	verdict    assertion.Verdict
}

func (s *sentence) readResults() {
	var results []result
	for _, m := range s.mentions {
		if m.Kind == clinical.Measure && m.Name != "diameter" && !s.used[m.Start] {
			results = append(results, s.resultsOf(m)...)
		}
	}
	for at := s.start; at < s.end; at++ {
		if measure := s.unnamed(at); measure != "" {
			results = append(results, s.numberAt(at, measure, nil))
		}
	}
	for len(results) > 0 {
		measure := results[0].measure
		own := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.measure != measure })
		results = slices.DeleteFunc(results, func(r result) bool { return r.measure == measure })
		s.record(measure, own)
	}
}

// valueLabel is the tagger's label for a test's value.
func valueLabel(measure string) []string {
	if casetagger.Knows(measure) {
		return []string{casetagger.Value + measure}
	}
	return []string{casetagger.Value + casetagger.Vital, casetagger.Value + casetagger.Lab}
}

// isFree reports whether a token is a number that may be a test's value.
func (s *sentence) isFree(at int, measure string) bool {
	t := s.Tokens[at]
	if !t.IsNumber || s.used[at] || s.covers(at, func(m clinical.Mention) bool { return m.Kind == clinical.Measure }) {
		return false
	}
	if limits := clinical.Trait(measure, "range"); limits != nil {
		low, _ := strconv.ParseFloat(limits[0], 64)
		high, _ := strconv.ParseFloat(limits[1], 64)
		if t.Number < low || t.Number > high {
			return false
		}
	}
	return !s.inCue(at, "reference", "units", "request", "long-ago", "size") &&
		(!s.inCue(at, "duration", "rate", "date") && (at == 0 || s.Tokens[at-1].Word != "x") || s.odds(at, 0, valueLabel(measure)...) >= sure)
}

// resultsOf finds a test's values after its name or, failing that, before it, or a word such as "raised" beside it.
func (s *sentence) resultsOf(name clinical.Mention) (results []result) {
	const reach = 7
	measure, end := name.Name, s.end
	if measure == otherTest {
		measure = strings.ToLower(s.Words(name.Start, name.End))
	}
	for _, m := range s.Starting(name.End, s.end) {
		if m.Kind == clinical.Measure || m.Kind == clinical.Sign && m.Name != unlisted {
			end = min(end, m.Start)
		}
	}
	first, last := s.Clause(name.End - 1)
	for at := name.End; at < end; at++ {
		if !s.isFree(at, measure) {
			continue
		}
		p := s.odds(at, -1, valueLabel(measure)...)
		near := results == nil && at-name.End <= reach && (at < last || at-last <= 2 && !s.CueIn(name.End, last, "pending") || s.Tokens[last].Word == "(")
		if near && (p < 0 || p > 0.05 || at-name.End <= 1) || p >= likely || p < 0 && results != nil && s.CueIn(at-2, at, "later", "earlier", "past", "no", "correction") {
			results = append(results, s.numberAt(at, measure, &name))
		}
	}
	for at := name.Start - 1; at >= max(first, name.Start-5) && results == nil; at-- {
		// "Scores 4 on the checklist" puts the value first.
		if s.isFree(at, measure) && (s.odds(at, 0, valueLabel(measure)...) >= likely || s.Tokens[at+1].IsOneOf("on point points")) {
			results = append(results, s.numberAt(at, measure, &name))
		}
	}
	if level, ok := s.levelOf(name, measure, min(end, last)); ok && results == nil {
		results = append(results, level)
	} else if ok {
		s.use(level.start, level.end)
	}
	if verdict := s.context.Of(name.Start, name.End, assertion.Report); results != nil || !verdict.Status.Counts() || s.CueIn(first, last, "request") {
		s.use(name.Start, name.End)
		s.useCue(verdict)
	}
	if results == nil && name.Name != otherTest && !clinical.HasTrait(measure, "acute") {
		s.awaited = measure
	} else if s.awaited == measure {
		s.awaited = ""
	}
	return results
}

// unnamed returns the test of a number that has no name beside it: the one that was just asked for, the one whose value
// it corrects, or the one that the tagger takes it for.
func (s *sentence) unnamed(at int) string {
	if !s.isFree(at, "") {
		return ""
	}
	if measure, asked := strings.CutPrefix(s.message.Answers, resultPrefix); asked && s.isBare(at) {
		return measure
	}
	label := s.labelAt(at)
	measure, isValue := strings.CutPrefix(label, casetagger.Value)
	if s.awaited != "" && s.isFree(at, s.awaited) && (isValue || s.isBare(at) || s.Has("report")) && !s.hasMeasure() {
		return s.awaited
	}
	var known []string
	newest := 0
	for id, values := range s.values {
		measure, isResult := strings.CutPrefix(id, resultPrefix)
		last := values[len(values)-1]
		switch {
		case !isResult || !s.isFree(at, measure):
		case s.replaces(at, last):
			return measure
		case last.From.Message > newest:
			known, newest = []string{measure}, last.From.Message
		case last.From.Message == newest:
			known = append(known, measure)
		}
	}
	switch {
	case isValue && s.values[ResultID(measure)] != nil:
		return measure
	case len(known) == 1 && (isValue || s.isBare(at) && s.Has("correction")) && (s.Has("correction", "later") || s.isBare(at)):
		return known[0]
	case isValue && slices.ContainsFunc(s.Mentions, func(m clinical.Mention) bool { return m.Kind == clinical.Measure && m.Name == measure }):
		return measure
	}
	return ""
}

func (s *sentence) hasMeasure() bool {
	return slices.ContainsFunc(s.mentions, func(m clinical.Mention) bool { return m.Kind == clinical.Measure })
}

func (s *sentence) numberAt(at int, measure string, name *clinical.Mention) result {
	r := result{measure: measure, name: name, start: at, end: at + 1}
	comparison := ""
	for _, cue := range s.Starting(at-3, at) {
		if cue.Kind == clinical.Cue && cue.End == at && clinical.Comparisons[cue.Name] != "" {
			comparison, r.start = clinical.Comparisons[cue.Name], cue.Start
		}
	}
	if (measure == "systolic" || measure == "gcs" || measure == "checklist") && at+2 < s.end && s.Tokens[at+1].Word == "/" && s.Tokens[at+2].IsNumber {
		r.end = at + 3
	}
	for _, cue := range s.Starting(r.end, r.end+1) {
		if cue.Is("units") || cue.Is("nothing") && s.Tokens[cue.Start].IsOneOf("ug mcg microgram micrograms") {
			r.end = max(r.end, cue.End)
		}
	}
	n := clinical.Bounded(comparison, s.Tokens[at].Number)
	r.Value, r.verdict = &n, s.context.Of(at, at+1, assertion.Report)
	if name == nil && s.message.Answers == ResultID(measure) {
		r.verdict = assertion.Verdict{}
	}
	return s.worded(r)
}

func (s *sentence) levelOf(name clinical.Mention, measure string, end int) (result, bool) {
	for _, cue := range s.Starting(name.Start-3, min(end, name.End+5)) {
		if !cue.Is("high", "low", "normal", "abnormal") || cue.End != name.Start && cue.Start < name.End || s.used[cue.Start] {
			continue
		}
		r := result{measure: measure, name: &name, start: cue.Start, end: cue.End}
		r.Level = cue.Name
		if cue.Is("abnormal") {
			r.Level = clinical.Abnormal(measure)
		}
		if s.CueIn(cue.Start-1, cue.Start, "no") {
			r.Level, r.start = map[bool]string{true: clinical.Abnormal(measure), false: clinical.Normal}[cue.Is("normal")], cue.Start-1
		}
		r.verdict = s.context.Of(min(r.start, name.Start), max(r.end, name.End), assertion.Report)
		return s.worded(r), true
	}
	return result{}, false
}

// worded gives a result the clinician's words, and accounts for them.
func (s *sentence) worded(r result) result {
	s.use(r.start, r.end)
	s.useCue(r.verdict)
	r.From, r.Said = s.span(r.start, r.end), clinical.Label(r.measure)+" "+s.Words(r.start, r.end)
	if r.name == nil {
		return r
	}
	r.Said = s.Words(r.name.Start, r.name.End) + " " + s.Words(r.start, r.end)
	start, end := min(r.start, r.name.Start), max(r.end, r.name.End)
	if between := s.Tokens[min(r.end, r.name.End):max(r.start, r.name.Start, min(r.end, r.name.End))]; len(between) <= 3 && !slices.ContainsFunc(between, func(t clinical.Token) bool { return t.IsNumber }) {
		r.From = s.span(start, end)
	}
	return r
}

// record takes the sentence's values of one test. The latest stands, and where that is not plain they all do.
func (s *sentence) record(measure string, results []result) {
	id := ResultID(measure)
	isLater := func(r result) bool {
		first, last := s.Clause(r.start)
		return s.CueIn(max(first, r.start-4), r.start, "later") || s.CueIn(r.end, min(last, r.end+1), "later") && s.Tokens[r.end].Word != "to"
	}
	// With no tagger, "was 3, now 8" is ordered by its wording alone.
	dated := s.tags == nil && slices.ContainsFunc(results, isLater)
	// A value that may be current is not replaced by a later one: both stand.
	doubted := slices.ContainsFunc(results, func(r result) bool { return r.verdict.Doubt != "" })
	var earlier []result
	for _, r := range results {
		if r.measure == s.awaited {
			s.awaited = ""
		}
		unit := s.Tokens[min(r.start+1, r.end-1)].Word
		// A positive FIT is not undone by a later one, unless it is long past.
		stands := clinical.HasTrait(measure, "lasting") && r.verdict.Status == clinical.Historical && (r.verdict.Cue == nil || !r.verdict.Cue.Is("long-ago"))
		switch {
		case slices.Contains(clinical.Trait(measure, "other-unit"), unit):
			s.Raise(Doubt{From: r.From, About: id, Why: "not used, since it is in a unit that cannot be converted", Ask: "What is " + nameOf(id) + " in its usual unit?"})
		case r.verdict.Status == clinical.Absent && r.verdict.Doubt == "":
		case !stands && (r.verdict.Status == clinical.Historical && (r.verdict.Doubt == "" || r.verdict.Cue != nil) || dated && !isLater(r)):
			earlier = append(earlier, r)
		case !stands && !r.verdict.Status.Counts() && r.verdict.Status != clinical.Historical:
			s.Raise(Doubt{From: r.From, Why: whySetAside[r.verdict.Status]})
		default:
			how := beside
			if s.corrected(0, r.start) || s.contrasted(r.end) {
				how = corrects
			} else if isLater(r) && r.verdict.Doubt == "" && !doubted && !clinical.HasTrait(measure, "lasting") {
				how = follows
			}
			s.offer(id, r.value, how)
			if guessed := r.name == nil && s.message.Answers != id && how != corrects || r.name != nil && r.name.Guessed && r.name.Name != otherTest && s.Tokens[r.name.Start].Word != "hr"; guessed || r.verdict.Doubt != "" {
				s.Raise(Doubt{From: r.From, About: id, Why: cmp.Or(r.verdict.Doubt, "read as a value of "+nameOf(id))})
			}
		}
	}
	for _, r := range earlier {
		s.setAsideEarlier(id, r.value)
	}
}

// readSizes takes a size as a mole's diameter, or else as a detail of the finding that it describes.
func (s *sentence) readSizes() {
	for _, m := range s.mentions {
		if !m.Is("size") {
			continue
		}
		for _, f := range s.described(clinical.Mention{Meaning: clinical.Meaning{Name: "growing"}, Start: m.Start, End: m.End}) {
			s.replaceDetail(f, m, sizeWords)
			if f.What != "pigmented-lesion" {
				continue
			}
			size := clinical.Exactly(slices.Max(m.Numbers))
			if s.Tokens[m.End-1].Word[0] == 'c' {
				size = clinical.Exactly(10 * size.Min)
			}
			how := beside
			if s.corrected(0, m.Start) {
				how = corrects
			}
			s.offer(ResultID("diameter"), value{Reading: clinical.Reading{Value: &size, Said: s.Words(m.Start, m.End), From: s.span(m.Start, m.End)}}, how)
		}
	}
}

// readHeartRates takes the "HR" of "BP 120/80 HR 165" for what it is, and not for the hours of "80 hr".
func (m *reading) readHeartRates() {
	for at, t := range m.Tokens[:max(0, len(m.Tokens)-1)] {
		if t.Word == "hr" && m.Tokens[at+1].IsNumber && at > 0 && m.Tokens[at-1].IsNumber {
			m.Mentions = slices.DeleteFunc(m.Mentions, func(o clinical.Mention) bool { return o.Uses(at) })
			m.Guess(clinical.Meaning{Kind: clinical.Measure, Name: "pulse"}, at, at+1)
		}
	}
}
