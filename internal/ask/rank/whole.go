package rank

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/label/spl"
)

// The most characters quoted from one label: for a question, and for a section that is asked for by name.
const (
	answerRoom  = 1450
	sectionRoom = 7800
)

// Whole is the outcome of asking for sections rather than for a fact.
type Whole struct {
	Units []Ref
	Notes []string
}

// Whole returns the sections that the question asks for by name, or the short section that answers a bare topic
// ("what is it used for"). It returns no units when a search is needed.
func (s *Search) Whole() Whole {
	if !s.whole {
		return s.overview()
	}
	var w Whole
	kinds := s.distinctSections()
	for _, kind := range kinds {
		body, summary, from := s.doc.find(kind)
		if len(body)+len(summary) == 0 {
			w.Notes = append(w.Notes, fmt.Sprintf("The %s section was not found in this label.", kind.Name))
			continue
		}
		if from != kind.Name {
			w.Notes = append(w.Notes, fmt.Sprintf("This label has no %s section; quoted instead: %s.", kind.Name, from))
		}
		room := sectionRoom / len(kinds)
		if size := s.doc.size(body); size > room || size == 0 {
			body = s.doc.abridge(body, summary, room)
			w.Notes = append(w.Notes, fmt.Sprintf(
				"The %s section is quoted only in part: its Highlights, if any, and the opening of its subsections. Open the label to read all of it.", from))
		}
		w.Units = append(w.Units, body...)
	}
	return w
}

// distinctSections leaves out a section whose stand-in is asked for too: "warnings and precautions" names two
// sections of an old label, and one of a new.
func (s *Search) distinctSections() []*sectionKind {
	return slices.DeleteFunc(slices.Clone(s.sections), func(kind *sectionKind) bool {
		_, _, from := s.doc.find(kind)
		return slices.ContainsFunc(s.sections, func(other *sectionKind) bool { return other != kind && other.Name == from })
	})
}

func (s *Search) overview() Whole {
	kind, bare := s.subject()
	if kind == nil {
		return Whole{}
	}
	body, summary, from := s.doc.find(kind)
	switch {
	case from != kind.Name && !bare:
	case len(body) > 0 && s.doc.size(body) <= answerRoom && from == kind.Name:
		return Whole{Units: body}
	case bare && len(summary) > 0 && s.doc.size(summary) <= answerRoom && from == kind.Name:
		return Whole{summary, []string{fmt.Sprintf("This is the label's own summary, from its Highlights. Ask for the %s section to get the full text.", from)}}
	}
	return Whole{}
}

// subject returns the one section that a question is about, if it sets no condition. Bare means that it holds
// not even an everyday word beside its topic.
func (s *Search) subject() (kind *sectionKind, bare bool) {
	for _, c := range s.concepts {
		switch {
		case c.topic != nil && c.topic.Overview != "" && (kind == nil || kind.Key == c.topic.Overview):
			kind = kindByKey[c.topic.Overview]
		case c.role != everyday || c.topic != nil:
			return nil, false
		}
	}
	return kind, len(s.concepts) == 1
}

// Missing returns the name of the section that the question is about, if the label lacks it.
// Final means that no other part of the label can answer in its place.
func (s *Search) Missing() (name string, final bool) {
	wanted := s.sections
	if kind, _ := s.subject(); kind != nil && len(wanted) == 0 {
		wanted = []*sectionKind{kind}
	}
	if len(wanted) == 0 || slices.ContainsFunc(wanted, s.doc.has) {
		return "", false
	}
	return wanted[0].Name, s.whole || wanted[0].Key == "boxed"
}

// Has reports whether the label has a section of the name that Missing returned, or one that stands in for it.
func (d *Document) Has(name string) bool {
	i := slices.IndexFunc(sectionKinds, func(kind *sectionKind) bool { return kind.Name == name })
	return i >= 0 && d.has(sectionKinds[i])
}

func (d *Document) has(kind *sectionKind) bool {
	body, summary, _ := d.find(kind)
	return len(body)+len(summary) > 0
}

