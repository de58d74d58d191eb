package web

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
)

// mark is a range of bytes in a section's text, to be highlighted.
type mark struct {
	section    string
	start, end int
}

// markedLabel is the address of a version, opened at its highlights.
func markedLabel(setID string, version int, marks ...mark) string {
	query := url.Values{"version": {strconv.Itoa(version)}}
	for _, m := range marks {
		query.Add("mark", fmt.Sprintf("%d-%d-%s", m.start, m.end, m.section))
	}
	return at("/labels", setID) + "?" + query.Encode() + "#quote"
}

func parseMarks(values []string) (marks []mark) {
	for _, value := range values {
		if parts := strings.SplitN(value, "-", 3); len(parts) == 3 {
			start, _ := strconv.Atoi(parts[0])
			end, _ := strconv.Atoi(parts[1])
			marks = append(marks, mark{parts[2], start, end})
		}
	}
	return marks
}

// block is a line of a label's text, or a table.
type block struct {
	Kind   spl.UnitKind
	Indent int
	// Tight is set for a line that goes on from the one before, as in a list.
	Tight bool
	Runs  []run
	Rows  []row
}

// run is one unit of prose.
type run struct {
	Text string
	emphasis
}

type row struct {
	Cells  []cell
	Header bool
	emphasis
}

type cell struct {
	Text string
	Span int
}

type emphasis struct {
	Marked bool
	// First is set for the first marked unit of the page, at which it opens.
	First  bool
	Origin *origin
}

// origin is the version that brought a unit in.
type origin struct {
	Version  int
	ChangeID string
}

// typesetter turns the sections of one label into blocks.
type typesetter struct {
	// origin returns nil for a version that has no known predecessor.
	origin func(version int) *origin
	marked bool
}

const maxIndent = 3

// blocks marks whole units, since nothing smaller is ever quoted. since holds a version for each unit, or is empty.
func (t *typesetter) blocks(s *spl.Section, marks []mark, since []int) (all []block) {
	end := 0
	for i, unit := range s.Units {
		var e emphasis
		for _, m := range marks {
			e.Marked = e.Marked || m.start < unit.End && unit.Start < m.end
		}
		e.First, t.marked = e.Marked && !t.marked, t.marked || e.Marked
		if i < len(since) {
			e.Origin = t.origin(since[i])
		}
		gap, text := s.Text[end:unit.Start], s.UnitText(i)
		end = unit.End
		sameBlock := i > 0 && s.Units[i-1].Block == unit.Block
		last := len(all) - 1

		if cells := cellsOf(text); cells != nil && (unit.Kind == spl.TableRow || unit.Kind == spl.TableHeader) {
			if !sameBlock || all[last].Rows == nil {
				all, last = append(all, block{}), last+1
			}
			all[last].Rows = append(all[last].Rows, row{spanned(cells), unit.Kind == spl.TableHeader, e})
			continue
		}
		if newline := strings.LastIndex(gap, "\n"); newline >= 0 || i == 0 || all[last].Rows != nil {
			all, last = append(all, block{Kind: unit.Kind, Tight: sameBlock, Indent: min(len(gap[newline+1:])/2, maxIndent)}), last+1
		} else if all[last].Kind == spl.Heading {
			all[last].Kind = unit.Kind
		}
		all[last].Runs = append(all[last].Runs, run{text, e})
	}
	return all
}

// spanned joins a row that says one thing across its width. Equal neighbours in any other row may be equal values.
func spanned(texts []string) (cells []cell) {
	same := len(texts) > 2
	for _, text := range texts {
		same, cells = same && text == texts[0], append(cells, cell{text, 1})
	}
	if same {
		return []cell{{texts[0], len(texts)}}
	}
	return cells
}
