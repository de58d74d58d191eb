package drug

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/text/words"
)

// Strength is an amount beside a name, such as "500 mg", "100 mg/5 mL", "875-125", "U-100" or "24 HR".
type Strength struct {
	Written  string
	From, To int // tokens, to excluded
	// Keys holds one key for each amount of drug. A volume, a count or a time has none.
	Keys []string
	// Unit is empty for a bare number, which may as well be a part of a brand name.
	Unit string
}

const (
	numberPattern = `(?:\d{1,3}(?:,\d{3})+|\d+(?:[.,]\d+)?|\.\d+)`
	unitPattern   = `(?:(?:m?c?g|[uµμ]g|gm|(?:milli|micro)?grams?|meq|mmol|units?|unt|i?u|percent|ml|oz|hr?s?|hours?|actuat|ct|count)\b|%)`
	perPattern    = `(?:ml|l|gm?|mg|grams?|act\w*|inh\w*|spray|dose|hr?|hour|day|vial)\b`
)

// The groups are: the amounts, their unit, the amount and unit that they are in, and the amount of "U-100".
var strengthPattern = regexp.MustCompile(`(?i)(` + numberPattern + `(?: ?[-–/] ?` + numberPattern + `)*)(?:[ -]?(` + unitPattern + `))?` +
	`(?: ?(?:/|per |in ) ?(` + numberPattern + `)? ?(` + perPattern + `))?|\bu-?(\d+)\b`)

var (
	number    = regexp.MustCompile(numberPattern)
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+$`)
	// inMilligrams converts units of mass, and a percentage to milligrams in a gram or milliliter.
	inMilligrams = map[string]float64{
		"g": 1000, "gm": 1000, "gram": 1000, "mcg": 0.001, "ug": 0.001, "µg": 0.001, "μg": 0.001, "microgram": 0.001, "%": 10, "percent": 10,
	}
	hours     = words.NewSet("h", "hr", "hour")
	notAmount = words.NewSet("ml", "oz", "actuat", "ct", "count")
)

// FindStrengths returns the strengths that are made of whole tokens of a text.
func FindStrengths(text string, tokens []Token) (found []Strength) {
	for _, at := range strengthPattern.FindAllStringSubmatchIndex(text, -1) {
		group := func(i int) string { return strings.ToLower(text[max(0, at[2*i]):max(0, at[2*i+1])]) }
		s := Strength{Written: text[at[0]:at[1]], From: -1, Unit: strings.TrimSuffix(group(2), "s")}
		for i, t := range tokens {
			if t.Start < at[1] && at[0] < t.End {
				if s.To = i + 1; s.From < 0 {
					s.From = i
				}
			}
		}
		if s.From < 0 || tokens[s.From].Start < at[0] || tokens[s.To-1].End > at[1] {
			continue
		}
		if group(5) != "" {
			s.Unit, s.Keys = "unit", []string{strengthKey(parseNumber(group(5)))}
		}
		amounts, per, perUnit := group(1), group(3), group(4)
		if per != "" && perUnit == "mg" && s.Unit == "mg" { // two ingredients, and no concentration
			amounts, per, perUnit = amounts+"/"+per, "", ""
		}
		if !hours[s.Unit] && !notAmount[s.Unit] {
			for _, amount := range number.FindAllString(amounts, -1) {
				s.Keys = append(s.Keys, strengthKey(concentration(parseNumber(amount), s.Unit, per, perUnit)))
			}
		}
		found = append(found, s)
	}
	return found
}

func parseNumber(text string) float64 {
	if thousands.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	}
	value, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64) // the pattern admits only numbers
	return value
}

// concentration is an amount in milligrams, or in its own unit, for one item, milliliter or gram.
func concentration(amount float64, unit, per, perUnit string) float64 {
	if factor, ok := inMilligrams[unit]; ok {
		amount *= factor
	}
	if divisor := parseNumber(per); divisor > 0 {
		amount /= divisor
	}
	if perUnit == "mg" {
		amount *= 1000
	}
	return amount
}

// strengthKey rounds to three digits, as RxNorm does.
func strengthKey(amount float64) string {
	return key("strength:", strconv.FormatFloat(math.Abs(amount), 'g', 3, 64))
}

// strengthKeys returns the keys of a strength in a label's product data, such as "125 mg in 5 mL":
// the number as it stands, the amount, and the concentration.
func strengthKeys(strength string) []string {
	top, bottom, _ := strings.Cut(strings.ToLower(strength), " in ")
	value, unit, _ := strings.Cut(top, " ")
	per, perUnit, _ := strings.Cut(bottom, " ")
	amount := parseNumber(value)
	if amount == 0 {
		return nil
	}
	return words.AppendNew(nil, strengthKey(amount), strengthKey(concentration(amount, unit, "", "")), strengthKey(concentration(amount, unit, per, perUnit)))
}

// IsRange reports whether two amounts, as in "5-10 mg", are likelier a range of doses than two ingredients' strengths.
func (s Strength) IsRange() bool {
	amounts := number.FindAllString(s.Written, -1)
	if len(s.Keys) != 2 || strings.Contains(s.Written, "/") {
		return false
	}
	const widest = 10
	low, high := parseNumber(amounts[0]), parseNumber(amounts[1])
	return low < high && high <= widest*low
}