// Caveat says what was checked before a section was reported missing, where that report could mislead.
func (d *Document) Caveat(name string) string {
	if name != kindByKey["boxed"].Name {
		return ""
	}
	for i := range d.units {
		if boxedMention.MatchString(d.units[i].text) {
			return fmt.Sprintf("The label refers to a boxed warning in %s, but its text could not be found. Do not take it that there is none.",
				d.section(&d.units[i]).Path)
		}
	}
	return "No section is coded, titled or placed as a boxed warning, and the label's text refers to none."
}

// find returns the units of a kind of section, in the full text and in the Highlights, and the name of what it found:
// that kind, or those that stand in for it in a label of another format.
func (d *Document) find(kind *sectionKind) (body, summary []Ref, from string) {
	if body, summary = d.unitsOf(kind); len(body)+len(summary) > 0 {
		return body, summary, kind.Name
	}
	var names []string
	for _, key := range kind.Instead {
		if more, brief := d.unitsOf(kindByKey[key]); len(more)+len(brief) > 0 {
			body, summary, names = append(body, more...), append(summary, brief...), append(names, kindByKey[key].Name)
		}
	}
	return body, summary, strings.Join(names, ", ")
}

// unitsOf trusts codes first. Titles decide only where no section is coded as the kind, since "Drug Interactions"
// also heads a part of the pharmacokinetics.
func (d *Document) unitsOf(kind *sectionKind) (body, summary []Ref) {
	forPatients := kindByKey["leaflet"].bit | kindByKey["instructions"].bit | kindByKey["panel"].bit
	for _, byTitle := range []bool{false, true} {
		stated := false
		body, summary = nil, nil
		for i := range d.units {
			u := &d.units[i]
			kinds := u.declared
			if byTitle {
				kinds = u.kinds
			}
			if kinds&kind.bit == 0 || byTitle && u.declared&forPatients != 0 {
				continue
			}
			stated = stated || u.states()
			if d.section(u).Kind == spl.Highlight {
				summary = append(summary, u.Ref)
			} else {
				body = append(body, u.Ref)
			}
		}
		if stated {
			return body, summary
		}
	}
	return nil, nil
}

// abridge keeps the Highlights, then takes one more unit from each subsection in turn, so that none is left out
// for the sake of a long one before it.
func (d *Document) abridge(body, summary []Ref, room int) []Ref {
	var queues [][]Ref
	for i, ref := range body {
		if i == 0 || ref.Section != body[i-1].Section {
			queues = append(queues, nil)
		}
		queues[len(queues)-1] = append(queues[len(queues)-1], ref)
	}
	var kept []Ref
	held := map[Ref]bool{}
	take := func(ref Ref) bool {
		fresh := slices.DeleteFunc(append(d.context(ref), ref), func(r Ref) bool { return held[r] })
		if d.size(fresh) > room {
			return false
		}
		room -= d.size(fresh)
		for _, r := range fresh {
			held[r] = true
		}
		kept = append(kept, ref)
		return true
	}
	for _, ref := range summary {
		if !take(ref) {
			break
		}
	}
	for len(queues) > 0 {
		for i, queue := range queues {
			if queues[i] = queue[1:]; !take(queue[0]) {
				queues[i] = nil
			}
		}
		queues = slices.DeleteFunc(queues, func(queue []Ref) bool { return len(queue) == 0 })
	}
	return d.trimOpenEnds(kept, held)
}

// trimOpenEnds drops a heading, lead-in or table header whose matter did not fit.
func (d *Document) trimOpenEnds(kept []Ref, held map[Ref]bool) []Ref {
	for i := len(kept) - 1; i >= 0; i-- {
		u, next := d.at(kept[i]), Ref{kept[i].Section, kept[i].Unit + 1}
		opens := !u.states() || u.Kind == spl.TableHeader || strings.HasSuffix(u.text, ":")
		if opens && d.holds(next) && !held[next] {
			delete(held, kept[i])
			kept = slices.Delete(kept, i, i+1)
		}
	}
	return kept
}

// size counts the characters of units, each with what parts it from the unit before.
func (d *Document) size(refs []Ref) (total int) {
	for _, ref := range refs {
		u := d.at(ref)
		total += utf8.RuneCountInString(u.text)
		if ref.Unit > 0 {
			total += u.Start - d.units[d.index(ref)-1].End
		}
	}
	return total
}
