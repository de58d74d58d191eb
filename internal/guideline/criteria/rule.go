package criteria

import (
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/edition"
)

// Rule is a recommendation with what was derived from it.
type Rule struct {
	edition.Recommendation
	// Site is the cancer that it concerns, if it concerns one.
	Site   string
	Action Action
	// Criteria is nil for general advice, which can be looked up but is not matched against cases.
	Criteria Criterion
	// Scope holds the paragraphs under its headings that say whom it applies to.
	Scope []edition.Passage
}

var (
	sentenceEnd = regexp.MustCompile(`\.\)? (\(?\p{Lu}|\[)`)
	people      = regexp.MustCompile(`(?i)\b(people|adults|children|young people|women|men|woman|man)\b`)
	ifFirst     = regexp.MustCompile(`^If (.+?), ((?:arrange|make|refer|offer|consider|carry|measure|advise|request)\b.*)`)
	// purpose is the part of an action that can stand between the people and the "if" that starts their criteria.
	purpose   = regexp.MustCompile(`,? (?:using an?|(?:on|by|via|through) (?:an?|the) [\pL -]*pathway|for (?:immediate|urgent|very urgent|specialist|suspected|assessment))\b[^:]*?( if\b|$)`)
	appliesTo = regexp.MustCompile(`(?i)recommendations[^.]* apply (?:only )?to ([^.]+)\.`)
	ageSpan   = regexp.MustCompile(`(?i)\b(birth|\d+) to (\d+) years`)
	// asides explain, stress or give examples, and limit nothing.
	asides = regexp.MustCompile(`(?i), because .*|,? even (?:if|in) .*|, which is (?:a symptom of|associated with) [^:]*| ?[–-] particularly more than [^:]*|` +
		`\((?:especially|for example|women often|see (?:also|NICE)|unexplained [^()]* because)[^()]*\)|\((?:early satiety|['‘]?\pL+['’]?)\)| ?\[\d{4}[^\]]*\]`)
)

// Derive reads the criteria of each recommendation of an edition.
func Derive(e *edition.Edition) []Rule {
	p := &parser{ages: groupAges(e.Terms), edition: e}
	rules := make([]Rule, len(e.Recommendations))
	for i, r := range e.Recommendations {
		rule := Rule{Recommendation: r, Site: siteOf(r)}
		own, action := p.own(r)
		rule.Action = readAction(action)
		if own != nil {
			var scope Criterion
			scope, rule.Scope = p.scope(r, rule.Site)
			rule.Criteria = withScope(scope, own)
		}
		rules[i] = rule
	}
	return rules
}

func withScope(scope, own Criterion) Criterion {
	g, ok := all(scope, own).(Group)
	if !ok || g.Need != len(g.Parts) {
		return all(scope, own)
	}
	var parts []Criterion
	for _, part := range g.Parts {
		if !slices.ContainsFunc(parts, func(c Criterion) bool { return c.String() == part.String() }) {
			parts = append(parts, part)
		}
	}
	return all(parts...)
}

// groupAges reads the glossary. It does not define adults, who start where its children end.
func groupAges(terms []edition.Passage) map[string]clinical.Range {
	ages := map[string]clinical.Range{"adults": clinical.Bounded(">=", 18)}
	for _, term := range terms {
		if m := ageSpan.FindStringSubmatch(term.Text); m != nil {
			ages[strings.TrimPrefix(term.ID, "term-")] = clinical.Range{Min: parse(m[1]), Max: parse(m[2])}
		}
	}
	if children, ok := ages["children"]; ok {
		ages["adults"] = clinical.Bounded(">=", children.Max+1)
	}
	return ages
}

// siteOf prefers the nearest heading, unless the recommendation itself names another cancer first and not that one:
// converters misplace headings.
func siteOf(r edition.Recommendation) string {
	named := func(text string) (names []string) {
		for _, m := range lexicon().Scan(text).Mentions {
			if m.Kind == clinical.Condition && m.Name != "cancer" && clinical.IsA(m.Name, "cancer") {
				names = append(names, m.Name)
			}
		}
		return names
	}
	own := named(r.Text)
	for _, heading := range slices.Backward(r.Path) {
		if names := named(heading); names != nil {
			if own != nil && !slices.ContainsFunc(own, func(name string) bool { return clinical.IsA(name, names[0]) || clinical.IsA(names[0], name) }) {
				return own[0]
			}
			return names[0]
		}
	}
	return ""
}

