package clinical

import (
	"fmt"
	"slices"
	"strings"
)

// A pattern matches a run of tokens. The syntax is described at the top of vocabulary.txt.
type pattern struct {
	word     string       // a single element, if choices is empty
	choices  [][]*pattern // alternatives, each a sequence
	optional bool
}

const longestGap = 4

// gapStops are the words that a gap may not hide, because they negate or start something else.
var gapStops = strings.Fields("no not never without nor denies denied nil but and or with normal")

type patternParser struct {
	parts   []string
	classes map[string]*pattern
}

func parsePattern(text string, classes map[string]*pattern) (*pattern, error) {
	spaced := strings.NewReplacer("(", " ( ", ")", " ) ", "[", " [ ", "]", " ] ", "|", " | ").Replace(text)
	p := patternParser{parts: strings.Fields(spaced), classes: classes}
	return p.choices("")
}

func (p *patternParser) choices(closer string) (*pattern, error) {
	group := &pattern{choices: [][]*pattern{nil}, optional: closer == "]"}
	for len(p.parts) > 0 {
		part := p.parts[0]
		p.parts = p.parts[1:]
		element := &pattern{word: part}
		var err error
		switch {
		case part == closer:
			return group, nil
		case part == "|":
			group.choices = append(group.choices, nil)
			continue
		case part == ")" || part == "]":
			err = fmt.Errorf("unexpected %q", part)
		case part == "(":
			element, err = p.choices(")")
		case part == "[":
			element, err = p.choices("]")
		case part[0] == '{':
			if element = p.classes[strings.Trim(part, "{}")]; element == nil {
				err = fmt.Errorf("unknown class %s", part)
			}
		}
		if err != nil {
			return nil, err
		}
		last := len(group.choices) - 1
		group.choices[last] = append(group.choices[last], element)
	}
	if closer != "" {
		return nil, fmt.Errorf("missing %q", closer)
	}
	return group, nil
}

// walk visits every single element.
func (p *pattern) walk(visit func(word string)) {
	if p.choices == nil {
		visit(p.word)
	}
	for _, sequence := range p.choices {
		for _, element := range sequence {
			element.walk(visit)
		}
	}
}

// openers lists the elements with which a sequence can start, and says whether it can also be empty.
func openers(sequence []*pattern) (words []string, empty bool) {
	for _, element := range sequence {
		skippable := element.optional || element.word == "^"
		if element.choices == nil && !skippable {
			words = append(words, element.word)
		}
		for _, choice := range element.choices {
			more, none := openers(choice)
			words, skippable = append(words, more...), skippable || none
		}
		if !skippable {
			return words, false
		}
	}
	return words, true
}

// match calls found for each way in which sequence matches at position at, with the tokens that it used.
func match(sequence []*pattern, tokens []Token, at int, used []int, found func(end int, used []int)) {
	if len(sequence) == 0 {
		found(at, used)
		return
	}
	first := sequence[0]
	rest := func(end int, used []int) { match(sequence[1:], tokens, end, used, found) }
	switch {
	case first.choices != nil:
		for _, choice := range first.choices {
			match(choice, tokens, at, used, rest)
		}
		if first.optional {
			rest(at, used)
		}
	case first.word == "^":
		if at == 0 || tokens[at-1].EndsClause() {
			rest(at, used)
		}
	case first.word == "$":
		if at == len(tokens) || tokens[at].EndsClause() || tokens[at].Word == "and" || tokens[at].Word == "but" {
			rest(at, used)
		}
	case first.word == ">#":
		if at < len(tokens) && tokens[at].IsNumber {
			rest(at, used)
		}
	case first.word == "~":
		for end := at; end <= min(at+longestGap, len(tokens)); end++ {
			rest(end, used)
			if end < len(tokens) && (tokens[end].EndsClause() || slices.Contains(gapStops, tokens[end].Word)) {
				break
			}
		}
	case at < len(tokens) && matchesWord(first.word, tokens[at]):
		rest(at+1, append(used, at))
	}
}

func matchesWord(element string, t Token) bool {
	switch {
	case element == "#":
		return t.IsNumber
	case element[0] >= 'A' && element[0] <= 'Z':
		return t.Capitals && strings.EqualFold(element, t.Word)
	case element[len(element)-1] == '*':
		return strings.HasPrefix(t.Word, element[:len(element)-1])
	default:
		return t.Word == element || len(element) > 2 && strings.TrimSuffix(t.Word, "s") == element
	}
}
