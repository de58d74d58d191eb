package spl_test

import (
	"strings"
	"testing"
)

// tr makes a row. A cell that starts with "<td" is taken as it is.
func tr(cells ...string) string {
	markup := "<tr>"
	for _, cell := range cells {
		if !strings.HasPrefix(cell, "<td") {
			cell = "<td>" + cell + "</td>"
		}
		markup += cell
	}
	return markup + "</tr>"
}

func table(parts ...string) string { return "<table>" + strings.Join(parts, "") + "</table>" }

func across(columns, text string) string { return `<td colspan="` + columns + `">` + text + "</td>" }

var tableCases = []unitCase{
	{"neither thead nor th", table(tr("Event", "Drug", "Placebo"), tr("Rash", "5", "1")), []string{
		"header [] | Event | Drug | Placebo |", "row [0] | Rash | 5 | 1 |",
	}},
	{"an adult dose is no header", table(tr("adults", "2 tablets"), tr("children under 12", "ask a doctor")), []string{
		"row [] | adults | 2 tablets |", "row [] | children under 12 | ask a doctor |",
	}},
	{"an adult dose in words is no header", table(tr("adults and teenagers", "take one tablet daily"), tr("children under 12", "ask a doctor")), []string{
		"row [] | adults and teenagers | take one tablet daily |", "row [] | children under 12 | ask a doctor |",
	}},
	{"three columns of data", table(tr("Adults", "10 mg", "daily"), tr("Children", "5 mg", "weekly")), []string{
		"row [] | Adults | 10 mg | daily |", "row [] | Children | 5 mg | weekly |",
	}},
	{
		"spans",
		table(tr(`<td rowspan="2">Age</td>`, across("2", "Dose")), tr("Day 1", "Day 2"),
			tr(`<td rowspan="2">Adult</td>`, "5 mg", "10 mg"), tr(across("2", "none"))),
		[]string{"header [] | Age | Dose — Day 1 | Dose — Day 2 |", "row [0] | Adult | 5 mg | 10 mg |", "row [0] | Adult | none | none |"},
	},
	{"ragged rows and an absurd colspan", table(tr("Event", "Drug", "Placebo"), tr("Rash", "5"), tr("Cough", "2", across("169", "1"))), []string{
		"header [] | Event | Drug | Placebo |", "row [0] | Rash | 5 | |", "row [0] | Cough | 2 | 1 |",
	}},
	{
		"tfoot first and several tbody",
		table("<caption>Doses</caption><thead>"+tr("Age", "Dose")+"</thead><tfoot>"+tr(across("2", "* With food.<br/>ND = no data"))+"</tfoot>",
			"<tbody>"+tr("Adult", "5 mg*")+"</tbody><tbody>"+tr("Child", "ND")+"</tbody>"),
		[]string{
			"caption [] Doses", "header [0] | Age | Dose |", "row [0 1 4 5] | Adult | 5 mg* |", "row [0 1 5] | Child | ND |",
			"footnote [] * With food.", "footnote [] ND = no data",
		},
	},
	{
		"footnote elements",
		table("<thead>"+tr("Age", "Dose<footnote>Daily.</footnote>")+"</thead>", tr("Adult", `5<footnote ID="f">Or less.</footnote>`),
			tr("Teen", "4"), tr("Child", `2<footnoteRef IDREF="f"/>`)),
		[]string{
			"header [4] | Age | Dose* |", "row [0 4 5] | Adult | 5† |", "row [0 4] | Teen | 4 |", "row [0 4 5] | Child | 2† |",
			"footnote [] * Daily.", "footnote [] † Or less.",
		},
	},
	{
		"typed caption and notes",
		p(b("Table 1. Doses")) + table(tr("Age", "Dose"), tr("Adult", "5<sup>a,b</sup>"), tr(across("2", "<sup>a</sup> Daily."))) + p("<sup>b</sup> With food.", "Store cold."),
		[]string{
			"caption [] Table 1. Doses", "header [0] | Age | Dose |", "row [0 1 3 4] | Adult | 5^(a,b) |",
			"footnote [] ^a Daily.", "footnote [] ^b With food.", "sentence [] Store cold.",
		},
	},
	{
		"title and sub-header rows",
		table(tr(across("2", "Doses by Age")), tr(b("Age"), b("Dose")), tr(across("2", "Oral")), tr("Adult", "50"), tr("", "60"), tr("Injected", ""), tr("Adult", "5")),
		[]string{
			"caption [] Doses by Age", "header [0] | Age | Dose |", "header [0 1] | Oral | |", "row [0 1 2] | Adult | 50 |",
			"row [0 1 2 3] | | 60 |", "header [0 1] | Injected | |", "row [0 1 5] | Adult | 5 |",
		},
	},
	{"rows stacked in one", table(tr("Event", "Drug"), tr(b("Skin")+"<br/>Rash<br/>Itch", "5<br/>3")), []string{
		"header [] | Event | Drug |", "header [0] | Skin | |", "row [0 1] | Rash | 5 |", "row [0 1] | Itch | 3 |",
	}},
	{"lines that do not correspond stay apart", table(tr("Event", "Drug"), tr("Rash | itch", "5<br/>3")), []string{
		"header [] | Event | Drug |", `row [0] | Rash \| itch | 5; 3 |`,
	}},
	{"one column of prose", table(tr(p(b("What is it?"), "It is new. It is blue.")), tr(p("Avoid:")+list("sun"))), []string{
		"heading [] What is it?", "sentence [0] It is new.", "sentence [0] It is blue.", "heading [0] Avoid:", "item [0 3] • sun",
	}},
	{"lists side by side", p("Call a doctor for:") + table(tr(list("rash"), list("fever"))), []string{
		"sentence [] Call a doctor for:", "item [0] • rash", "item [0] • fever",
	}},
	{"data inside a frame", table(tr(p(b("Directions")) + table(tr("adults", "2 tablets"), tr("children", "1 tablet")))), []string{
		"heading [] Directions", "row [0] | adults | 2 tablets |", "row [0] | children | 1 tablet |",
	}},
	{
		"steps beside pictures",
		table(tr(`<renderMultiMedia referencedObject="x"/>`, "Pull the cap straight off the pen. Do not touch the needle after that.")),
		[]string{"image [] [Image]", "sentence [] Pull the cap straight off the pen.", "sentence [] Do not touch the needle after that."},
	},
}

func TestTableUnits(t *testing.T) { testUnits(t, tableCases) }
