package news

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/loinc"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

var (
	// heading finds a subsection's number and title, which some labels run into their text.
	heading = regexp.MustCompile(`(?:^|[.)\]] ?)\d{1,2}\.\d{1,2} ?\p{Lu}\pL{2}`)
	// experience finds the headings that part the reactions seen in trials from those reported since.
	experience = regexp.MustCompile(`(?i)post-?\s?(?:marketing|approval)|clinical (?:trials?|studies) experience`)
	contact    = regexp.MustCompile(`\d{3}-[0-9A-Z]{3}-\w{4}|www\.|https?:`)
	number     = regexp.MustCompile(`\d{1,2}\.\d{1,2}`)
)

// evidence is what the whole change says of any one edit.
type evidence struct {
	// declared holds the stems and section numbers that came into Recent Major Changes.
	declared words.Set
	// echoes gives for each new stem the kinds of section in which it came, and how many edits brought it.
	echoes map[string]echo
	// postmarketing gives for each section the places at which such reports start and end.
	postmarketing map[string][]int
	new           *spl.Label
	size          float64
}

type echo struct {
	kinds uint16
	edits int
}

// declaredBy is the word by which Recent Major Changes names each kind of section.
var declaredBy = map[string]string{"boxed_warning": "box", "contraindication": "contraind", "warning": "warn", "indication": "indic", "dosage": "dosag"}

func describe(all []*Candidate, change *schemas.Change, new *spl.Label) {
	e := evidence{declared: words.Set{}, echoes: map[string]echo{}, postmarketing: map[string][]int{}, new: new, size: log(len(all))}
	for _, s := range change.Sections {
		for _, edit := range s.Edits {
			if loinc.Is(s.TopLOINCCode, "changes") && edit.New != "" && edit.Category != schemas.CategoryEditorial {
				e.declare(edit)
			}
		}
	}
	for i, c := range all {
		for stem, level := range c.came.stems {
			if level >= newToKind {
				e.echoes[stem] = echo{e.echoes[stem].kinds | bitOf(c.Kind), e.echoes[stem].edits + 1}
			}
		}
		if i > 0 && all[i-1].Section == c.Section {
			if c.place = all[i-1].place + 1; follows(all[i-1].NewUnits, c.NewUnits) && c.Old == "" || follows(all[i-1].OldUnits, c.OldUnits) && c.New == "" {
				c.inRun = all[i-1].inRun + 1
			}
		}
	}
	for i, c := range slices.Backward(all) {
		if c.run = c.inRun + 1; i+1 < len(all) && all[i+1].inRun > 0 {
			c.run = all[i+1].run
		}
		c.Features = e.features(c)
	}
}

// declare reads the entries that are new or newly dated. A label may run all its entries into one unit, each ending in its date.
func (e *evidence) declare(edit schemas.Edit) {
	old := strings.Join(words.Words(edit.Old), " ")
	var entry []string
	all := words.Words(edit.New)
	for i, word := range all {
		if entry = append(entry, word); i+1 < len(all) && (len(word) != 4 || !strings.HasPrefix(word, "20")) {
			continue
		}
		if text := strings.Join(entry, " "); !strings.Contains(old, text) {
			for _, term := range words.Terms(text) {
				e.declared[term] = true
			}
		}
		entry = nil
	}
}

func follows(before, after []schemas.UnitRef) bool {
	return len(before) > 0 && len(after) > 0 && before[len(before)-1].Unit+1 == after[0].Unit
}

func log(n int) float64 { return math.Log1p(float64(n)) }

