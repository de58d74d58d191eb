package criteria

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/edition"
)

type parser struct {
	edition *edition.Edition
	ages    map[string]clinical.Range
	// current is the recommendation being read, and reading the chain of cross-references that led to it.
	current edition.Recommendation
	reading []string
}

// A clause is the condition of a sentence or a list item. From loosest to tightest, it is joined by: the people and
// ages that open it; ", or" and "or if"; "and", "with" and "if"; "or" and commas.
type clause struct {
	*parser
	text  *clinical.Text
	items []item
	// inherited holds the qualities that a lead-in gives its whole list.
	inherited [][]string
	usedItems bool
}

func (p *parser) clause(text string, items []item) Criterion { return p.clauseWith(text, items, nil) }

func (p *parser) clauseWith(text string, items []item, qualities [][]string) Criterion {
	c := &clause{parser: p, text: lexicon().Scan(strings.ReplaceAll(asides.ReplaceAllString(text, ""), "(see ", "see ")), items: items, inherited: qualities}
	rest := symbols(c.text)
	var parts []Criterion
	// An opening age governs every alternative, unless a later one has an age of its own.
	for len(rest) > 0 && (rest[0].Kind == clinical.Group || rest[0].Is("and", "comma", "article") || isAge(rest[0]) && !slices.ContainsFunc(rest[1:], isAge)) {
		parts, rest = append(parts, c.person(rest[0])), rest[1:]
	}
	var alternatives []Criterion
	for _, alternative := range cut(rest, "strong-or") {
		var conjuncts []Criterion
		carry := false
		for _, conjunct := range cut(alternative, "and") {
			conjuncts = append(conjuncts, c.phrase(conjunct, &carry))
		}
		alternatives = append(alternatives, all(conjuncts...))
	}
	parts = append(parts, atLeast(1, alternatives...))
	if !c.usedItems {
		parts = append(parts, c.list(0, nil, ""))
	}
	return all(parts...)
}

func isAge(m clinical.Mention) bool {
	return m.Kind == clinical.Cue && strings.HasPrefix(m.Name, "age-")
}

func (c *clause) person(m clinical.Mention) Criterion {
	if isAge(m) {
		comparison := map[string]string{"age-from": ">=", "age-to": "<=", "age-under": "<", "age-over": ">"}[m.Name]
		if m.Name == "age-between" {
			return Age{Range: clinical.Range{Min: m.Numbers[0], Max: m.Numbers[1]}}
		}
		return Age{Range: clinical.Bounded(comparison, m.Numbers[0])}
	}
	if m.Kind != clinical.Group || m.Name == "people" {
		return nil
	}
	if sex := clinical.Trait(m.Name, "sex"); sex != nil {
		return Sex(sex[0])
	}
	if ages, defined := c.ages[m.Name]; defined {
		return Age{Range: ages, Group: m.Name}
	}
	return Unchecked{Text: c.text.Words(m.Start, m.End)}
}

// phrase reads what lies between two "and"s. carry says whether the phrase before it was of something unexplained.
func (c *clause) phrase(s []clinical.Mention, carry *bool) Criterion {
	s = slices.DeleteFunc(slices.Clone(s), func(m clinical.Mention) bool { return m.Kind == reference && !hasCue(s, "refers") })
	var result Criterion
	switch {
	case !slices.ContainsFunc(s, func(m clinical.Mention) bool { return !m.Is("comma", "article") }):
		return nil
	case slices.ContainsFunc(s, func(m clinical.Mention) bool { return m.Kind == unknownWord }):
	case isAge(s[0]) || s[0].Kind == clinical.Group:
		return all(c.person(s[0]), c.phrase(s[1:], carry))
	case hasCue(s, "list", "list-of", "list-all"):
		result = c.leadIn(s)
	case s[0].Is("refers"):
		result = c.references(s[1:])
	case slices.ContainsFunc(s, func(m clinical.Mention) bool { return m.Kind == clinical.Measure }):
		result = c.threshold(s)
	default:
		result = c.signs(s, carry)
	}
	if result == nil {
		return c.unchecked(s)
	}
	return result
}

func hasCue(s []clinical.Mention, cues ...string) bool {
	return slices.ContainsFunc(s, func(m clinical.Mention) bool { return m.Is(cues...) })
}

func (c *clause) unchecked(s []clinical.Mention) Criterion {
	var u Unchecked
	start, end := len(c.text.Tokens), 0
	for _, m := range s {
		from, to := m.Extent()
		start, end = min(start, from), max(end, to)
		if m.Kind == clinical.Sign && m.Name != "symptom" {
			u.About = append(u.About, clinical.Thing{What: m.Name, Where: m.Places()[0]})
		}
	}
	u.Text = c.text.Words(start, end)
	// A list under wording that was not understood goes with it.
	if hasCue(s, "list", "list-of", "list-all") {
		for _, leaf := range Leaves(c.list(0, nil, "")) {
			if sign, ok := leaf.(Sign); ok {
				u.About = append(u.About, sign.Thing)
			}
		}
	}
	return u
}

