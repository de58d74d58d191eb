package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// layout maps the cells of a file to the columns of its header.
type layout struct {
	columns []Column
	header  []string
	known   map[string]int // by Column.Name, its place in header
	byPlace map[int]int    // by a cell's place in its record
	byName  map[string]int // by JSON key
	source  []string       // the header row itself
	// width, if set, is the most cells that a record may fill: more means a stray separator.
	width int
}

func newLayout(columns []Column) layout {
	return layout{columns: columns, known: map[string]int{}, byPlace: map[int]int{}, byName: map[string]int{}}
}

func (l *layout) add(name string) int {
	l.header = append(l.header, name)
	return len(l.header) - 1
}

// place puts a record's cells under their columns.
func (l *layout) place(rec record) (cells []string, problem string) {
	problem = rec.problem
	for place, cell := range rec.cells {
		cell = strings.TrimSpace(storable(cell))
		var i int
		switch {
		case rec.names != nil:
			i = l.named(rec.names[place])
		case cell == "":
			continue
		default:
			i = l.placed(place)
		}
		if l.width > 0 && place >= l.width {
			problem = cmp.Or(problem, fmt.Sprintf("it has %d cells and the header has %d: put quotes around text that holds the separator", len(rec.cells), l.width))
		}
		if i > MaxColumns {
			break
		}
		for len(cells) <= i {
			cells = append(cells, "")
		}
		if cells[i] != "" && cell != "" && cell != cells[i] {
			problem = cmp.Or(problem, fmt.Sprintf("it gives %s twice", l.header[i]))
		}
		cells[i] = cmp.Or(cells[i], cell)
	}
	return cells, problem
}

func (l *layout) placed(place int) int {
	if _, ok := l.byPlace[place]; !ok {
		letters, _ := excelize.ColumnNumberToName(place + 1)
		l.byPlace[place] = l.add("column " + letters)
	}
	return l.byPlace[place]
}

func (l *layout) named(key string) int {
	if i, ok := l.byName[key]; ok {
		return i
	}
	name := tidy(key)
	i := slices.IndexFunc(l.header, func(h string) bool { return strings.EqualFold(h, name) })
	isNew := i < 0
	if isNew {
		i = l.add(name)
	}
	if col, exact := l.match(name); col != nil {
		if first, taken := l.known[col.Name]; !taken {
			l.known[col.Name] = i
		} else if _, firstExact := l.match(l.header[first]); exact && !firstExact {
			l.known[col.Name] = i
		} else if exact && isNew {
			// "as_of" in one record and "asOf" in the next are one column.
			l.header, i = l.header[:len(l.header)-1], first
		}
	}
	l.byName[key] = i
	return i
}
