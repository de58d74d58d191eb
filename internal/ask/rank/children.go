package rank

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The reranker takes "under 3" for "3 to 11", and an adult's dose for a child's where the label gives no other.
// Either mistake is an overdose, so such units are not left to it.
var (
	askedOfChildren = regexp.MustCompile(`(?i)\b(pa?ediatric|peds|child|children|kids?|infants?|neonat\w+|newborns?|toddlers?)\b`)
	askedUnderAge   = regexp.MustCompile(`(?i)(?:under|below|younger than|less than|<) ?(?:age |the age of )?(\d+)(?: ?(?:years?|yrs?|yo|y)\b|[?.,]|$)`)
	givesDose       = regexp.MustCompile(`(?i)\d ?(mg|mcg|g|units?|ml)\b`)
	ofChildren      = regexp.MustCompile(`(?i)pediatric|child|infant|neonat|newborn|adolescent|juvenile|\bages?d?\b|\byears?\b|months? (old|of age)|\bkg\b|m2|m²|\blbs?\b|weigh`)
	fromAge         = regexp.MustCompile(`(?i)\b(\d+)(?: years?)?(?: of age)?(?: (?:and|or) (?:older|above|over)| ?(?:to|through|and|-|–) ?(?:less than |under |< ?)?\d+ years?)`)
	belowAge        = regexp.MustCompile(`(?i)(under|below|younger than|less than|<) ?(the age of )?\d+ (years|months)|months|birth|neonat|infant|not (been )?(established|recommended)`)
)

// dosesOthers reports whether the question is about children, and a unit gives a dose that is not for them.
func (s *Search) dosesOthers(u *unit) bool {
	if !askedOfChildren.MatchString(s.topic) || strings.Contains(strings.ToLower(s.topic), "adult") || !givesDose.MatchString(u.text) {
		return false
	}
	said := s.doc.section(u).Path + "\n" + s.doc.Quoted(u.Ref)
	if !ofChildren.MatchString(said) {
		// A label for children alone need not say so with each dose.
		return u.declared.has("dosage") && slices.ContainsFunc(s.doc.units, func(other unit) bool {
			return other.declared.has("dosage") && strings.Contains(strings.ToLower(other.text), "adult") || other.declared.has("pediatric")
		})
	}
	asked, floors := askedUnderAge.FindStringSubmatch(s.topic), fromAge.FindAllStringSubmatch(said, -1)
	if asked == nil || floors == nil || belowAge.MatchString(fromAge.ReplaceAllString(said, "")) {
		return false
	}
	under, _ := strconv.Atoi(asked[1])
	return !slices.ContainsFunc(floors, func(floor []string) bool {
		from, _ := strconv.Atoi(floor[1])
		return from < under
	})
}
