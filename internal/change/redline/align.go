package redline

import (
	"slices"
	"strconv"

	"github.com/labelwire/labelwire/internal/label/spl"
)

// alignSections finds each section's twin. Ids are no help, since they do not survive from one version to the next.
func alignSections(old, new *version) {
	a, b := outline(old), outline(new)
	// A second round lets sections pair up because their parents did, and takes those whose nominees were all taken.
	for range 2 {
		as, bs := unaligned(a), unaligned(b)
		score := func(i, j int) float64 { return as[i].resemblance(bs[j]) }
		for _, p := range pairUp(marks(as), marks(bs), score) {
			as[p.a].twin, bs[p.b].twin = bs[p.b].part, as[p.a].part
		}
	}
	markMovedSections(old, new)
}

// sketch is a section with the phrases of its text and the titles of its subsections.
type sketch struct {
	*part
	content features
}

func outline(v *version) []sketch {
	content := make([][]string, len(v.parts))
	for i, p := range v.parts {
		for _, it := range p.items {
			if it != p.title {
				content[i] = append(content[i], it.phrases()...)
			} else if p.parent != nil {
				content[p.parent.order] = append(content[p.parent.order], "title:"+it.key)
			}
		}
	}
	sketches := make([]sketch, len(v.parts))
	for i, p := range v.parts {
		sketches[i] = sketch{p, newFeatures(content[i])}
	}
	return sketches
}

func unaligned(all []sketch) []sketch {
	return slices.DeleteFunc(slices.Clone(all), func(s sketch) bool { return s.twin != nil })
}

// sample is how many of a section's phrases nominate its twins.
const sample = 24

func marks(sketches []sketch) []features {
	all := make([]features, len(sketches))
	for i, s := range sketches {
		kind := s.Kind + ":"
		all[i] = features{kind + "path:" + s.pathKey, kind + "title:" + s.titleKey, kind + "code:" + s.LOINCCode, kind + s.topic.name}
		for _, phrase := range s.content[:min(len(s.content), sample)] {
			all[i] = append(all[i], kind+phrase)
		}
	}
	return all
}

// resemblance is zero unless a title, a code or the content says that two sections are one.
func (a sketch) resemblance(b sketch) float64 {
	if a.Kind != b.Kind || (a.ID == Header) != (b.ID == Header) {
		return 0
	}
	var (
		content    = a.content.overlap(b.content)
		sameTopic  = a.topic.name == b.topic.name
		sameTitle  = a.titleKey == b.titleKey && a.titleKey != ""
		samePath   = a.pathKey == b.pathKey && a.LOINCCode == b.LOINCCode && sameTopic
		sameCode   = a.LOINCCode == b.LOINCCode && topicCoded(a.LOINCCode) != unclassified
		sameParent = a.parent == nil && b.parent == nil || a.parent != nil && b.parent != nil && a.parent.twin == b.parent
	)
	switch {
	case samePath && (sameTitle || sameCode || len(a.content)+len(b.content) == 0 || a.ID == Header),
		sameTitle && (sameTopic || content > 0.15),
		sameCode && (sameParent || content > 0.15),
		sameTopic && sameParent && content > 0.25,
		content > 0.5:
		return 2*content + weight(samePath, 1) + weight(sameTitle, 1) + weight(sameCode, 0.7) + weight(sameTopic, 0.3) + weight(sameParent, 0.2)
	}
	return 0
}

func weight(holds bool, w float64) float64 {
	if holds {
		return w
	}
	return 0
}

// markMovedSections marks those that changed parent, or place among their siblings.
func markMovedSections(old, new *version) {
	siblings := map[*part][2][]string{} // by new parent: the new order of each child, as each version lists them
	for side, v := range []*version{old, new} {
		for _, p := range v.parts {
			if p.twin == nil || p.Kind != spl.Body {
				continue
			}
			if side == 0 {
				p = p.twin
			}
			p.moved = true
			if was := p.twin.parent; was == nil && p.parent == nil || was != nil && p.parent != nil && was.twin == p.parent {
				lists := siblings[p.parent]
				lists[side] = append(lists[side], strconv.Itoa(p.order))
				siblings[p.parent] = lists
			}
		}
	}
	for _, lists := range siblings {
		for _, kept := range inOrder(lists[0], lists[1]) {
			order, _ := strconv.Atoi(lists[1][kept.b])
			new.parts[order].moved = false
		}
	}
}

// phrases returns each pair of neighbouring tokens, or the only one.
func (it *item) phrases() []string {
	if len(it.tokens) == 1 {
		return []string{it.key}
	}
	phrases := make([]string, 0, len(it.tokens))
	for i := 1; i < len(it.tokens); i++ {
		phrases = append(phrases, it.tokens[i-1].text+" "+it.tokens[i].text)
	}
	return phrases
}
