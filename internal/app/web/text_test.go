package web

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/phrasesearch"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/schemas"
)

func readLabel(t *testing.T, path string) *spl.Label {
	t.Helper()
	xml, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	document, err := spl.Read(xml)
	if err != nil {
		t.Fatal(err)
	}
	return document.Label
}

var anyTag = regexp.MustCompile(`<[^>]*>`)

// squeezed drops white space and the bars of tables, which the page draws in its own way.
func squeezed(text string) string {
	return strings.NewReplacer(`\|`, "", "|", "").Replace(strings.Join(strings.Fields(text), ""))
}

func rendered(t *testing.T, name string, data any, without *regexp.Regexp) string {
	t.Helper()
	var page strings.Builder
	if err := templates()[name].Execute(&page, frame{view: view{Data: data}}); err != nil {
		t.Fatal(err)
	}
	return squeezed(html.UnescapeString(without.ReplaceAllString(page.String(), "")))
}

// shows allows for a row that says one thing in every cell, which is shown once.
func shows(page, unit string) int {
	if cells := spanned(cellsOf(unit)); len(cells) == 1 {
		unit = cells[0].Text
	}
	return strings.Index(page, squeezed(unit))
}

func TestRealLabelsAreShownWhole(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "spl/labels"), "*.xml"))
	if testing.Short() {
		paths = paths[:10]
	}
	for _, path := range paths {
		p := labelPage{Label: readLabel(t, path)}
		if p.Label == nil {
			continue // another kind of SPL document
		}
		p.typeset(nil, phrasesearch.Origins{})
		page := rendered(t, "label", p, anyTag)
		for _, section := range p.Sections {
			rest := page
			for i := range section.Units {
				at := shows(rest, section.UnitText(i))
				if at < 0 {
					t.Fatalf("%s, %s: missing or out of order: %q", filepath.Base(path), section.Path, section.UnitText(i))
				}
				rest = rest[at:]
			}
		}
	}
}

func TestRedlineShowsBothSidesOfEachEdit(t *testing.T) {
	old, new := readLabel(t, testenv.LabelFile(t, "e9481622*_v29")), readLabel(t, testenv.LabelFile(t, "e9481622*_v30"))
	for _, split := range []bool{false, true} {
		p := redlinePage{Change: redline.Compare(old, new), Split: split}
		p.layOut(sides{*old, *new})
		before := rendered(t, "redline", p, regexp.MustCompile(`<ins>[^<]*</ins>|<[^>]*>`))
		after := rendered(t, "redline", p, regexp.MustCompile(`<del>[^<]*</del>|<[^>]*>`))
		checked := 0
		for _, section := range p.Sections {
			for _, e := range section.Edits {
				if checked++; !strings.Contains(before, squeezed(e.Old)) || !strings.Contains(after, squeezed(e.New)) {
					t.Errorf("split %t, %s: %q to %q is not shown", split, section.Path, e.Old, e.New)
				}
			}
		}
		if checked < 100 {
			t.Errorf("only %d edits were checked", checked)
		}
	}
}

func TestQuotedTableShowsWhereRowsAreLeftOut(t *testing.T) {
	const text = "| Stage | Dose |\n|---|---|\n| Mild | 10 mg |\n| Moderate | 5 mg |\n| Severe | 2 mg |\n| X | 1 |\n| Dialysis | none |"
	for _, c := range []struct{ rows, want []string }{
		{[]string{"| Mild | 10 mg |", "| Moderate | 5 mg |"}, []string{"Stage", "Mild", "Moderate"}},
		{[]string{"| Mild | 10 mg |", "| Severe | 2 mg |"}, []string{"Stage", "Mild", "[…]", "Severe"}},
		{[]string{"| Severe | 2 mg |"}, []string{"Stage", "[…]", "Severe"}},
		// The row between these is exactly as long as the rule.
		{[]string{"| Severe | 2 mg |", "| Dialysis | none |"}, []string{"Stage", "[…]", "Severe", "[…]", "Dialysis"}},
	} {
		var e excerpt
		for _, line := range append([]string{"| Stage | Dose |"}, c.rows...) {
			start := strings.Index(text, line)
			q := schemas.Quote{Role: schemas.RoleEvidence, Text: line, Start: start, End: start + len(line)}
			if start == 0 {
				q.Role = schemas.RoleContext
			}
			e.add(q)
		}
		var got []string
		for _, row := range e.Parts[0].Rows {
			got = append(got, row.Cells[0].Text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestQuotedTableShowsOnceThatItGoesOn(t *testing.T) {
	var e excerpt
	e.add(schemas.Quote{Role: schemas.RoleContext, Text: "| Stage | Dose |", End: 16, MoreRows: true})
	e.add(schemas.Quote{Role: schemas.RoleEvidence, Text: "| Mild | 10 mg |", Start: 60, End: 76, MoreRows: true})
	var got []string
	for _, row := range e.Parts[0].Rows {
		got = append(got, row.Cells[0].Text)
	}
	if want := []string{"Stage", "[…]", "Mild", "[…]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGuidelineTableIsATable(t *testing.T) {
	var e excerpt
	e.add(schemas.Quote{Role: schemas.RoleContext, Text: "Table 1\nYears | Limit\nAbove 66 | More than 8", Metadata: schemas.Citation{Guideline: "XG1"}})
	if len(e.Parts) != 2 || len(e.Parts[1].Rows) != 2 || !e.Parts[1].Rows[0].Header || e.Parts[1].Rows[1].Cells[1].Text != "More than 8" {
		t.Errorf("got %+v", e.Parts)
	}
}
