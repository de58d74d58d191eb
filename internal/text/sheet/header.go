package sheet

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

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

// repeatsHeader spots the second header of two files that were joined.
func (l *layout) repeatsHeader(rec record) bool {
	return len(l.source) > 0 && slices.EqualFunc(rec.cells, l.source, func(a, b string) bool {
		return strings.EqualFold(strings.Trim(a, " \ufeff"), strings.TrimSpace(b))
	})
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
