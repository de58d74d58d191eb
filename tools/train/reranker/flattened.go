package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
)

const joiner = `(?:of|in|and|for|with|or|the|to|on|by|after|due) `

// runInHeading is a subsection's number and title, and the first word after them, as in "8.6 Renal Impairment No dose…".
var runInHeading = regexp.MustCompile(`(?:^|[^(,] )\d{1,2}\.\d{1,2} ((?:[A-Z][\w/'-]*,? (?:` + joiner + `)*)+?[A-Za-z]*?)((?:[A-Z][\w/'-]*,? (?:` + joiner + `)+)*(?:[A-Z][\w/'-]*|drug)\W* (?:[^A-Z]|$))`)

// unflatten gives a passage the title that it would have on DailyMed. Many training labels are openFDA's text, in which
// subsections run together, and they would teach that a title says nothing and that a heading is often another's.
func unflatten(passage string, section *spl.Section, unit int) string {
	if strings.Contains(section.Path, spl.PathSeparator) {
		return passage
	}
	for at := unit; at >= 0; at-- {
		found := runInHeading.FindAllStringSubmatch(section.UnitText(at), -1)
		if found == nil {
			continue
		}
		titles, rest, _ := strings.Cut(passage, ": ")
		context, text, _ := strings.Cut(rest, "> ")
		if needs := section.Units[unit].Needs; len(needs) > 0 && slices.Min(needs) < at {
			context = ""
		}
		if span := runInHeading.FindStringSubmatchIndex(text); span != nil && span[0] == 0 {
			text = text[span[4]:]
		}
		return titles + ", " + strings.ToLower(strings.TrimSpace(found[len(found)-1][1])) + ": " + context + "> " + text
	}
	return passage
}
