package rank

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/label/spl"
)

// Lead is a section that may bear on a refused question. Start and End, if set, are the bytes of the unit that suggests it.
type Lead struct {
	Section    int
	Start, End int
}

//go:embed data/leads.yaml
var leadFile []byte

var leadRules = sync.OnceValue(func() (rules struct {
	Authority []struct {
		Kinds []string
		Bonus float64
	}
	Never, Broad, Actions []string
}) {
	mustLoad(leadFile, &rules)
	return rules
})

// Leads returns the sections that a refusal can point to, best first: those with a passage on something that the
// question raises, and then those that deal with its topic. ranked may be empty.
func (s *Search) Leads(ranked []Candidate) (leads []Lead) {
	add := func(lead Lead) {
		path := s.doc.Label.Sections[lead.Section].Path
		// A section adds nothing to one of its subsections.
		if path != "" && !slices.ContainsFunc(leads, func(l Lead) bool {
			return strings.HasPrefix(s.doc.Label.Sections[l.Section].Path+spl.PathSeparator, path+spl.PathSeparator)
		}) {
			leads = append(leads, lead)
		}
	}
	if q := s.productQuestion(); q.alone || slices.ContainsFunc(q.fields, func(f *productField) bool { return !f.Strict }) {
		add(Lead{Section: s.doc.products[0].Section})
	}
	for _, u := range s.passages(ranked) {
		add(Lead{u.Section, u.Start, u.End})
	}
	for _, section := range s.homes(len(leads) == 0) {
		add(Lead{Section: section})
	}
	return leads
}

// telling reports whether a part of the question can make a passage bear on it. A figure cannot, nor can a word
// that may be only the asker's way of putting things.
func (c *concept) telling() bool {
	switch {
	case slices.Contains(leadRules().Actions, c.idea):
		return true
	case c.topic != nil:
		return c.role == topical && !slices.Contains(leadRules().Broad, c.topic.Overview)
	}
	return c.role == binding && !isNumber(c.said) && (c.floor == 0 || c.idea != "")
}

// weak reports whether the k-th part tells only in a title, or beside another: "stop", or the "dry" of "dry cough".
func (s *Search) weak(k int) bool {
	p := &s.found[k]
	if k+1 < len(s.found) && p.topic == nil && p.drug == "" {
		next := &s.found[k+1]
		if next.topic == nil && next.drug == "" && next.telling() && next.inLabel > 0 && strings.Contains(strings.ToLower(s.topic), p.said+" "+next.said) {
			return true
		}
	}
	return slices.Contains(leadRules().Actions, p.idea)
}

// spokenOf returns the telling parts of the question that a unit speaks of, if they make it bear on the question.
func (s *Search) spokenOf(ref Ref) (parts []int) {
	u := s.doc.at(ref)
	// The Highlights only repeat the full text.
	if s.doc.inHighlights(u) || slices.ContainsFunc(leadRules().Never, u.kinds.has) {
		return nil
	}
	bears := false
	for k := range s.found {
		if p := &s.found[k]; p.framed[s.doc.index(ref)] >= relatedLevel && p.telling() {
			parts, bears = append(parts, k), bears || !s.weak(k) || p.levelIn(s.doc.titles[ref.Section]) == 1
		}
	}
	if !bears {
		return nil
	}
	return parts
}

// gain is the weight of what a unit speaks of, leaving out the parts that are covered already.
func (s *Search) gain(ref Ref, covered []int) (sum float64) {
	for _, k := range s.spokenOf(ref) {
		if !slices.Contains(covered, k) {
			sum += s.found[k].weight * s.found[k].framed[s.doc.index(ref)]
		}
	}
	return sum
}

func (s *Search) worth(c Candidate) float64 {
	worth := c.Score + s.gain(c.Ref, nil)
	for _, a := range leadRules().Authority {
		if slices.ContainsFunc(a.Kinds, s.doc.at(c.Ref).kinds.has) {
			return worth + a.Bonus
		}
	}
	return worth
}

// passages returns a unit from each of a few sections. Each adds to what those before it speak of, or is nearly as good as the first.
func (s *Search) passages(ranked []Candidate) (units []*unit) {
	const leastLogit, margin = -8, 4
	ranked = slices.DeleteFunc(slices.Clone(ranked), func(c Candidate) bool {
		parts := s.spokenOf(c.Ref)
		// An account raises several things, and a passage on one of them is unlike the whole. A medical term is enough there.
		medical := s.personal && slices.ContainsFunc(parts, func(k int) bool { return s.found[k].idea != "" })
		return len(parts) == 0 || !medical && c.Features["reranker"]*logitScale < leastLogit
	})
	var covered []int
	var first float64
	for len(ranked) > 0 {
		next := func(c Candidate) float64 { return s.worth(c) + s.gain(c.Ref, covered) }
		best := slices.MaxFunc(ranked, func(a, b Candidate) int { return cmp.Compare(next(a), next(b)) })
		if len(units) == 0 {
			first = s.worth(best)
		}
		if next(best) < first-margin {
			break
		}
		units, covered = append(units, s.doc.at(best.Ref)), append(covered, s.spokenOf(best.Ref)...)
		ranked = slices.DeleteFunc(ranked, func(c Candidate) bool { return c.Section == best.Section })
	}
	return units
}

// homes returns the sections that deal with the question's topics, or if likely is set, that most often do.
func (s *Search) homes(likely bool) (sections []int) {
	const often = 0.8
	for _, c := range s.concepts {
		if c.topic == nil {
			continue
		}
		kind := kindByKey[c.topic.Overview]
		if kind == nil && likely && c.role == topical {
			if i := slices.IndexFunc(sectionKinds, func(k *sectionKind) bool { return c.topic.Sections[k.Key] >= often && s.doc.has(k) }); i >= 0 {
				kind = sectionKinds[i]
			}
		}
		if kind == nil {
			continue
		}
		body, _, _ := s.doc.find(kind)
		if len(body) == 0 {
			continue
		}
		// The first words may be those of a subsection.
		home, all := body[0].Section, s.doc.Label.Sections
		for i := home - 1; i >= 0; i-- {
			if all[i].ID == all[home].ParentID && s.doc.kinds[i]&kind.bit != 0 {
				home = i
			}
		}
		sections = append(sections, home)
	}
	return sections
}

func (d *Document) inHighlights(u *unit) bool { return d.section(u).Kind == spl.Highlight }
