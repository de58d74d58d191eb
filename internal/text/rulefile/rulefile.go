// Package rulefile reads the data files that packages embed: word lists, tables and named patterns.
// In all of them, blank lines and lines that start with # are skipped. A malformed file is a bug, and panics.
package rulefile

import (
	"regexp"
	"strings"

	"github.com/labelwire/labelwire/internal/text/words"
)

// Lines returns a file's lines, without white space at their ends.
func Lines(file string) []string {
	var lines []string
	for line := range strings.Lines(file) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

var indent = regexp.MustCompile(`\n[ \t]+`)

// Entries is Lines for a file in which an indented line continues the one above. The two are joined by joiner.
func Entries(file, joiner string) []string {
	return Lines(indent.ReplaceAllLiteralString(file, joiner))
}

// Split cuts text at each separator, and trims the parts.
func Split(text, separator string) []string {
	parts := strings.Split(text, separator)
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return parts
}

// Rows returns the cells of a tab-separated table.
func Rows(file string) [][]string {
	var rows [][]string
	for _, line := range Lines(file) {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}

// Pairs maps the first word of each line to the rest of the line.
func Pairs(file string) map[string]string {
	pairs := map[string]string{}
	for _, line := range Lines(file) {
		from, to, _ := strings.Cut(line, " ")
		pairs[from] = to
	}
	return pairs
}

// List returns the words under the heading "[name]". An underscore in one stands for a space.
func List(file, name string) words.Set {
	set, inside := words.Set{}, false
	for _, line := range Lines(file) {
		if line[0] == '[' {
			inside = line == "["+name+"]"
		} else if inside {
			for word := range strings.FieldsSeq(line) {
				set[strings.ReplaceAll(word, "_", " ")] = true
			}
		}
	}
	if len(set) == 0 {
		panic("rulefile: there is no word list " + name)
	}
	return set
}

var reference = regexp.MustCompile(`\{[a-z_]+\}`)

// Patterns compiles entries of the form "name = expression", each between before and after.
// An indented line adds alternatives, and {name} stands for the text of an earlier expression.
func Patterns(file, before, after string) map[string]*regexp.Regexp {
	sources, compiled := map[string]string{}, map[string]*regexp.Regexp{}
	for _, entry := range Entries(file, "|") {
		name, source, ok := strings.Cut(entry, " = ")
		if !ok || compiled[name] != nil {
			panic("rulefile: this is no new named pattern: " + entry)
		}
		sources[name] = reference.ReplaceAllStringFunc(source, func(ref string) string {
			earlier, ok := sources[strings.Trim(ref, "{}")]
			if !ok {
				panic("rulefile: pattern " + ref + " is not defined above its use")
			}
			return earlier
		})
		compiled[name] = regexp.MustCompile(before + sources[name] + after)
	}
	return compiled
}
