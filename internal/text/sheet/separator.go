package sheet

import "strings"

// separators are tried in this order. The empty one reads a line as a single cell.
var separators = []string{"", "\t", ",", ";", "|"}

// openDelimited takes the separator that gives the best header. Without any header, the file is a list.
func (r *Reader) openDelimited(text textFile, candidates []string) error {
	var sep string
	var best int
	var headless []record
	for _, candidate := range candidates {
		records, err := take(delimited(newLines(text()), candidate), headerWindow)
		if err != nil {
			return err
		}
		// Read whole, "question," names the column too, but the rows below it end in a separator.
		if at, score := r.layout.findHeader(records); score > best || score > 0 && score == best && sep == "" && len(records[at].cells) > 1 {
			sep, best = candidate, score
		}
		if headless == nil && r.layout.looksLikeTable(records, candidate) {
			headless = records
		}
	}
	if best == 0 && headless != nil {
		return r.layout.noHeader("the table", headless)
	}
	next := delimited(newLines(text()), sep)
	if best == 0 {
		r.startList(0, next)
		return nil
	}
	records, err := take(next, headerWindow)
	if err != nil {
		return err
	}
	at, _ := r.layout.findHeader(records)
	r.layout.width = len(records[at].cells)
	return r.startTable(records, at, next)
}

// looksLikeTable keeps a table whose header we do not know from being read as a list of sentences with commas.
func (l *layout) looksLikeTable(records []record, sep string) bool {
	split, tight := 0, 0
	for i, rec := range records {
		if filled(rec.cells) < 2 {
			continue
		}
		split++
		if !strings.HasPrefix(rec.cells[1], " ") {
			tight++
		}
		for _, cell := range rec.cells {
			if col, _ := l.match(cell); col != nil && (i == 0 || split == 1 && tight == 1) {
				return true
			}
		}
	}
	if sep == "\t" || sep == "|" {
		return 2*split > len(records)
	}
	return tight > 1 && 4*tight > 3*len(records)
}
