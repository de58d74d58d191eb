package quote

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// Check is one test of one quote.
type Check struct {
	// Quote counts from 1.
	Quote int    `json:"quote,omitempty"`
	Name  string `json:"check"`
	// Fault is empty when the quote passed.
	Fault string `json:"fault,omitempty"`
}

// Faults returns the checks that failed.
func Faults(checks []Check) []Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return c.Fault == "" })
}

// Verify tests each quote against the label that it cites, trusting nothing of how it was made: the label is among
// those given, the text is the cited bytes, it is whole units, its context is quoted too, and its citation is true.
func Verify(quotes []schemas.Quote, labels []*spl.Label) []Check {
	var checks []Check
	for i, q := range quotes {
		record := func(name, fault string) bool {
			checks = append(checks, Check{i + 1, name, fault})
			return fault == ""
		}
		label, fault := cited(q, labels)
		if !record("label", fault) {
			continue
		}
		section := label.Section(q.SectionID)
		if record("bytes", bytesFault(q, section)) && record("whole_units", unitsFault(q, section)) {
			record("context", contextFault(q, section, quotes))
			record("citation", citationFault(q.Metadata, cite(label, section)))
		}
	}
	return checks
}

func cited(q schemas.Quote, labels []*spl.Label) (*spl.Label, string) {
	m := q.Metadata
	fault := fmt.Sprintf("set %s version %d is not among the sources", m.SetID, m.Version)
	for _, label := range labels {
		if label.SetID != m.SetID || label.Version != m.Version {
			continue
		}
		if label.SourceSHA256 == m.SourceSHA256 {
			return label, ""
		}
		fault = fmt.Sprintf("the source of set %s version %d has SHA-256 %s, not the cited %s", m.SetID, m.Version, label.SourceSHA256, m.SourceSHA256)
	}
	return nil, fault
}

func bytesFault(q schemas.Quote, section *spl.Section) string {
	switch {
	case section == nil:
		return fmt.Sprintf("the label has no section %q", q.SectionID)
	case q.Start < 0 || q.Start >= q.End || q.End > len(section.Text):
		return fmt.Sprintf("bytes %d to %d are not within the section's %d", q.Start, q.End, len(section.Text))
	case section.Text[q.Start:q.End] != q.Text:
		return fmt.Sprintf("the text is not bytes %d to %d of %s", q.Start, q.End, section.Path)
	}
	return ""
}

func unitsFault(q schemas.Quote, section *spl.Section) string {
	if !slices.ContainsFunc(section.Units, func(u spl.Unit) bool { return u.Start == q.Start }) {
		return "it starts inside a sentence, item or row"
	}
	last := slices.IndexFunc(section.Units, func(u spl.Unit) bool { return u.End == q.End })
	if last < 0 {
		return "it ends inside a sentence, item or row"
	}
	// The mark is not required, because the first release did not set it.
	if q.MoreRows && !rowFollows(section, last) {
		return "it is marked as ending inside a table, but no row follows it"
	}
	return ""
}

// Units returns the indexes of the units that a quote covers. It fails if the quote is not the section's own bytes.
func Units(q schemas.Quote, section *spl.Section) (units []int, ok bool) {
	if bytesFault(q, section) != "" {
		return nil, false
	}
	for i, u := range section.Units {
		if covers(q, u) {
			units = append(units, i)
		}
	}
	return units, true
}

func covers(q schemas.Quote, u spl.Unit) bool { return q.Start <= u.Start && u.End <= q.End }

func contextFault(q schemas.Quote, section *spl.Section, all []schemas.Quote) string {
	for _, u := range section.Units {
		if !covers(q, u) {
			continue
		}
		for _, need := range u.Needs {
			needed := section.Units[need]
			if !slices.ContainsFunc(all, func(other schemas.Quote) bool { return sameSection(q, other) && covers(other, needed) }) {
				return fmt.Sprintf("it lacks the %s at bytes %d to %d, without which it cannot be read", needed.Kind, needed.Start, needed.End)
			}
		}
	}
	return ""
}

func citationFault(got, want schemas.Citation) string {
	// These come from RxNorm and from the embedding model's window, not from the source file.
	got.RxCUI, got.SourceChunkIDs = "", nil
	a, b := reflect.ValueOf(got), reflect.ValueOf(want)
	for i := range a.NumField() {
		if x, y := a.Field(i).Interface(), b.Field(i).Interface(); !reflect.DeepEqual(x, y) {
			return fmt.Sprintf("its citation gives %s as %q, but the source has %q", a.Type().Field(i).Name, fmt.Sprint(x), fmt.Sprint(y))
		}
	}
	return ""
}
