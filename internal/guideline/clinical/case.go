package clinical

import (
	"cmp"
	"maps"
	"slices"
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

// Span is some of the clinician's words: bytes Start to End of a conversation's Message, which counts from 1.
type Span struct {
	Message, Start, End int
	// Entry is the place of the fact that they gave, if they came in a form.
	Entry int
	Text  string
	// Meaning is set if they mean more than they say: a "yes" means what it was the answer to.
	Meaning string
}

// Words returns what the span says, on one line.
func (s Span) Words() string { return strings.Join(strings.Fields(cmp.Or(s.Meaning, s.Text)), " ") }

// Finding is what the clinician said about one thing.
type Finding struct {
	Thing
	Present Truth
	// Unsure is set if it is present on only one of two readings.
	Unsure bool
	// Settled is set if it was part of this illness, and has stopped.
	Settled bool
	// Unlisted is set if the vocabulary has no name for it.
	Unlisted bool
	// From holds the clinician's words for it, and Details what they added elsewhere.
	From    Span
	Details []string
	// Days is how long it has lasted.
	Days *Range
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
	// Said is the test and its result in the clinician's words.
	Said string
	From Span
}

// The levels of a result.
const High, Low, Normal = "high", "low", "normal"

// Abnormal returns the level at which a measure is a worry.
func Abnormal(measure string) string {
	if HasTrait(measure, "worse-low") {
		return Low
	}
	return High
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
	// AgeFrom and SexFrom hold the words that they were read from.
	AgeFrom, SexFrom Span
	// SexBasis says how the sex was inferred, if it was not stated.
	SexBasis string
	// SexStated is set if it has a basis and yet comes from what was said of the patient's sex, as a trans man's does.
	SexStated bool
	Findings  []*Finding
	Readings  map[string]Reading
	// NothingElse holds the words with which the clinician said that there are no other symptoms.
	NothingElse *Span
}

// HasSymptom reports whether anything is present besides risk factors.
func (c *Case) HasSymptom() bool {
	for measure := range c.Readings {
		if Trait(measure, "kind") != nil && !HasTrait(measure, "acute") {
			return true
		}
	}
	return slices.ContainsFunc(c.Findings, func(f *Finding) bool { return f.Present == Yes && !HasTrait(f.What, "context") })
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
	if c.NothingElse != nil && !doubted && IsA(thing.What, "symptom") {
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

// Describe gives a finding in the clinician's words.
func (f *Finding) Describe() string {
	if f.Details == nil {
		return f.From.Words()
	}
	return f.From.Words() + " (" + strings.Join(f.Details, "; ") + ")"
}

// Detail keeps further words about the finding, unless it has them.
func (f *Finding) Detail(words string) {
	if !strings.Contains(strings.ToLower(f.Describe()), strings.ToLower(words)) {
		f.Details = append(slices.Clip(f.Details), words)
	}
}

// Add takes over what a later mention of the same thing says.
func (f *Finding) Add(later *Finding) {
	maps.Copy(f.Qualities, later.Qualities)
	maps.Copy(f.Suspects, later.Suspects)
	if later.Days != nil {
		f.Days = later.Days
	}
	for _, words := range append([]string{later.From.Words()}, later.Details...) {
		f.Detail(words)
	}
}
