package rank

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/bm25"
)

// Features describe how a unit fits a question. Each is about 0 to 1; data/weights.json says what each is worth.
type Features map[string]float64

// logitScale brings the cross-encoder's logits to the size of the other features.
const logitScale = 10

func chunkFeatures(chunk, fusedRank int, byWords, byMeaning []bm25.Hit) Features {
	f := Features{"fused": 1 / math.Sqrt(float64(fusedRank+1))}
	isChunk := func(hit bm25.Hit) bool { return hit.Doc == chunk }
	if i := slices.IndexFunc(byWords, isChunk); i >= 0 {
		f["bm25"] = byWords[i].Score / byWords[0].Score
	}
	if i := slices.IndexFunc(byMeaning, isChunk); i >= 0 {
		const span = 0.3 // cosines further than this below the best all count as nothing
		f["dense"] = max(0, 1-(byMeaning[0].Score-byMeaning[i].Score)/span)
	}
	return f
}

func (s *Search) unitFeatures(i int) Features {
	d, u := s.doc, &s.doc.units[i]
	f := Features{"section": s.preference(u.kinds), "weakest": 1, "constraint": 1, "topic": 1}
	for k := range s.found {
		p := &s.found[k]
		share, near := p.weight/s.total, p.near(d, i)
		f["own"] += share * p.own[i]
		f["framed"] += share * p.framed[i]
		f["near"] += share * near
		f["title"] += share * p.levelIn(d.titles[u.Section])
		if p.role != everyday && p.inLabel > 0 && p.floor == 0 {
			f["weakest"] = min(f["weakest"], near)
		}
		switch {
		case p.role == binding:
			f["constraint"] = min(f["constraint"], max(near, p.floor))
		case p.role == topical && p.topic.Binds:
			f["constraint"] = min(f["constraint"], near)
		}
		if p.role == topical {
			f["topic"] = min(f["topic"], max(near, p.preference(u.kinds)/2))
		}
		if p.role == binding && p.inLabel == 0 {
			f["unknown"] = max(f["unknown"], 1-p.floor)
		}
		if p.number != nil {
			f["number"] = max(f["number"], p.framed[i])
		}
		if k > 0 && adjacent(u.stems, s.found[k-1].concept, p.concept) {
			f["phrase"] += share
		}
	}
	f["shape"] = s.shape(u)
	f["aside"] = s.aside(u)
	s.addPlace(f, u)
	return f
}

// addPlace describes where a unit stands, whatever its words.
func (s *Search) addPlace(f Features, u *unit) {
	const longUnit = 60
	kind := s.doc.section(u).Kind
	f["length"] = math.Log1p(float64(min(len(u.stems), longUnit))) / math.Log1p(longUnit)
	f["early"] = 1 / math.Sqrt(float64(u.Ref.Unit+1))
	for name, is := range map[string]bool{
		"highlight": kind == spl.Highlight,
		"packaging": u.declared.has("panel") || u.declared.has("references") || u.declared.has("changes"),
		"leaflet":   u.declared.has("leaflet") || u.declared.has("counseling") || u.declared.has("instructions"),
		"studies":   u.declared.has("studies"),
		"row":       u.Kind == spl.TableRow,
		"frame":     u.frames(),
		"pointer":   pointer.MatchString(u.text),
		"figures":   strings.ContainsAny(crossReference.ReplaceAllString(u.text, ""), "0123456789"),
	} {
		if is {
			f[name] = 1
		}
	}
}

var (
	// pointer is a sentence that only says where the facts are.
	pointer        = regexp.MustCompile(`(?i)^\W*(see|refer to) |\b(in|see) (table|figure) \d+( below)?\W*$|^(table|figure) \d+ (shows|lists|summari|presents|provides|describes|displays)|(described|discussed) (below|elsewhere|in (greater|more) detail)`)
	crossReference = regexp.MustCompile(`(?i)\[ ?see [^\]]*\]|\( ?see [^)]*\)+|\( ?\d+(\.\d+)?( ?, ?\d+(\.\d+)?)* ?\)`)
	tableRule      = regexp.MustCompile(`\|[-: |]*-{3}[-: |]*\|`)
)

// tidy drops what carries no meaning for a model or a comparison.
func tidy(text string) string {
	return tableRule.ReplaceAllString(crossReference.ReplaceAllString(text, ""), "")
}

// adjacent reports whether two concepts stand within a word or two of each other.
func adjacent(stems []string, a, b concept) bool {
	const reach = 3
	starts := func(c concept, stem string) bool {
		return slices.ContainsFunc(c.forms, func(f form) bool { return f.level == 1 && !f.exact && slices.Contains(f.stems, stem) })
	}
	for i, stem := range stems {
		if !starts(a, stem) {
			continue
		}
		for j := max(0, i-reach); j < min(len(stems), i+reach+1); j++ {
			if j != i && starts(b, stems[j]) {
				return true
			}
		}
	}
	return false
}

// shape is the share of the question's topics whose kind of answer, such as an amount or a time, the unit gives.
// It is 1 when the question wants no particular kind.
func (s *Search) shape(u *unit) float64 {
	var text string
	var met, wanted float64
	for _, c := range s.concepts {
		if c.topic == nil || c.topic.Shape.Regexp == nil {
			continue
		}
		if wanted == 0 {
			text = strings.ToLower(tidy(u.text))
		}
		wanted++
		if c.topic.Shape.MatchString(text) {
			met++
		} else if slices.ContainsFunc(u.Needs, func(need int) bool {
			return c.topic.Shape.MatchString(strings.ToLower(s.doc.at(Ref{u.Section, need}).text))
		}) {
			met += 0.7
		}
	}
	if wanted == 0 {
		return 1
	}
	return met / wanted
}

// aside is 1 for a unit about a special case, such as children or rats, that the question does not raise.
func (s *Search) aside(u *unit) float64 {
	said := s.doc.specialCases(u.text) | s.doc.specialCases(s.doc.section(u).Path)
	for i, special := range vocabulary().special {
		if said&(1<<i) != 0 && !special.Asked.MatchString(s.text) {
			return 1
		}
	}
	return 0
}

// specialCases has a bit for each special case that a text of the label deals with. The patterns are slow, so it remembers.
func (d *Document) specialCases(text string) (cases uint64) {
	if known, ok := d.special.Load(text); ok {
		cases, _ = known.(uint64)
		return cases
	}
	lower := strings.ToLower(text)
	for i, special := range vocabulary().special {
		if special.Said.MatchString(lower) {
			cases |= 1 << i
		}
	}
	d.special.Store(text, cases)
	return cases
}

// strays reports whether a unit fits the question's conditions less than the best one: it meets them less, adds a
// special case, or lacks the special case that was asked for, as an adult's dose does beside "not established in children".
func (s *Search) strays(c, best Candidate) bool {
	for _, special := range vocabulary().special {
		deals := func(ref Ref) bool {
			return special.Said.MatchString(strings.ToLower(s.doc.Label.Sections[ref.Section].Path + " " + s.doc.Quoted(ref)))
		}
		if special.Asked.MatchString(s.text) && deals(best.Ref) && !deals(c.Ref) {
			return true
		}
	}
	return c.Features["constraint"] < best.Features["constraint"] || c.Features["aside"] > best.Features["aside"]
}
