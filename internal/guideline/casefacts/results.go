package casefacts

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

func (s *sentence) readMeasures() {
	for _, m := range s.mentions {
		switch {
		case m.Is("size") && s.hasMole():
			size := m.Numbers[0]
			if s.Tokens[m.End-1].Word[0] == 'c' {
				size *= 10
			}
			value := clinical.Exactly(size)
			s.record("diameter", clinical.Reading{Value: &value, Said: s.Words(m.Start, m.End)})
		case m.Kind == clinical.Measure && m.Name != "diameter":
			if reading, ok := s.result(m); ok {
				s.record(m.Name, reading)
			}
		}
	}
}

func (s *sentence) hasMole() bool {
	isMole := func(f *clinical.Finding) bool { return f.What == "pigmented-lesion" && f.Present == clinical.Yes }
	return slices.ContainsFunc(s.found, func(p placed) bool { return isMole(p.Finding) }) || len(s.symptoms(s.start, s.end)) == 0 && slices.ContainsFunc(s.latest, isMole)
}

func (s *sentence) record(measure string, reading clinical.Reading) {
	s.stated.Readings = maps.Clone(s.stated.Readings)
	if s.stated.Readings == nil {
		s.stated.Readings = map[string]clinical.Reading{}
	}
	if old := s.stated.Readings[measure]; reading.Value != nil || old.Value == nil || s.correctedBetween(0, s.end) {
		s.stated.Readings[measure] = reading
	}
}

// result finds a test's value after its name or, failing that, a word such as "raised" beside it.
func (s *sentence) result(measure clinical.Mention) (clinical.Reading, bool) {
	end := s.end
	for _, m := range s.mentions {
		if m.Start >= measure.End && (m.Kind == clinical.Measure && m.Name != measure.Name || m.Kind == clinical.Sign) {
			end = min(end, m.Start)
		}
	}
	name := clinical.Label(measure.Name)
	if at := s.valueAt(measure, end); at >= 0 {
		comparison := ""
		for _, cue := range s.mentions {
			if cue.Kind == clinical.Cue && cue.End == at && clinical.Comparisons[cue.Name] != "" {
				comparison = clinical.Comparisons[cue.Name]
			}
		}
		value := clinical.Bounded(comparison, s.Tokens[at].Number)
		return clinical.Reading{Value: &value, Said: fmt.Sprintf("%s %s", name, value)}, true
	}
	first, last := s.clause(measure.Start)
	for at := max(first, measure.Start-4); at < measure.Start-1; at++ {
		// "Scores 4 on the checklist" puts the value first.
		if t := s.Tokens[at]; t.IsNumber && (s.Tokens[at+1].Word == "on" || strings.HasPrefix(s.Tokens[at+1].Word, "point")) {
			value := clinical.Exactly(t.Number)
			return clinical.Reading{Value: &value, Said: fmt.Sprintf("%s %s", name, value)}, true
		}
	}
	for _, cue := range s.mentions {
		beside := cue.End == measure.Start || cue.Start >= measure.End && cue.Start < min(last, end, measure.End+5)
		if !cue.Is("high", "low", "normal") || !beside || s.cueIn(first, last, "pending") {
			continue
		}
		level, said := cue.Name, s.Words(cue.Start, cue.End)
		if s.cueIn(cue.Start-1, cue.Start, "no") {
			level, said = map[string]string{"high": "normal", "low": "normal", "normal": "high"}[level], "not "+said
		}
		return clinical.Reading{Level: level, Said: name + " " + said}, true
	}
	return clinical.Reading{}, false
}

// valueAt returns the token of the result: the first number after the name, unless a later one is "now" or a correction.
func (s *sentence) valueAt(measure clinical.Mention, end int) int {
	const reach = 7
	found := -1
	for at := measure.End; at < end; at++ {
		inOtherPhrase := slices.ContainsFunc(s.mentions, func(m clinical.Mention) bool {
			return m.Uses(at) && (m.Kind == clinical.Measure || m.Is("duration", "rate", "age", "age-female", "age-male", "age-months", "size"))
		})
		t := s.Tokens[at]
		isYear := t.Number >= 1990 && t.Number <= 2100 && s.Tokens[at-1].Word == "in"
		// FIT is also reported in ng/ml, which is another scale.
		otherUnit := measure.Name == "fit" && at+1 < s.end && s.Tokens[at+1].Word == "ng"
		if !t.IsNumber || inOtherPhrase || isYear || otherUnit || s.Tokens[at-1].Word == "not" || s.Tokens[at-1].Word == "x" {
			continue
		}
		_, last := s.clause(measure.End - 1)
		inReach := at-measure.End <= reach && (at < last || at-last <= 2 && !s.cueIn(measure.End, last, "pending") || s.Tokens[last].Word == "(")
		if found < 0 && inReach || found >= 0 && s.cueIn(at-3, at, "now", "correction") && s.Tokens[at-1].Word != "(" && !s.cueIn(found, at, "normal") {
			found = at
		}
	}
	return found
}
