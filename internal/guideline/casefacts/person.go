package casefacts

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

const oldest = 120

// The ways in which a sex is known, least certain first.
const pronoun, noun, organs = 1, 2, 3

func (s *sentence) readPerson() {
	for _, m := range s.mentions {
		if m.Kind != clinical.Cue {
			continue
		}
		if strings.HasPrefix(m.Name, "age") && !s.readAge(m) {
			continue
		}
		s.readSex(m)
	}
}

func (s *sentence) readSex(m clinical.Mention) {
	sex, rank := strings.TrimPrefix(m.Name, "age-"), noun
	switch word := s.Tokens[m.Start].Word; {
	case m.Is("trans-man"):
		sex, rank = clinical.Female, organs
	case m.Is("trans-woman"):
		sex, rank = clinical.Male, organs
	case sex != clinical.Female && sex != clinical.Male, s.cueIn(m.Start-1, m.Start, "no"):
		return
	case m.Is("female", "male") && len(word) == 1 && !s.standsAlone(m):
		return
	case slices.Contains([]string{"she", "her", "he", "his", "him", "son", "daughter", "wife", "husband"}, word):
		rank = pronoun
	}
	if rank > s.sexStated || rank == noun && s.sexStated == noun && s.correctedBetween(0, m.Start) {
		s.stated.Sex, s.sexStated = sex, rank
		if rank == organs {
			s.stated.SexBasis = fmt.Sprintf("Recommendations for %s organs were checked, on the assumption that the patient retains them.", sex)
		}
	}
}

func (s *sentence) standsAlone(m clinical.Mention) bool {
	first, last := s.clause(m.Start)
	return first == m.Start && last == m.End
}

// readAge takes a message's first age, or a later one that is called a correction or is the first to come with a sex.
func (s *sentence) readAge(m clinical.Mention) bool {
	corrected := s.correctedBetween(0, m.End)
	before, withSex := "", m.Is("age-female", "age-male")
	if m.Start > 0 {
		before = s.Tokens[m.Start-1].Word
	}
	// A date, a former age or a limit is not the patient's age.
	if slices.Contains([]string{"not", "at", "since", "from", "until", "for", "x", "over", "under", "/", ">", "<"}, before) || s.hasAge && !corrected && (s.ageHasSex || !withSex) {
		return false
	}
	age, said := clinical.Range{}, "under 1"
	switch {
	case m.Is("age-loose") && !s.isPlainlyAge(m, corrected):
		return false
	case m.Is("age-male") && m.Numbers[0] <= 18 && !s.Tokens[m.End-1].Capitals && s.Tokens[m.End-1].Word == "m" && m.End < s.end &&
		slices.Contains([]string{"history", "hx", "ago"}, s.Tokens[m.End].Word):
		return false // months
	case m.Is("age-infant"):
		if s.stated.Age != nil || s.Has("age", "age-female", "age-male", "age-months", "age-weeks") || s.Has("female") && !s.cueIn(m.End, m.End+1, "female") && m.Start > 1 {
			return false
		}
		age, said = clinical.Range{Max: 1}, "under 2"
	case m.Is("age-decade"):
		age = clinical.Range{Min: m.Numbers[0], Max: m.Numbers[0] + 9}
		said = age.String()
	case m.Is("age-months"):
		age, said = clinical.Exactly(math.Floor(m.Numbers[0]/12)), fmt.Sprintf("%v months", m.Numbers[0])
	case !m.Is("age-weeks"):
		age = clinical.Exactly(math.Floor(m.Numbers[0]))
		said = age.String()
	}
	if age.Min > oldest {
		return false
	}
	s.stated.Age, s.stated.AgeSaid, s.hasAge, s.ageHasSex = &age, said, true, withSex || s.cueIn(m.End, m.End+1, "female", "male")
	return true
}

// isPlainlyAge judges a number that stands alone, or follows "she is".
func (s *sentence) isPlainlyAge(m clinical.Mention, corrected bool) bool {
	if slices.ContainsFunc(s.mentions, func(o clinical.Mention) bool {
		measured := o.Kind == clinical.Measure && o.End <= m.Start && m.Start-o.End <= 2 && !s.Tokens[o.End].IsNumber
		return measured || o.Is("duration", "size", "rate") && o.Start < m.End && o.End > m.Start
	}) {
		return false
	}
	if m.End < s.end && slices.Contains([]string{"kg", "stone", "st", "lb", "lbs", "feet", "ft"}, s.Tokens[m.End].Word) {
		return false
	}
	return s.stated.Age == nil || s.stated.Age.Min != s.stated.Age.Max || corrected || !s.Tokens[m.Start].IsNumber || len(m.Numbers) > 1
}
