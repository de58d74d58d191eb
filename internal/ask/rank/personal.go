package rank

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// farAlong is how people say that they are pregnant without the word: "at 30 weeks", "8 months along".
	// Its group holds a word that makes the weeks something else.
	farAlong = regexp.MustCompile(`(?i)\b(?:weeks|wks|months) (?:along|gone)\b|` +
		`\b(?:at|am|i['’]?m|is|she['’]?s|about|now) \d\d? ?(?:weeks|wks?)\b(?:[ -]+(old|ago|of age|after|post|since|in|into|on|out)\b)?`)
	statedAge = regexp.MustCompile(`(?i)\b(\d{1,3})[ -]?(?:(?:years?|yrs?)[ -]old|y/?o|((?:month|week|day)s?[ -]old))\b`)
)

// populations names, as a label would, the groups of patients that an account implies.
func populations(account string) (names []string) {
	const adult, elderly = 18, 65
	if m := farAlong.FindStringSubmatch(account); m != nil && m[1] == "" {
		names = append(names, "pregnancy")
	}
	if m := statedAge.FindStringSubmatch(account); m != nil {
		switch years, _ := strconv.Atoi(m[1]); {
		case m[2] != "" || years < adult:
			names = append(names, "pediatric")
		case years >= elderly:
			names = append(names, "geriatric")
		}
	}
	return names
}

// SearchPersonal starts a search for the sections that bear on someone's account of their own case.
func (d *Document) SearchPersonal(topic string, names []string) *Search {
	s := d.Search(strings.Join(append([]string{topic}, populations(topic)...), ". "), names)
	// The cross-encoder finds no passage like a story, so it reads only the words that the label has a use for.
	var gist []string
	for _, p := range s.found {
		if p.inLabel > 0 && p.label != "" && !isNumber(p.said) && (p.role != everyday || p.idea != "") {
			gist = append(gist, p.label)
		}
	}
	s.text, s.personal = strings.Join(gist, " "), true
	return s
}

// Guiding narrows a pool of candidates to those that could make a lead, the likeliest first.
func (s *Search) Guiding(pool []Candidate) []Candidate {
	pool = slices.DeleteFunc(slices.Clone(pool), func(c Candidate) bool { return s.gain(c.Ref, nil) == 0 })
	slices.SortStableFunc(pool, func(a, b Candidate) int { return cmp.Compare(s.worth(b), s.worth(a)) })
	// One long section must not fill the shortlist.
	const mostOfASection = 3
	taken := map[int]int{}
	return slices.DeleteFunc(pool, func(c Candidate) bool {
		taken[c.Section]++
		return taken[c.Section] > mostOfASection
	})
}
