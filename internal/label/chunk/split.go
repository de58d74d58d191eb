package chunk

import (
	"crypto/sha256"
	"encoding/hex"
	"hash/fnv"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/label/spl"
)

// Sizes, in tokens.
const (
	// target is the most that a chunk's own units add up to, unless one unit alone has more.
	target = 160
	// smallest is the least that a cut leaves on either side, where it has the choice.
	smallest = 50
	// tiny is the size of a block that is too small to stand alone and joins tiny neighbours.
	tiny = 40
	// maxOverlap is the longest sentence that is repeated after a cut inside a paragraph.
	maxOverlap = 40
)

// Split returns the chunks of a label in document order. Every unit is in one, except images and product data,
// which are not the label's words. A unit longer than the window is in several, each with a part of its text.
func Split(label *spl.Label, w Window) []Chunk {
	var chunks []Chunk
	for i := range label.Sections {
		if section := &label.Sections[i]; section.Kind != spl.ProductData {
			s := newSplitter(section, w)
			for _, run := range s.runs() {
				s.divide(run)
			}
			for _, c := range s.chunks {
				c.Section = i
				chunks = append(chunks, c)
			}
		}
	}
	return chunks
}

// ID returns the id of the chunk with this text.
func ID(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// splitter chunks one section. Token counts are taken to add up across white space, as WordPiece's do.
type splitter struct {
	window Window
	limit  int
	units  []spl.Unit
	texts  []string
	sizes  []int
	chunks []Chunk
}

func newSplitter(section *spl.Section, w Window) *splitter {
	count := len(section.Units)
	s := &splitter{window: w, limit: max(w.Limit(), 1), units: section.Units, texts: make([]string, count), sizes: make([]int, count)}
	for i, u := range s.units {
		if u.Kind == spl.Image {
			continue
		}
		// Without its number, an item stays the same when one is inserted before it.
		if s.texts[i] = section.UnitText(i); u.Kind == spl.ListItem {
			s.texts[i] = spl.TrimMarker(s.texts[i])
		}
		s.sizes[i] = w.Count(s.texts[i])
	}
	return s
}

func (s *splitter) size(units []int) (total int) {
	for _, i := range units {
		total += s.sizes[i]
	}
	return total
}

// runs groups the units by structure: a paragraph, list or table, with the heading or lead-in before it.
func (s *splitter) runs() [][]int {
	var blocks [][]int
	previous := -1
	for i, u := range s.units {
		if u.Kind == spl.Image {
			continue
		}
		if previous < 0 || u.Block != s.units[previous].Block && !s.introduces(previous, i) {
			blocks = append(blocks, nil)
		}
		blocks[len(blocks)-1], previous = append(blocks[len(blocks)-1], i), i
	}
	var runs [][]int
	open := false
	for _, block := range blocks {
		small := s.size(block) < tiny
		if open && small && s.units[block[0]].Kind != spl.Heading {
			runs[len(runs)-1] = append(runs[len(runs)-1], block...)
		} else {
			runs = append(runs, block)
		}
		open = small
	}
	return runs
}

// introduces reports whether unit i is a heading, header or lead-in of unit next.
func (s *splitter) introduces(i, next int) bool {
	return s.units[i].Kind != spl.Footnote && slices.Contains(s.units[next].Needs, i)
}

// divide makes chunks of a run.
func (s *splitter) divide(run []int) {
	context := s.context(run[0])
	room := s.limit - s.size(context)
	switch size := s.size(run); {
	case size <= min(target, room) || size <= room && (len(run) == 1 || s.onlyIntroduction(run)):
		s.add(run, s.join(s.withOverlap(context, run[0], room-size), run))
	case len(run) > 1:
		at := s.cut(run, size)
		s.divide(run[:at])
		s.divide(run[at:])
	default:
		for _, part := range s.parts(s.texts[run[0]], room) {
			s.add(run, strings.TrimPrefix(s.join(context, nil)+"\n"+part, "\n"))
		}
	}
}

// onlyIntroduction reports whether any cut of the run would part a unit from its introduction.
func (s *splitter) onlyIntroduction(run []int) bool {
	for at := 1; at < len(run); at++ {
		if !s.introduces(run[at-1], run[at]) {
			return false
		}
	}
	return true
}

// cut chooses where to halve a run. Among equally good places it goes by a hash of the unit there, not by
// position, so that an edit elsewhere in the run leaves the border where it was.
func (s *splitter) cut(run []int, size int) int {
	// Keeping off the ends of a long run keeps the recursion shallow.
	margin := max(smallest, size/16)
	best, bestRank, before := 1, uint64(0), 0
	for at := 1; at < len(run); at++ {
		before += s.sizes[run[at-1]]
		u := s.units[run[at]]
		rank := uint64(0)
		for _, good := range [...]bool{
			!s.introduces(run[at-1], run[at]),
			before >= margin && size-before >= margin,
			u.Kind == spl.Heading || u.Kind == spl.TableHeader || u.Block != s.units[run[at-1]].Block,
		} {
			if rank <<= 1; good {
				rank |= 1
			}
		}
		hash := fnv.New32a()
		hash.Write([]byte(s.texts[run[at]]))
		// Of equal units, that nearest the middle wins.
		if rank = rank<<32 | uint64(hash.Sum32()); rank > bestRank || rank == bestRank && 2*before <= size {
			best, bestRank = at, rank
		}
	}
	return best
}

// context returns the earlier units that a chunk starting at unit first repeats. If they would take more than half
// the window, table headers are kept first, and then the nearest.
func (s *splitter) context(first int) []int {
	needs := s.units[first].Needs
	keep := make([]bool, len(needs))
	room := s.limit / 2
	if spare := s.limit - s.sizes[first]; spare > room {
		room = min(spare, s.limit*3/4)
	}
	for _, headers := range [...]bool{true, false} {
		for n := len(needs) - 1; n >= 0; n-- {
			i := needs[n]
			if kind := s.units[i].Kind; i < first && kind != spl.Footnote && (kind == spl.TableHeader) == headers && s.sizes[i] <= room {
				keep[n], room = true, room-s.sizes[i]
			}
		}
	}
	var context []int
	for n, i := range needs {
		if keep[n] {
			context = append(context, i)
		}
	}
	return context
}

// withOverlap adds the sentence before a cut inside a paragraph, which the next one may refer to.
func (s *splitter) withOverlap(context []int, first, room int) []int {
	if first == 0 {
		return context
	}
	before, u := s.units[first-1], s.units[first]
	if before.Kind != spl.Sentence || u.Kind != spl.Sentence || before.Block != u.Block || s.introduces(first-1, first) ||
		s.sizes[first-1] > min(maxOverlap, room) {
		return context
	}
	return append(context, first-1)
}

func (s *splitter) join(context, run []int) string {
	var b strings.Builder
	for _, units := range [...][]int{context, run} {
		for _, i := range units {
			if b.Len() > 0 {
				b.WriteByte('\n')
			}
			b.WriteString(s.texts[i])
		}
	}
	return b.String()
}

func (s *splitter) add(units []int, text string) {
	s.chunks = append(s.chunks, Chunk{ID: ID(text), Units: slices.Clip(units), Text: text})
}

// parts halves text, with a few words of overlap, until each part has room.
func (s *splitter) parts(text string, room int) []string {
	if utf8.RuneCountInString(text) < 2 || s.window.Count(text) <= room {
		return []string{text}
	}
	reach := min(len(text)/8, 40)
	end, start := breakNear(text, len(text)/2+reach), breakNear(text, len(text)/2-reach)
	return append(s.parts(strings.TrimSpace(text[:max(start, end)]), room), s.parts(strings.TrimSpace(text[start:]), room)...)
}

// breakNear returns a position strictly inside text: a space shortly before at, or else the start of a character.
func breakNear(text string, at int) int {
	if space := strings.LastIndexAny(text[:at], " \n"); space > at*3/4 {
		return space
	}
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	_, first := utf8.DecodeRuneInString(text)
	return max(at, first)
}