// scope gathers the limits that a recommendation takes from its headings, their paragraphs and its organ.
func (p *parser) scope(r edition.Recommendation, site string) (Criterion, []edition.Passage) {
	var limits []Criterion
	var passages []edition.Passage
	if sex := clinical.Inherited(site, "sex"); sex != nil {
		limits = append(limits, Sex(sex[0]))
	}
	for _, intro := range r.Intros {
		if m := appliesTo.FindStringSubmatch(intro.Text); m != nil {
			limits, passages = append(limits, p.clause(m[1], nil)), append(passages, intro)
		}
	}
	heading := r.Path[len(r.Path)-1]
	if at := people.FindStringIndex(heading); at != nil {
		if limit, isAge := p.clause(heading[at[0]:], nil).(Age); isAge {
			limits = append(limits, limit)
		}
	}
	return all(limits...), passages
}

// own returns the criteria in a recommendation's own words, and the words of its action.
func (p *parser) own(r edition.Recommendation) (Criterion, string) {
	if slices.Contains(p.reading, r.ID) || len(p.reading) > 2 {
		return nil, ""
	}
	outer := p.current
	p.reading, p.current = append(p.reading, r.ID), r
	defer func() { p.reading, p.current = p.reading[:len(p.reading)-1], outer }()

	lead, rest, _ := strings.Cut(r.Text, "\n")
	sentences := strings.Split(sentenceEnd.ReplaceAllString(lead, "\n$1"), "\n")
	for i, sentence := range sentences {
		condition, action := split(sentence)
		var items []item
		if i == len(sentences)-1 {
			items = listOf(rest)
		}
		// "For people with X:" and "Offer the following" lead into a list of things to do.
		if strings.HasPrefix(sentence, "For ") || strings.Contains(action, "the following") {
			action, items = action+"\n"+rest, nil
		}
		c := p.clause(condition, items)
		a := readAction(action)
		if concrete(c) || c != nil && (a.Referral || a.Test) && siteOf(r) != "" {
			if r.Cut && i == len(sentences)-1 && (items != nil || rest == "") {
				c = all(c, Unchecked{Text: "the end of the recommendation, which this copy lacks"})
			}
			return c, action
		}
	}
	return nil, ""
}

// concrete reports whether criteria name anything that a patient can have.
func concrete(c Criterion) bool {
	return slices.ContainsFunc(Leaves(c), func(leaf Criterion) bool {
		switch leaf := leaf.(type) {
		case Sign:
			return leaf.Where != "" || !clinical.IsA("examination-finding", leaf.What)
		case Threshold, Checklist:
			return true
		}
		return false
	})
}

// split divides a sentence into its condition and its action.
func split(sentence string) (condition, action string) {
	if m := ifFirst.FindStringSubmatch(sentence); m != nil {
		return m[1], m[2]
	}
	at := people.FindStringIndex(sentence)
	if at == nil {
		action, condition, _ = strings.Cut(sentence, " if ")
		return condition, action
	}
	action, condition = sentence[:at[0]], asides.ReplaceAllString(sentence[at[0]:], "")
	return purpose.ReplaceAllString(condition, "$1"), action + purpose.FindString(condition)
}

// An item is one entry of a list, without the "or" or "and" that joins it to the next.
type item struct {
	text, joiner string
	children     []item
}

var itemEnd = regexp.MustCompile(`[.,;]?(?: (or|and))?$`)

func listOf(text string) []item {
	var items []item
	for line := range strings.SplitSeq(text, "\n") {
		body, isItem := strings.CutPrefix(strings.TrimLeft(asides.ReplaceAllString(line, ""), " "), "- ")
		if !isItem {
			break
		}
		m := itemEnd.FindStringSubmatch(body)
		entry := item{text: strings.TrimSuffix(body, m[0]), joiner: m[1]}
		if last := len(items) - 1; line[0] == ' ' && last >= 0 {
			items[last].children = append(items[last].children, entry)
			items[last].joiner = entry.joiner
		} else {
			items = append(items, entry)
		}
	}
	return items
}
