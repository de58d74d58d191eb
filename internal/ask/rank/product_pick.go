package rank

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
)

const (
	decimal      = `(?:\d{1,3}(?:,\d{3})+|\d*\.?\d+)`
	strengthUnit = `(?:(?:mg|milligrams?|mcg|ug|µg|μg|micrograms?|g|grams?|meq|iu|units?)\b|%)`
)

var (
	// listedStrength ends an active ingredient's line: "10 mg" or "125 mg in 5 mL".
	listedStrength = regexp.MustCompile(` (\d*\.?\d+) (\S+)(?: in (\d*\.?\d+)(?: (\S+))?)?$`)
	// askedStrength is "10 mg", "5/325", "875-125 mg" or "40 mg/0.4 mL", in lower case.
	askedStrength = regexp.MustCompile(`(` + decimal + `(?:[ -]?` + strengthUnit + `)?(?: ?[/-] ?` + decimal + `(?: ?` + strengthUnit + `)?)*?)` +
		`(?:(?:/ ?| in )(` + decimal + `)? ?(ml)\b|$|[^\w/.%-]|\.(?:\s|$))`)
	spacedStrength = regexp.MustCompile(`(\d) (` + strengthUnit + `)`)
	closedStrength = regexp.MustCompile(`(\d)(\pL)`)
	askedAmount    = regexp.MustCompile(`(` + decimal + `)[ -]?(` + strengthUnit + `)?`)
	askedNDC       = regexp.MustCompile(`\b\d{4,5}[- ][\d*]{3,4}(?:[- ][\d*]{1,2})?\b|\b\d{10,11}\b`)
	// notStrength is a date, a version or a set id.
	notStrength = regexp.MustCompile(`\b\d{4}-\d\d-\d\d\b|\bversion \d+|\b[0-9a-f]{8}(?:-[0-9a-f]{4,12}){4}\b`)
)

var milligrams = map[string]float64{"mg": 1, "milligram": 1, "mcg": 1e-3, "ug": 1e-3, "µg": 1e-3, "μg": 1e-3, "microgram": 1e-3, "g": 1e3, "gram": 1e3}

type amount struct {
	value float64
	unit  string
}

func newAmount(value, unit string) amount {
	n, _ := strconv.ParseFloat(strings.ReplaceAll(value, ",", ""), 64) // the patterns admit only numbers, or nothing
	return amount{n, strings.TrimSuffix(strings.ToLower(unit), "s")}
}

// strength is one that a question names. A combination has several amounts, and a liquid the volume that holds them.
type strength struct {
	said    string
	amounts []amount
	volume  float64
	// sure is false for a bare number, which may be a count or part of a name.
	sure bool
}

func strengthsIn(text string) (found []strength) {
	// The pattern is lazy, so "5 mg / 325 mg" must not be able to end at a space.
	text = spacedStrength.ReplaceAllString(strings.NewReplacer(" /", "/", " per ", "/").Replace(text), "$1$2")
	for _, m := range askedStrength.FindAllStringSubmatch(text, -1) {
		s := strength{said: closedStrength.ReplaceAllString(strings.TrimRight(m[0], " ?.,;:!)\n"), "$1 $2")}
		for _, part := range askedAmount.FindAllStringSubmatch(m[1], -1) {
			s.amounts = append(s.amounts, newAmount(part[1], part[2]))
			s.sure = s.sure || part[2] != "" || len(s.amounts) > 1
		}
		if m[3] != "" {
			if s.volume = newAmount(m[2], "").value; s.volume == 0 {
				s.volume = 1
			}
		}
		found = append(found, s)
	}
	return found
}