func (e *evidence) features(c *Candidate) map[string]float64 {
	f, lead := map[string]float64{"bias": 1}, c.lead()
	// Each measure is given alone and with the kind of section, since a new word means more in a list of reactions than in a trial's design.
	both := func(name string, value float64) {
		if value != 0 {
			f[name], f[c.Kind+"/"+name] = value, value/2
		}
	}
	flag := func(name string, holds bool) {
		if holds {
			both(name, 1)
		}
	}
	f[c.Kind] = 1
	flag(c.Edit.Kind, true)
	flag("went", lead == &c.went)
	flag("highlight", c.Section.Highlight)
	flag("section "+c.Section.Kind, true)
	both("edits", e.size/3)
	both("place", log(c.place)/2)
	both("run", log(c.run)/2)
	flag("opens a run", c.run > 1 && c.inRun == 0)
	for name, s := range map[string]*side{"came": &c.came, "went": &c.went} {
		for level := newPair; level < levels; level++ {
			both(fmt.Sprint(name, level), log(min(s.by[level], 12))/2)
			flag(fmt.Sprint("any ", name, level), s.by[level] > 0)
		}
		both(name+" rare", log(min(s.rare, 6)))
		both(name+" words", log(min(s.words, 80))/3)
		both(name+" density", float64(s.by[newPair])/float64(s.words+2))
		both(name+" figures", float64(s.numbers)/float64(s.words+2))
	}
	flag("only came", c.Old != "" && c.went.words == 0)
	flag("a term in a list", c.Old != "" && c.came.by[newToKind] > 0 && c.came.words <= 14 && c.went.words <= 2 && strings.Count(c.New, ",") >= 2)
	flag("turns", c.turns())
	e.describeWords(c, lead, f, both, flag)
	return f
}

func (e *evidence) describeWords(c *Candidate, lead *side, f map[string]float64, both func(string, float64), flag func(string, bool)) {
	var changed strings.Builder
	for _, s := range lead.stretches {
		changed.WriteString(lead.text[s.start:s.end] + " ")
	}
	isTitle := len(c.NewUnits) > 0 && c.NewUnits[0].Unit == schemas.TitleUnit
	isHeading := isTitle || heading.MatchString(changed.String())
	flag("heading", isHeading)
	flag("new heading", isHeading && c.came.by[newToKind] > 0)
	flag("contact", contact.MatchString(lead.text))
	flag("said before", lead.by[newToKind] == 0 && 5*lead.by[newPair] < lead.words)
	flag("quantity", quantity.MatchString(changed.String()))
	flag("postmarketing", c.Kind == "adverse_reaction" && e.isPostmarketing(c))
	flag("kind declared", e.declared[declaredBy[c.Kind]])
	flag("number declared", slices.ContainsFunc(number.FindAllString(c.Section.Path+" "+c.New, -1), func(n string) bool { return e.declared[n] }))
	flag("something declared", len(e.declared) > 0)
	named, spread, echoes := 0, 0, 0
	for stem, level := range c.came.stems {
		if level >= newToKind {
			if spread, echoes = max(spread, bits(e.echoes[stem].kinds)), max(echoes, e.echoes[stem].edits); e.declared[stem] {
				named++
			}
		}
	}
	both("words declared", log(min(named, 4)))
	both("spread", float64(max(0, spread-1))/2)
	both("echoes", log(max(0, echoes-1))/2)
	// The trainer keeps the weights of only those words that many labels share.
	for stem := range lead.stems {
		f["+"+stem] = 1 / math.Sqrt(float64(len(lead.stems)+3))
	}
}

func bits(kinds uint16) (n int) {
	for ; kinds != 0; kinds &= kinds - 1 {
		n++
	}
	return n
}

func (e *evidence) isPostmarketing(c *Candidate) bool {
	isIt := func(text string) bool { return strings.EqualFold(text[:4], "post") }
	if found := experience.FindString(c.Section.Path + " " + c.New); found != "" || e.new == nil || len(c.NewUnits) == 0 || c.NewUnits[0].Unit < 0 {
		return found != "" && isIt(found)
	}
	ref := c.NewUnits[0]
	section := e.new.Section(ref.SectionID)
	if section == nil || ref.Unit >= len(section.Units) {
		return false
	}
	borders, known := e.postmarketing[ref.SectionID]
	if !known {
		for _, at := range experience.FindAllStringIndex(section.Text, -1) {
			if isIt(section.Text[at[0]:]) == (len(borders)%2 == 0) {
				borders = append(borders, at[0])
			}
		}
		e.postmarketing[ref.SectionID] = borders
	}
	passed, _ := slices.BinarySearch(borders, section.Units[ref.Unit].End)
	return passed%2 == 1
}
