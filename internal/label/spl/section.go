package spl

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/label/loinc"
)

const (
	// PathSeparator stands between the titles in a section's path.
	PathSeparator = " > "
	// maxPathTitle keeps paths short where a labeler has put whole paragraphs in a title.
	maxPathTitle = 200
	// maxPath is the length past which a path takes in no more levels, so that paths do not grow with the depth.
	maxPath = 10 * maxPathTitle
)

// outline flattens the tree of sections into a label.
type outline struct {
	*renderer
	label *Label
	ids   map[string]bool
	// author is the labeler's element, until it has been written into the first section of product data.
	author *node
}

// addAll adds the sections under n. The parent of top-level sections is the zero Section.
func (o *outline) addAll(n *node, parent Section) {
	var sections []*node
	lastRoute := 0
	for component := range elements(n) {
		for section := range elements(component) {
			if component.Data == "component" && section.Data == "section" {
				if parent.ID != "" && namesRoute(plain(child(section, "title"))) {
					lastRoute = len(sections)
				}
				sections = append(sections, section)
			}
		}
	}
	// Labelers often set "Oral Use", "In Adults" and "Intravenous Use" side by side, or a title beside its text.
	// The path shows the nesting that they meant, or an oral dose would be cited without its route.
	route, bare := parent, Section{}
	for i, section := range sections {
		under, title := route, plain(child(section, "title"))
		if namesRoute(title) {
			under, route = parent, parent
		} else if code := attr(child(section, "code"), "code"); title == "" && bare.ID != "" && (code == "" || code == loinc.Unclassified) {
			under.Path = bare.Path
		}
		count := len(o.label.Sections)
		s := o.add(section, under)
		if i < lastRoute && namesRoute(title) {
			route.Path = s.Path
		}
		if title != "" {
			bare = Section{}
			if parent.ID != "" && s.Text == "" && len(o.label.Sections) == count+1 {
				bare = s
			}
		}
	}
}

// namesRoute recognizes an unnumbered title such as "Oral Use", but not "Oral Anticoagulants".
func namesRoute(title string) bool {
	return len(title) <= 60 && !hasDigit(title) && hasWord(title, routeWords) && onlyWords(title, routeWords, routeCompanions)
}

var routeCompanions = wordList("route-companion")

func (o *outline) add(n *node, parent Section) Section {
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
	if s.LOINCCode == loinc.ProductData {
		s.Kind = ProductData
	}
	narrated := len(w.units) > 0
	for subject := range elements(n) {
		if outer := child(subject, "manufacturedProduct"); outer != nil && subject.Data == "subject" {
			product := readProduct(outer)
			o.label.Products = append(o.label.Products, product)
			if !narrated || s.Kind == ProductData {
				s.Kind = ProductData
				w.writeProduct(product, outer)
			}
		}
	}
	if s.Kind == ProductData && o.author != nil {
		w.writeOrganizations(o.author)
		o.author = nil
	}
	w.finish(&s)
	if parent.ID == "" {
		s.TopLOINCCode = topCode(&s)
	}
	s.Path = o.extendPath(parent.Path, &s)
	o.label.Sections = append(o.label.Sections, s)
	o.addHighlights(n, s)
	o.addAll(n, s)
	return s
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
func (r rules) extendPath(parent string, s *Section) string {
	name := clip(s.Title, maxPathTitle)
	code := s.LOINCCode
	if s.ParentID == "" {
		code = s.TopLOINCCode
	}
	if name == "" && code != loinc.Unclassified {
		name = loinc.Name(code)
	}
	if name == "" || parent == "" || len(parent) > maxPath && !r.endsPaths {
		return cmp.Or(parent, name)
	}
	if len(parent) > maxPath {
		// The first levels and the last say most about a section.
		head := parent[:max(0, strings.LastIndex(parent[:maxPath/4], PathSeparator))]
		tail := parent[len(parent)-maxPath/4:]
		parent = head + PathSeparator + "…" + tail[max(0, strings.Index(tail, PathSeparator)):]
	}
	return parent + PathSeparator + name
}

// topCode gives a top-level section without a telling code the one that its title calls for.
func topCode(s *Section) string {
	if s.LOINCCode != "" && s.LOINCCode != loinc.Unclassified {
		return s.LOINCCode
	}
	if s.Kind == ProductData {
		return loinc.ProductData
	}
	title := s.Title
	if title == "" && len(s.Units) > 0 && s.Units[0].Kind == Heading {
		title = s.UnitText(0)
	}
	if code := loinc.OfTitle(title); code != "" {
		return code
	}
	if isBoxedWarningTitle(title) {
		return loinc.BoxedWarning
	}
	return s.LOINCCode
}

// isBoxedWarningTitle knows the form that 21 CFR 201.57(c)(1) asks for: WARNING and its subject, in capitals.
func isBoxedWarningTitle(title string) bool {
	key := loinc.TitleKey(title)
	if strings.HasPrefix(key, "boxed warning") || strings.HasPrefix(key, "black box warning") {
		return true
	}
	subject, ok := strings.CutPrefix(title, "WARNING")
	subject = strings.TrimLeft(strings.TrimPrefix(subject, "S"), " ")
	return ok && strings.ContainsRune(":-–—", firstRune(subject)) && isCapitals(subject)
}
