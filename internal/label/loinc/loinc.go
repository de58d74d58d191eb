// Package loinc is the table of the LOINC codes that FDA gives to a label's sections.
package loinc

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"github.com/labelwire/labelwire/internal/text/rulefile"
)

// The codes that rules single out.
const (
	BoxedWarning = "34066-1"
	Indications  = "34067-9"
	Unclassified = "42229-5"
	ProductData  = "48780-1"
	// OtherSafety is often given to the "Other information" of Drug Facts, which is mostly about storage.
	OtherSafety = "60561-8"
)

//go:embed sections.tsv
var sectionFile string

type section struct {
	name  string
	kinds []string
}

var byCode, codeOfTitle = func() (map[string]section, map[string]string) {
	sections, codes := map[string]section{}, map[string]string{}
	for _, row := range rulefile.Rows(sectionFile) {
		sections[row[0]] = section{name: row[2], kinds: strings.Fields(strings.TrimPrefix(row[1], "-"))}
		for _, title := range row[2:] {
			codes[TitleKey(title)] = row[0]
		}
	}
	return sections, codes
}()

// Name returns the name of a code, such as "ADVERSE REACTIONS", or "" for an unknown one.
func Name(code string) string { return byCode[code].name }

// Kind returns the narrowest kind of section that a code stands for, or "".
func Kind(code string) string {
	if kinds := byCode[code].kinds; len(kinds) > 0 {
		return kinds[0]
	}
	return ""
}

// Is reports whether a code stands for a kind of section, as "Stop use" does for "stop_use" and for "warnings".
func Is(code, kind string) bool { return slices.Contains(byCode[code].kinds, kind) }

// MustBeKind panics unless some code is of this kind, so that a typo in a rule file cannot drop a rule unnoticed.
func MustBeKind(kind string) {
	for code := range byCode {
		if Is(code, kind) {
			return
		}
	}
	panic("loinc: there is no kind of section " + kind)
}

// OfTitle returns the code that a section's title calls for, or "".
func OfTitle(title string) string { return codeOfTitle[TitleKey(title)] }

// Search returns the codes of the sections that have these words in one of their titles, in the singular or plural.
func Search(words string) []string {
	wanted := strings.TrimSuffix(TitleKey(words), "s")
	var codes []string
	for title, code := range codeOfTitle {
		padded := " " + title + " "
		if strings.Contains(padded, " "+wanted+" ") || strings.Contains(padded, " "+wanted+"s ") {
			codes = append(codes, code)
		}
	}
	return codes
}

// TitleKey reduces a title to its words, without its number or the word "section".
func TitleKey(title string) string {
	title = strings.ReplaceAll(strings.ToLower(title), "&", " and ")
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.TrimSuffix(strings.Join(words, " "), " section")
}
