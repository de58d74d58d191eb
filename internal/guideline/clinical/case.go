package clinical

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Truth is three-valued, because what a clinician has not said is not thereby denied.
type Truth int

// The order makes min a conjunction and max a disjunction.
const (
	No Truth = iota - 1
	Unknown
	Yes
)

// TruthOf turns a certainty into a Truth.
func TruthOf(yes bool) Truth {
	if yes {
		return Yes
	}
	return No
}

// Range is a closed interval. A limit that excludes its border holds the next number inside it.
type Range struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// Exactly is the range of one value.
func Exactly(n float64) Range { return Range{n, n} }

// Bounded is the range that a comparison (<, <=, > or >=) allows. Anything else gives the value itself.
func Bounded(comparison string, n float64) Range {
	switch comparison {
	case "<":
		return Range{0, math.Nextafter(n, -1)}
	case "<=":
		return Range{0, n}
	case ">":
		return Range{math.Nextafter(n, math.MaxFloat64), math.MaxFloat64}
	case ">=":
		return Range{n, math.MaxFloat64}
	}
	return Exactly(n)
}

// Within says whether a value known to lie in r lies in limit.
func (r Range) Within(limit Range) Truth {
	switch {
	case r.Min >= limit.Min && r.Max <= limit.Max:
		return Yes
	case r.Max < limit.Min || r.Min > limit.Max:
		return No
	}
	return Unknown
}

func (r Range) String() string {
	round := func(n float64) float64 { return math.Round(n*1e6) / 1e6 }
	low, high := strconv.FormatFloat(round(r.Min), 'f', -1, 64), strconv.FormatFloat(round(min(r.Max, 1e12)), 'f', -1, 64)
	switch {
	case r.Min == r.Max:
		return low
	case r.Max == math.MaxFloat64 && round(r.Min) != r.Min:
		return "over " + low
	case r.Max == math.MaxFloat64:
		return low + " or more"
	case r.Min == 0 && round(r.Max) != r.Max:
		return "under " + high
	}
	return low + " to " + high
}

// Thing is a sign, perhaps at a site.
type Thing struct {
	What, Where string
}

// IsA reports whether t is a case of general. A sign marked "unplaced", such as bleeding, means something else when
// it has no site, so bleeding from a named organ is no case of it.
func (t Thing) IsA(general Thing) bool {
	if general.Where == "" {
		return IsA(t.What, general.What) && (Trait(general.What, "unplaced") == nil || t.Where == "" || Trait(t.Where, "surface") != nil)
	}
	return IsA(t.What, general.What) && IsA(t.Where, general.Where)
}

// Near reports whether t might turn out to be a case of other, as abdominal pain might be upper abdominal pain.
func (t Thing) Near(other Thing) bool {
	related := func(a, b string) bool {
		return IsA(a, b) || IsA(b, a) || slices.ContainsFunc(Trait(a, "near"), func(n string) bool { return IsA(n, b) })
	}
	if t.Where == "" && other.Where != "" || t.Where != "" && other.Where == "" && Trait(other.What, "unplaced") != nil {
		return false
	}
	if places := Trait(other.What, "at"); places != nil && t.Where != "" && !slices.ContainsFunc(places, func(p string) bool { return IsA(t.Where, p) }) {
		return false
	}
	return related(t.What, other.What) && (other.Where == "" || related(t.Where, other.Where))
}

func (t Thing) String() string {
	if t.Where == "" || Trait(t.What, "local") == nil {
		return Label(t.What)
	}
	if adjective := Trait(t.Where, "as"); adjective != nil {
		return strings.ReplaceAll(adjective[0], "_", " ") + " " + Label(t.What)
	}
	return Label(t.Where) + " " + Label(t.What)
}

// Finding is what the clinician said about one thing.
type Finding struct {
	Thing
	Present Truth
	// Said holds the clinician's own words for it.
	Said string
	// Days is how long it has lasted, and For the words that said so.
	Days *Range
	For  string
	// Qualities and Suspects hold what was affirmed (true) or denied (false) of it.
	Qualities map[string]bool
	Suspects  map[string]bool
	// Inferred is set if it follows from other facts and was not stated, and Basis says how, if that is not plain.
	Inferred bool
	Basis    string
}

