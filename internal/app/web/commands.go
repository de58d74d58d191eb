package web

import (
	"regexp"
	"strings"
)

// The API's errors end with advice for the command line, and so do the notes of answers that earlier releases stored.
// The page leaves that advice out, and links to its own view of the same thing where it has one.

const command = "(?:`labelwire [a-z]|(?:run:|start) labelwire [a-z]|Ask with --|check LABELWIRE_|its own --data)"

// commandAdvice is a last bracket, clause or sentence that names a command or a flag. What the user typed is in
// double quotes, and is left alone.
var commandAdvice = regexp.MustCompile(`(?: \([^()"]*|[;:] [^.;:"]*|(\.) [^.;:"]*)` + command + `(?:[^"]*|.*--drug "[^"]*")$`)

// forPage returns a message without its advice for the command line.
func forPage(message string) string {
	m := commandAdvice.FindStringSubmatchIndex(message)
	if m == nil {
		return message
	}
	return message[:max(m[0], m[3])]
}

type link struct{ Href, Text string }

var viewsOfCommands = map[string]link{
	"labels":  {"/labels", "See the loaded labels"},
	"changes": {"/", "See the recorded changes"},
	"watch":   {"/watchlists", "See the watchlists"},
	"notify":  {"/webhooks", "See the webhooks"},
	"dlq":     {"/status", "See the dead letters"},

	"guideline": {"/guideline", "See the guideline"},
}

// pageInstead returns the view that does what a message's command does, or nil.
func pageInstead(message string) *link {
	_, advised, _ := strings.Cut(message[len(forPage(message)):], "`labelwire ")
	name, _, _ := strings.Cut(strings.ReplaceAll(advised, "`", " "), " ")
	if view, ok := viewsOfCommands[name]; ok {
		return &view
	}
	return nil
}
