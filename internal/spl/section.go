package spl

import (
	"cmp"
	"strconv"
	"strings"
)

const (
	unclassified    = "42229-5"
	productElements = "48780-1"
	boxedWarning    = "34066-1"

	// PathSeparator stands between the titles in a section's path.
	PathSeparator = " > "
	// maxPathTitle keeps paths short where a labeler has put whole paragraphs in a title.
	maxPathTitle = 200
)

// outline flattens the tree of sections into a label.
type outline struct {
	*renderer
	label *Label
	ids   map[string]bool
}

// addAll adds the sections under n. The parent of top-level sections is the zero Section.
func (o *outline) addAll(n *node, parent Section) {
	for component := range elements(n) {
		if component.Data != "component" {
			continue
		}
		for section := range elements(component) {
			if section.Data == "section" {
				o.add(section, parent)
			}
		}
	}
}

func (o *outline) add(n *node, parent Section) {
	title, notes := o.title(child(n, "title"))
	s := Section{
		ID:           o.uniqueID(strings.ToLower(attr(child(n, "id"), "root"))),
		ParentID:     parent.ID,
		Kind:         Body,
		LOINCCode:    attr(child(n, "code"), "code"),
		TopLOINCCode: parent.TopLOINCCode,
		Title:        title,
	}
	w := o.render(n, notes)
	if s.LOINCCode == productElements {
		s.Kind = ProductData
	}
	narrated := len(w.units) > 0
	for subject := range elements(n) {
		if outer := child(subject, "manufacturedProduct"); outer != nil && subject.Data == "subject" {
			product := readProduct(outer)
			o.label.Products = append(o.label.Products, product)
			if !narrated || s.Kind == ProductData {
				s.Kind = ProductData
				w.writeProduct(product)
			}
		}
	}
	w.finish(&s)
	if parent.ID == "" {
		s.TopLOINCCode = topCode(&s)
	}
	s.Path = extendPath(parent.Path, &s)
	o.label.Sections = append(o.label.Sections, s)
	o.addHighlights(n, s)
	o.addAll(n, s)
}

func (o *outline) addHighlights(n *node, s Section) {
	for excerpt := range elements(n) {
		if excerpt.Data != "excerpt" {
			continue
		}
		for highlight := range elements(excerpt) {
			h := s
			if o.render(highlight, nil).finish(&h); h.Text != "" {
				h.ID, h.ParentID, h.Kind = o.uniqueID(s.ID+"-highlight"), s.ID, Highlight
				h.Path = strings.TrimSuffix("HIGHLIGHTS"+PathSeparator+s.Path, PathSeparator)
				o.label.Sections = append(o.label.Sections, h)
			}
		}
	}
}

// uniqueID keeps the labeler's id where it can, and tells missing and repeated ones apart by position.
func (o *outline) uniqueID(id string) string {
	for id = clip(id, 80); id == "" || o.ids[id]; {
		id = cmp.Or(id, "section") + "-" + strconv.Itoa(len(o.label.Sections)+1)
	}
	o.ids[id] = true
	return id
}

// extendPath adds the section's title, or the name of its code if it has no title.
func extendPath(parent string, s *Section) string {
	name := clip(s.Title, maxPathTitle)
	code := s.LOINCCode
	if s.ParentID == "" {
		code = s.TopLOINCCode
	}
	if name == "" && code != unclassified {
		name = SectionName(code)
	}
	if name == "" || parent == "" || len(parent) > 10*maxPathTitle {
		return cmp.Or(parent, name)
	}
	return parent + PathSeparator + name
}

// topCode gives a top-level section without a telling code the one that its title calls for.
func topCode(s *Section) string {
	if s.LOINCCode != "" && s.LOINCCode != unclassified {
		return s.LOINCCode
	}
	if s.Kind == ProductData {
		return productElements
	}
	title := s.Title
	if title == "" && len(s.Units) > 0 && s.Units[0].Kind == Heading {
		title = s.UnitText(0)
	}
	if code := codeOfTitle[titleKey(title)]; code != "" {
		return code
	}
	if isBoxedWarningTitle(title) {
		return boxedWarning
	}
	return s.LOINCCode
}

// isBoxedWarningTitle knows the form that 21 CFR 201.57(c)(1) asks for: WARNING and its subject, in capitals.
func isBoxedWarningTitle(title string) bool {
	key := titleKey(title)
	if strings.HasPrefix(key, "boxed warning") || strings.HasPrefix(key, "black box warning") {
		return true
	}
	subject, ok := strings.CutPrefix(title, "WARNING")
	subject = strings.TrimLeft(strings.TrimPrefix(subject, "S"), " ")
	return ok && strings.ContainsRune(":-–—", firstRune(subject)) && isCapitals(subject)
}
