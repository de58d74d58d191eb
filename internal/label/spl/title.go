package spl

import (
	"regexp"
	"strings"
)

var titleNumber = regexp.MustCompile(`^[\d.\s]+`)

// PlainTitle drops what varies between labels and versions: case, the number and closing punctuation.
func PlainTitle(title string) string {
	title = strings.Join(strings.Fields(strings.ToLower(title)), " ")
	return strings.TrimRight(titleNumber.ReplaceAllString(title, ""), " :.-")
}
