package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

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

// fold drops what people vary in a column's name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// match finds the column that a header cell names, and says whether it uses the column's own name.
func (l *layout) match(cell string) (col *Column, exact bool) {
	// A hint in brackets, as in "As of (YYYY-MM-DD)", is no part of the name.
	if name, _, ok := strings.Cut(cell, "("); ok && strings.HasSuffix(strings.TrimSpace(cell), ")") {
		cell = name
	}
	name := fold(cell)
	for i, c := range l.columns {
		if name == fold(c.Name) {
			return &l.columns[i], true
		}
		if slices.ContainsFunc(c.Aliases, func(alias string) bool { return name == fold(alias) }) {
			col = &l.columns[i]
		}
	}
	return col, false
}

// score rates a record as the header. It is zero without a key column. Of two rows that name as many known columns,
// the wider wins, so that a title such as "Questions" loses to the header below it.
func (l *layout) score(rec record) int {
	names, key := map[string]bool{}, false
	for _, cell := range rec.cells {
		if col, _ := l.match(cell); col != nil {
			names[col.Name], key = true, key || col.Key
		}
	}
	if !key {
		return 0
	}
	return 2*len(names) + min(filled(rec.cells)-1, 1)
}

// findHeader returns the place and score of the likeliest header, or a score of zero.
func (l *layout) findHeader(records []record) (at, best int) {
	for i, rec := range records {
		if score := l.score(rec); score > best {
			at, best = i, score
		}
	}
	return at, best
}

// startTable reads on from below the header, which is records[at].
func (r *Reader) startTable(records []record, at int, rest source) error {
	l, header := &r.layout, records[at]
	if filled(header.cells) > MaxColumns {
		return refuse("the sheet has more than %d columns, which is the limit", MaxColumns)
	}
	l.source = header.cells
	for place, cell := range header.cells {
		if name := tidy(cell); name != "" {
			l.byPlace[place] = l.add(name)
		}
	}
	// A column's own name beats an alias, so "ID" and "Ref" can stand side by side.
	for _, wantExact := range []bool{true, false} {
		for i, name := range l.header {
			col, exact := l.match(name)
			if col == nil || exact != wantExact {
				continue
			}
			first, taken := l.known[col.Name]
			switch {
			case !taken:
				l.known[col.Name] = i
			case exact:
				return refuse("row %d names the column %s twice (%q and %q): rename one", header.number, col.Name, l.header[first], name)
			default:
				r.note("The column %q gives the %s; %q is only kept.", l.header[first], col.Name, name)
			}
		}
	}
	if at > 0 {
		r.note("The header is in row %d; the rows above it were passed over.", header.number)
	}
	r.next = prepend(records[at+1:], rest)
	return nil
}

// startList reads a file without a header, whose cells at one place fill the first column.
func (r *Reader) startList(place int, all source) {
	name := r.opts.Columns[0].Name
	r.layout.byPlace[place] = r.layout.add(name)
	r.layout.known[name] = 0
	r.next = all
}

func (l *layout) add(name string) int {
	l.header = append(l.header, name)
	return len(l.header) - 1
}

// repeatsHeader spots the second header of two files that were joined.
func (l *layout) repeatsHeader(rec record) bool {
	return len(l.source) > 0 && slices.EqualFunc(rec.cells, l.source, func(a, b string) bool {
		return strings.EqualFold(strings.Trim(a, " \ufeff"), strings.TrimSpace(b))
	})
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

// noHeader says which name is missing, and shows what was there instead.
func (l *layout) noHeader(where string, records []record) error {
	var keys []string
	for _, col := range l.columns {
		if col.Key {
			keys = append(keys, fmt.Sprintf("%q", col.Name))
		}
	}
	widest := slices.MaxFunc(records, func(a, b record) int { return filled(a.cells) - filled(b.cells) })
	return refuse("%s has no column named %s: row %d reads %q. Put that name above the column", where,
		strings.Join(keys, " or "), widest.number, excerpt(strings.Join(widest.cells, " | ")))
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimFunc(cell, invisible) != "" {
			n++
		}
	}
	return n
}