// leadIn reads the words that announce a list, which say how many are needed and of what kind.
func (c *clause) leadIn(s []clinical.Mention) Criterion {
	need, site := 0, ""
	var qualities [][]string
	for _, m := range s {
		switch {
		case m.Is("list"):
			need = 1
		case m.Is("list-of"):
			need = int(m.Numbers[0])
		case m.Is("list-all"):
			need = len(c.items)
		case m.Is("basis"):
			qualities = append(qualities, []string{"persistent", "frequent"})
		case m.Kind == clinical.Quality && !m.Denied:
			qualities = append(qualities, []string{m.Name})
			site = namedSite(c.text.Words(m.Start, m.End))
		case m.Kind == clinical.Sign && clinical.IsA("examination-finding", m.Name) && m.Sites == nil, m.Is("comma", "article"):
		default:
			return nil
		}
	}
	return c.list(max(need, 1), qualities, site)
}

// namedSite finds the site inside a quality, as in "in one nipple only".
func namedSite(phrase string) string {
	for word := range strings.FieldsSeq(phrase) {
		if slices.Contains(clinical.Trait(word, "kind"), clinical.Site) {
			return word + " "
		}
	}
	return ""
}

// list reads the clause's items. If need is zero, their own "or" or "and" says how many are needed.
func (c *clause) list(need int, qualities [][]string, site string) Criterion {
	c.usedItems = true
	var parts []Criterion
	joiners := map[string]bool{}
	for i, entry := range c.items {
		children := entry.children
		// Several lead-ins can share the sub-list that stands under the last of them.
		for j := i + 1; children == nil && j < len(c.items) && strings.Contains(entry.text, "the following"); j++ {
			children = c.items[j].children
		}
		text := entry.text
		if site != "" {
			text += " of the " + site
		}
		parts = append(parts, c.clauseWith(text, children, slices.Concat(c.inherited, qualities)))
		if i+1 < len(c.items) && entry.joiner != "" {
			joiners[entry.joiner] = true
		}
	}
	switch {
	case need > 0:
		return atLeast(need, parts...)
	case len(parts) < 2 || joiners["and"] && !joiners["or"]:
		return all(parts...)
	case joiners["or"] && !joiners["and"]:
		return atLeast(1, parts...)
	}
	return Unchecked{Text: `a list that does not say whether it means "and" or "or"`}
}

// references reads a range of other recommendations as any of their criteria.
func (c *clause) references(s []clinical.Mention) Criterion {
	s = slices.DeleteFunc(slices.Clone(s), func(m clinical.Mention) bool { return m.Is("comma") })
	if len(s) == 0 || len(s) > 2 || s[0].Kind != reference || s[len(s)-1].Kind != reference {
		return nil
	}
	var parts []Criterion
	for _, r := range c.edition.Recommendations {
		if edition.CompareIDs(s[0].Name, r.ID) <= 0 && edition.CompareIDs(r.ID, s[len(s)-1].Name) <= 0 {
			own, _ := c.own(r)
			parts = append(parts, own)
		}
	}
	return atLeast(1, parts...)
}

// threshold reads "FIT of at least 10", "score of 3 or more" and a reference to a table of ages.
func (c *clause) threshold(s []clinical.Mention) Criterion {
	// An "or" before the test starts an alternative of its own.
	at := slices.IndexFunc(s, func(m clinical.Mention) bool { return m.Kind == clinical.Measure })
	if or := slices.IndexFunc(s[:at], func(m clinical.Mention) bool { return m.Is("or") }); or >= 0 {
		return atLeast(1, c.phrase(s[:or], new(bool)), c.phrase(s[or+1:], new(bool)))
	}
	var values []float64
	comparison := ""
	for _, m := range s {
		switch {
		case m.Kind == number:
			values = append(values, m.Numbers[0])
		case m.Kind == clinical.Cue && clinical.Comparisons[m.Name] != "":
			comparison = clinical.Comparisons[m.Name]
		case m.Is("upward"):
			comparison = ">="
		case m.Is("downward"):
			comparison = "<="
		case m.Is("table") && len(c.current.Annexes) > 0:
			return byAge(s[at].Name, c.current.Annexes[0].Text)
		case (m.Kind != clinical.Measure || m.Name != s[at].Name) && !m.Is("article", "normal", "high", "comma"):
			return nil
		}
	}
	if len(values) != 1 || comparison == "" {
		return nil
	}
	limit := Threshold{s[at].Name, clinical.Bounded(comparison, values[0])}
	if limit.Measure == "checklist" && len(c.current.Annexes) > 0 {
		annex := c.current.Annexes[0].Text
		c.current.Annexes = nil // a feature that names the checklist must not open it again
		return c.checklist(limit, annex)
	}
	return limit
}
