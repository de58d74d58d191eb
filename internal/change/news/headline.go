package news

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/labelwire/labelwire/schemas"
)

// longest is the most characters that a headline has, and leadIn how many bytes of a long unit it shows before the news.
const longest, leadIn = 400, 120

func (c *Candidate) headline() schemas.Headline {
	lead, refs := c.lead(), c.NewUnits
	h := schemas.Headline{Kind: c.Kind, Action: "changed", Context: c.Context, Path: c.Section.Path, Highlight: c.Section.Highlight}
	switch {
	case lead == &c.went && c.New != "" && c.Kind != "adverse_reaction" && utf8.RuneCountInString(c.New) <= longest:
		// Taking words from a contraindication may well widen it.
		lead, h.Was = &c.came, c.went.phrases(0, len(c.Old))
	case lead == &c.went:
		h.Action, refs = schemas.KindRemoved, c.OldUnits
	case c.Edit.Kind == schemas.KindMoved:
	case c.went.weight() <= c.came.weight()/3 && !c.turns():
		h.Action = schemas.KindAdded
	default:
		h.Was = c.went.phrases(0, len(c.Old))
	}
	if len(refs) > 0 {
		h.SectionID, h.Unit = refs[0].SectionID, refs[0].Unit
	}
	start, end := lead.window()
	h.Text, h.CutBefore, h.CutAfter = lead.text[start:end], start > 0, end < len(lead.text)
	if c.Old != "" && c.New != "" {
		h.Words = lead.phrases(start, end)
	}
	return h
}

// window returns the bytes of a unit to show: all of it if it fits, and otherwise the stretch with the most news.
func (s *side) window() (start, end int) {
	if utf8.RuneCountInString(s.text) <= longest {
		return 0, len(s.text)
	}
	best := -1
	for i, first := range s.stretches {
		from := first.start - leadIn
		if first.end <= longest || from < 0 {
			from = 0
		}
		weight := 0
		for _, next := range s.stretches[i:] {
			if next.start >= from+longest-40 {
				break
			}
			weight += next.weight
		}
		if weight > best {
			best, start = weight, from
		}
	}
	// Neither end may fall inside a word or a number.
	if space := strings.IndexAny(s.text[start:], " \n"); start > 0 && space >= 0 && space < leadIn {
		start += space + 1
	}
	for !utf8.RuneStart(s.text[start]) {
		start++
	}
	end = start
	for n := 0; n < longest && end < len(s.text); n++ {
		_, size := utf8.DecodeRuneInString(s.text[end:])
		end += size
	}
	if space := strings.LastIndexAny(s.text[start:min(end+1, len(s.text))], " \n"); end < len(s.text) && space > 0 {
		end = start + space
	}
	return start, end
}

// phrases returns what came or went within bytes start to end: the few stretches that hold most news, in their order.
func (s *side) phrases(start, end int) (texts []string) {
	const most = 5
	shown := slices.DeleteFunc(slices.Clone(s.stretches), func(t stretch) bool {
		return t.start >= end || t.end <= start || t.weight == 0 && s.weight() > 0
	})
	slices.SortStableFunc(shown, func(a, b stretch) int { return b.weight - a.weight })
	shown = shown[:min(len(shown), most)]
	slices.SortFunc(shown, func(a, b stretch) int { return a.start - b.start })
	for _, t := range shown {
		if text := strings.Trim(s.text[max(t.start, start):min(t.end, end)], " ,;\n"); text != "" && utf8.RuneCountInString(text) <= longest {
			texts = append(texts, text)
		}
	}
	return texts
}
