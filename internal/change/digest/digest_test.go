package digest_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/labelwire/labelwire/internal/change/digest"
	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

func change(t *testing.T, drug string, old, new []samples.Section) schemas.Change {
	t.Helper()
	var labels [2]*spl.Label
	for i, sections := range [][]samples.Section{old, new} {
		var err error
		if labels[i], err = spl.Parse(samples.Spec{SetID: samples.SetID(drug), Drug: drug, Version: i + 1, Sections: sections}.XML()); err != nil {
			t.Fatal(err)
		}
	}
	return redline.Compare(labels[0], labels[1])
}

func label(boxed, warning, dose string) []samples.Section {
	return []samples.Section{
		{Code: samples.BoxedWarning, Title: "WARNING: HARM", Text: "It harms cats.\n" + boxed},
		{Code: samples.Dosage, Title: "DOSAGE", Text: dose},
		{Code: samples.Warnings, Title: "WARNINGS", Text: "Watch closely.\n" + warning},
	}
}

func build(changes ...schemas.Change) digest.Digest {
	b := digest.NewBuilder("")
	for _, c := range changes {
		b.Add(c)
	}
	d := b.Digest()
	d.Since, d.Until, d.MadeAt = "2025-03-01", "2025-03-07", time.Date(2025, 3, 9, 8, 0, 0, 0, time.UTC)
	return d
}

func TestAnEditThatManyMadeStandsOnce(t *testing.T) {
	before := label("", "", "Give 5 mg.")
	brand := change(t, "Alphex", before, label("", "Alphex may cause falls.", "Give 5 mg."))
	twin := change(t, "Betex", before, label("", "Betex tablets may cause falls [see Warnings (5.2)].", "Give 7 mg."))
	twin.GenericName = brand.GenericName
	d := build(brand, twin,
		change(t, "Gammex", before, label("Gammex may cause falls.", "", "Give 5 mg.")),
		change(t, "Deltex", before, label("", "Deltex may not cause falls.", "Give 5 mg.")),
		change(t, "Commex", before, label("", "", "Give 5mg")),
		schemas.Change{ID: "gone", Event: schemas.EventRemoved, DrugName: "Gonex", Category: schemas.CategoryOther, Severity: redline.ListingSeverity},
	)
	names := map[string]string{}
	for _, c := range d.Changes {
		names[c.ID] = c.DrugName
	}
	var got []string
	for _, g := range d.Groups {
		line := fmt.Sprint(g.Category, " ", g.Severity)
		for _, id := range g.ChangeIDs {
			line += " " + names[id]
		}
		for _, s := range g.Sections {
			for _, e := range s.Edits {
				line += ": " + e.New
			}
		}
		got = append(got, line)
	}
	want := []string{
		"safety 100 Gammex: Gammex may cause falls.",
		"safety 80 Alphex Betex: Alphex may cause falls.",
		"safety 80 Deltex: Deltex may not cause falls.",
		"use 50 Betex: Give 7 mg.",
		"other 40 Gonex",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if len(d.Changes) != 6 || d.Changes[0].DrugName != "Gammex" || d.Changes[5].DrugName != "Commex" {
		t.Errorf("changes: %+v", d.Changes)
	}
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestFormatsShowTablesAndKeepTextAsText(t *testing.T) {
	table := func(cases, prose string) []samples.Section {
		return []samples.Section{{Code: samples.AdverseReactions, Title: "ADVERSE REACTIONS", Text: prose,
			XML: "<table><tr><th>Event</th><th>Cases</th></tr><tr><td>Rash</td><td>1</td></tr><tr><td>Falls</td><td>" + cases + "</td></tr></table>"}}
	}
	c := change(t, "Alphex", table("2.5", "Watch."), table("7.5", "Watch.\n=1+1 <script>x</script> *stop*"))
	c.Reviews = []schemas.Review{{Reviewer: "<b>A|B</b>", Decision: schemas.DecisionDone, Note: "=SUM(A1)"}}
	d := build(c)

	page := written(t, d.WriteHTML)
	holds(t, page, "<tr><th>Event</th><th>Cases</th></tr>", "<td>Falls</td><td><del>2.5</del><ins>7.5</ins></td>", "&lt;script&gt;", "&lt;b&gt;A|B")
	holds(t, written(t, d.WriteMarkdown), "| Event | Cases | |", `| Falls | <del>\[-2.5-\]</del><ins>{+7.5+}</ins> |`, `\<script\>`, `\*stop\*`, `\<b\>A\|B`)

	book, err := excelize.OpenReader(strings.NewReader(written(t, d.WriteXLSX)))
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	for name, parts := range map[string][]string{
		"Changes": {"safety;70;", "=SUM(A1)"},
		"Edits":   {";;=1+1 <script>x</script> *stop*", "| Falls | 2.5 |;| Falls | 7.5 |", "| Event | Cases |"},
	} {
		rows, err := book.GetRows(name)
		if err != nil {
			t.Fatal(err)
		}
		holds(t, strings.Join(slices.Concat(rows...), ";"), parts...)
	}
}

func TestCoverageSaysWhatMayBeMissing(t *testing.T) {
	d := build()
	holds(t, written(t, d.WriteMarkdown), "No change was recorded.", "DailyMed was never polled")

	d.Coverage.Scopes = []poll.PollScope{{Scope: "all", Since: "2025-02-01", Through: "2025-03-08", Good: 168}}
	holds(t, written(t, d.WriteHTML), "there are no gaps", "covers 2025-02-01 to 2025-03-08", "168")

	d.Coverage.Scopes = append(d.Coverage.Scopes,
		poll.PollScope{Scope: "drug:stopped", Through: "2025-03-05"}, poll.PollScope{Scope: "drug:late", Since: "2025-03-03", Through: "2025-03-08"})
	d.Coverage.Gaps, d.Coverage.GapCount = []poll.PollGap{{SetID: "lost-set", Version: 4, Error: "status 500"}}, 1
	d.Backlog.Failed = 3
	for _, write := range []func(io.Writer) error{d.WriteHTML, d.WriteMarkdown} {
		holds(t, written(t, write), "do not cover the whole period: 2.", "would not give: 1.", "lost-set version 4", "see the dead letters): 3.")
	}
}

func TestOneCommonLineDoesNotGroupUnrelatedDrugs(t *testing.T) {
	const stock = "Advise the patient to read the leaflet."
	d := build(
		change(t, "Alphamol", label("", "", "Take one."), label("", stock+"\nIt can cause gout.", "Take one.")),
		change(t, "Betamol", label("", "", "Take one."), label("", stock+"\nIt can cause acne.", "Take one.")))
	if len(d.Groups) != 2 || len(d.Groups[0].ChangeIDs) != 1 || len(d.Groups[1].Sections[0].Edits) != 2 {
		t.Errorf("got %+v", d.Groups)
	}
}

func TestAChangeToAWholeClassStandsOnce(t *testing.T) {
	const warning = "It can cause gout.\nStop it if a joint swells."
	d := build(change(t, "Alphamol", label("", "", "Take one."), label("", warning, "Take one.")), change(t, "Betamol", label("", "", "Take two."), label("", warning, "Take two.")))
	if len(d.Groups) != 1 || len(d.Groups[0].ChangeIDs) != 2 {
		t.Errorf("got %+v", d.Groups)
	}
}
