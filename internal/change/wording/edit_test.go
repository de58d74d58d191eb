package wording

import (
	"fmt"
	"slices"
	"testing"

	"github.com/labelwire/labelwire/schemas"
)

// section has an edit of each severity, whose text is the path and the edit's number.
func section(path string, severities ...int) schemas.SectionChange {
	s := schemas.SectionChange{Path: path, Severity: slices.Max(severities)}
	for i, severity := range severities {
		s.Edits = append(s.Edits, schemas.Edit{New: fmt.Sprint(path, i+1), Severity: severity})
	}
	return s
}

func TestPreview(t *testing.T) {
	headed, onlyHeading := section("A", 80, 80), section("A", 80)
	headed.Edits[0].New, onlyHeading.Edits[0].New = "A", "A"
	for name, c := range map[string]struct {
		sections []schemas.SectionChange
		want     string
	}{
		"nothing":                    {nil, "0 more, []"},
		"the most severe leads":      {[]schemas.SectionChange{section("A", 50), section("B", 90)}, "B: B1; A: A1; 0 more, []"},
		"lesser edits are counted":   {[]schemas.SectionChange{section("A", 30, 80, 80)}, "A: A2 A3; 1 more, []"},
		"a new heading is no edit":   {[]schemas.SectionChange{headed}, "A: A2; 0 more, []"},
		"unless it is the only edit": {[]schemas.SectionChange{onlyHeading}, "A: A; 0 more, []"},
		"three at most":              {[]schemas.SectionChange{section("A", 80, 80, 80, 80), section("X > B", 80)}, "A: A1 A2 A3; 2 more, [B]"},
		"four headings at most": {
			[]schemas.SectionChange{section("A", 80, 80, 80), section("B", 50), section("C", 50), section("D", 50), section("E", 50), section("F", 50)},
			"A: A1 A2 A3; 5 more, [B C D E …]",
		},
	} {
		p, got := NewPreview(c.sections, nil, false), ""
		for _, s := range p.Sections {
			got += s.Path + ":"
			for _, e := range s.Edits {
				got += " " + e.New
			}
			got += "; "
		}
		if got += fmt.Sprint(p.More, " more, ", p.Elsewhere); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestExcerptStartsNearTheDifference(t *testing.T) {
	const long = "For adults who weigh more than sixty kilograms, give "
	for _, c := range [][3]string{
		{"Give 5 mg.", "Give 7 mg.", "Give [-5-]{+7+} mg."},
		{long + "5 mg.", long + "7 mg.", "… sixty kilograms, give [-5-]{+7+} mg."},
		{"", long + "7 mg.", "{+" + long + "7 mg.+}"},
		{long + "5 mg.", long + "5 mg.", long + "5 mg."},
		{"", "", ""},
	} {
		if got := Excerpt(c[0], c[1]); got != c[2] {
			t.Errorf("got %q, want %q", got, c[2])
		}
	}
}