// has reports whether each amount of a strength is that of one of the product's active ingredients.
// Unless exact is set, the same concentration in another volume will do.
func (p product) has(s strength, exact bool) bool {
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-3*b }
	return !slices.ContainsFunc(s.amounts, func(asked amount) bool {
		return !slices.ContainsFunc(p.named(activeLine), func(l productLine) bool {
			m := listedStrength.FindStringSubmatch(l.value)
			if m == nil {
				return false
			}
			top, per, value := newAmount(m[1], m[2]), newAmount(m[3], m[4]), asked.value
			switch {
			case asked.unit == "%":
				return (per.unit == "ml" || per.unit == "g") && near(value*10*per.value, top.value*milligrams[top.unit])
			case milligrams[asked.unit] > 0 && milligrams[top.unit] > 0:
				value *= milligrams[asked.unit] / milligrams[top.unit]
			case asked.unit != "" && milligrams[asked.unit] != milligrams[top.unit]:
				return false
			}
			if s.volume == 0 || per.unit != "ml" {
				return near(value, top.value)
			}
			return near(value/s.volume, top.value/per.value) && (!exact || near(value, top.value))
		})
	})
}

func (p product) hasNDC(ndc string) bool {
	codes := []string{p.code()}
	for _, l := range p.named(packageLine) {
		code, _, _ := strings.Cut(l.value, " ")
		codes = append(codes, code)
	}
	asked := drug.NDCKeys(strings.NewReplacer(" ", "-", "*", "0").Replace(ndc))
	return slices.ContainsFunc(codes, func(code string) bool {
		return slices.ContainsFunc(drug.NDCKeys(code), func(key string) bool { return slices.Contains(asked, key) })
	})
}

// pick returns the products that a question singles out by NDC, strength, form or name, which is all if it names
// none, and the strengths in it that none of them has.
func (d *Document) pick(question string) (picked []product, unmet []strength) {
	question, picked = notStrength.ReplaceAllString(strings.ToLower(question), " "), d.products
	narrow := func(fits func(product) bool) bool {
		kept := slices.DeleteFunc(slices.Clone(picked), func(p product) bool { return !fits(p) })
		if len(kept) > 0 {
			picked = kept
		}
		return len(kept) > 0
	}
	question = askedNDC.ReplaceAllStringFunc(question, func(ndc string) string {
		if narrow(func(p product) bool { return p.hasNDC(ndc) }) {
			return " "
		}
		return ndc
	})
	// A second form or strength either narrows the first ("5 mg tablets") or adds to it ("5 mg and 10 mg").
	mostOf := func(tests []func(product) bool) {
		met := func(p product) int {
			return len(slices.DeleteFunc(slices.Clone(tests), func(test func(product) bool) bool { return !test(p) }))
		}
		most := met(slices.MaxFunc(picked, func(a, b product) int { return met(a) - met(b) }))
		narrow(func(p product) bool { return met(p) == most })
	}
	var byWord, byStrength []func(product) bool
	generic := stems(splitWords(d.Label.GenericName)) // products of one label spell it differently
	for _, word := range splitWords(question) {
		if stem := stems([]string{word})[0]; !isNumber(word) && !framing(word) && !slices.Contains(generic, stem) {
			byWord = append(byWord, func(p product) bool { return slices.Contains(p.description(), stem) })
		}
	}
	mostOf(byWord)
	asked := strengthsIn(question)
	for _, s := range asked {
		exact := slices.ContainsFunc(picked, func(p product) bool { return p.has(s, true) })
		switch {
		case !s.sure && !followsName(question, s.said, d.products):
		case slices.ContainsFunc(picked, func(p product) bool { return p.has(s, exact) }):
			byStrength = append(byStrength, func(p product) bool { return p.has(s, exact) })
		case s.sure && !strings.Contains(strings.ToLower(d.Label.DrugName), s.said):
			unmet = append(unmet, s)
		}
	}
	mostOf(byStrength)
	return picked, unmet
}

// followsName tells "Eliquis 5" from "a bottle of 5".
func followsName(question, number string, products []product) bool {
	said := splitWords(question)
	at := slices.Index(said, splitWords(number)[0])
	return at > 0 && slices.ContainsFunc(products, func(p product) bool { return slices.Contains(splitWords(p.heading), said[at-1]) })
}

// couldBeContent reports whether a strength may be what a whole vial or syringe holds, where the data gives a concentration.
func (s strength) couldBeContent(products []product) bool {
	return s.volume == 0 && slices.ContainsFunc(products, func(p product) bool {
		return slices.ContainsFunc(p.named(activeLine), func(l productLine) bool { return strings.HasSuffix(l.value, " in 1 mL") })
	})
}
