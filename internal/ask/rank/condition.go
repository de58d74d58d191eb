package rank

import (
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
)

// doubt is how far a passage is taken to meet a word that may be only the asker's way of putting things.
const doubt = 0.6

var (
	// technical are the endings of diseases, procedures, analytes and drugs.
	technical = regexp.MustCompile(`^\w{3,}(itis|[aeo]sis|ia|oma|pathy|ectomy|otomy|oscopy|plasty|rrhea|ism|ase|ol|ine|[^a]in|ide|one|ate|ab|ib|vir|pril|tan|pam|ium)s?$`)
	// opensCondition stands before what a question is limited to: "dose for gout", "interact with tea".
	opensCondition = regexp.MustCompile(`^(for|in|with|during|after|treats?|treating|causes?|causing|cures?|prevents?|helps?|affects?|contains?|about|had|have|get|reported|on)$`)
	determiner     = regexp.MustCompile(`^(a|an|the|my|your|some|any|severe|mild|acute|chronic)$`)
)

// surelyBinds tells a condition from a turn of phrase, for a lay word or one that is in no list. Were every such word a
// condition, one "spoonful" that the label lacks would refuse a question that it answers.
func surelyBinds(word string, before []string, previous concept, topic string) bool {
	if technical.MatchString(word) || strings.ContainsAny(word, "0123456789") || previous.inSlot {
		return true
	}
	if len(before) > 0 && strings.Contains(topic, " "+strings.ToUpper(word[:1])+word[1:]) {
		return true // a proper noun
	}
	return inSlot(before)
}

func inSlot(before []string) bool {
	for _, word := range slices.Backward(before) {
		if !determiner.MatchString(word) {
			return opensCondition.MatchString(word)
		}
	}
	return false
}

// productRole corrects the role of a route or form by the label's own products. One that they all have is no
// condition, since a label need not repeat it. One that none has is a condition, however plain the word.
func (d *Document) productRole(c concept, name string) role {
	having := 0
	for _, p := range d.Label.Products {
		if describes(p, name) {
			having++
		}
	}
	switch {
	case c.topic != nil || len(d.Label.Products) == 0:
		return c.role
	case having == len(d.Label.Products):
		return everyday
	case having == 0 && name == "oral":
		return binding
	}
	return c.role
}

func describes(p spl.Product, name string) bool {
	return strings.Contains(" "+strings.Join(splitWords(p.Form+" "+strings.Join(p.Routes, " ")), " ")+" ", " "+name+" ")
}
