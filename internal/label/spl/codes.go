package spl

import (
	"embed"
	"strings"
	"unicode"
)

//go:embed data
var dataFiles embed.FS

// readRows reads an embedded file of tab-separated rows. Lines that start with # are comments.
func readRows(name string) [][]string {
	data, err := dataFiles.ReadFile("data/" + name)
	if err != nil {
		panic(err)
	}
	var rows [][]string
	for line := range strings.SplitSeq(string(data), "\n") {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			rows = append(rows, strings.Split(line, "\t"))
		}
	}
	return rows
}

// wordList returns the words that words.tsv lists under a name.
func wordList(name string) map[string]bool {
	set := map[string]bool{}
	for _, row := range readRows("words.tsv") {
		if row[0] == name {
			for word := range strings.FieldsSeq(row[1]) {
				set[word] = true
			}
		}
	}
	return set
}

type documentType struct {
	name  string
	label bool
}

var documentTypes = func() map[string]documentType {
	types := map[string]documentType{}
	for _, row := range readRows("documents.tsv") {
		types[row[0]] = documentType{name: row[2], label: row[1] == "label"}
	}
	return types
}()

var sectionNames, codeOfTitle = func() (names, codes map[string]string) {
	names, codes = map[string]string{}, map[string]string{}
	for _, row := range readRows("sections.tsv") {
		names[row[0]] = row[1]
		for _, title := range row[1:] {
			codes[titleKey(title)] = row[0]
		}
	}
	return names, codes
}()

// SectionName returns the name of a section code, such as "ADVERSE REACTIONS", or "" for an unknown code.
func SectionName(loinc string) string { return sectionNames[loinc] }

// titleKey reduces a title to its words, without its number or the word "section".
func titleKey(title string) string {
	title = strings.ReplaceAll(strings.ToLower(title), "&", " and ")
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.TrimSuffix(strings.Join(words, " "), " section")
}

// SectionCodes returns the codes of the sections that have these words in one of their titles, in the singular or plural.
func SectionCodes(words string) []string {
	wanted := strings.TrimSuffix(titleKey(words), "s")
	var codes []string
	for title, code := range codeOfTitle {
		padded := " " + title + " "
		if strings.Contains(padded, " "+wanted+" ") || strings.Contains(padded, " "+wanted+"s ") {
			codes = append(codes, code)
		}
	}
	return codes
}