// Reading is a test result: a value, or only a level such as "high".
type Reading struct {
	Value *Range
	Level string
	Said  string
}

// The sexes, which stand for the organs that a person has.
const (
	Female = "female"
	Male   = "male"
)

// Case is all that is known of a patient.
type Case struct {
	// Age is in whole years, and AgeSaid is how to show it.
	Age     *Range
	AgeSaid string
	Sex     string
	// SexBasis says how the sex was inferred, if it was not stated.
	SexBasis string
	Findings []*Finding
	Readings map[string]Reading
	// NothingElse is set once the clinician has said that there are no other symptoms.
	NothingElse bool
}

// HasSymptom reports whether anything is present besides risk factors.
func (c *Case) HasSymptom() bool {
	return len(c.Readings) > 0 || slices.ContainsFunc(c.Findings, func(f *Finding) bool { return f.Present == Yes && !HasTrait(f.What, "context") })
}

// Lookup returns the present findings that are cases of a thing, and whether there is one.
func (c *Case) Lookup(thing Thing) ([]*Finding, Truth) {
	var present []*Finding
	truth, doubted := Unknown, false
	for _, f := range c.Findings {
		switch {
		case f.Present == Yes && f.IsA(thing):
			present = append(present, f)
		case f.Present == No && thing.IsA(f.Thing):
			truth = No
		case f.Present != No && f.Near(thing):
			doubted = true
		}
	}
	if present != nil {
		return present, Yes
	}
	if c.NothingElse && !doubted && IsA(thing.What, "symptom") {
		return nil, No
	}
	return nil, truth
}

// Comparisons maps the vocabulary's cues onto the arguments of Bounded.
var Comparisons = map[string]string{"below": "<", "above": ">", "at-least": ">=", "at-most": "<="}

// DaysIn gives the length of a unit of time by its first letter, or by its denominator in "6/52".
var DaysIn = map[string]float64{"h": 1.0 / 24, "d": 1, "7": 1, "w": 7, "52": 7, "f": 14, "m": 30.5, "12": 30.5, "y": 365.25}

// Denies reports whether a thing was said in so many words to be absent.
func (c *Case) Denies(thing Thing) bool {
	return slices.ContainsFunc(c.Findings, func(f *Finding) bool { return f.Present == No && thing.IsA(f.Thing) })
}

// NeedsSite reports whether a finding is present, and cannot be matched until its site is known.
func (f *Finding) NeedsSite() bool {
	return f.Present == Yes && f.Where == "" && slices.Contains([]string{"lump", "ulcer", "lesion", "pain", "bleeding", "discharge"}, f.What)
}

// Describe gives a finding in the clinician's words, with what else was said of it.
func (f *Finding) Describe() string {
	var details []string
	for _, quality := range slices.Sorted(maps.Keys(f.Qualities)) {
		if f.Qualities[quality] {
			details = append(details, Label(quality))
		} else if opposite := Trait(quality, "else"); opposite != nil {
			details = append(details, strings.ReplaceAll(opposite[0], "_", " "))
		}
	}
	for _, suspect := range slices.Sorted(maps.Keys(f.Suspects)) {
		if f.Suspects[suspect] {
			details = append(details, "clinician suspects "+Label(suspect))
		}
	}
	if f.For != "" {
		details = append(details, f.For)
	}
	if details == nil {
		return f.Said
	}
	return f.Said + " (" + strings.Join(details, "; ") + ")"
}

// Add takes over what a later mention of the same thing says.
func (f *Finding) Add(later *Finding) {
	maps.Copy(f.Qualities, later.Qualities)
	maps.Copy(f.Suspects, later.Suspects)
	if later.Days != nil {
		f.Days, f.For = later.Days, later.For
	}
}
