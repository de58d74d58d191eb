package quote

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// Verification is the outcome of deriving an answer again from source files.
type Verification struct {
	ID       string `json:"id"`
	Ref      string `json:"ref,omitempty"`
	Status   string `json:"status"`
	Quotes   int    `json:"quotes"`
	Verified bool   `json:"verified"`
	// Faults of the answer as a whole have no quote number.
	Faults []Check `json:"faults"`
	// Unquoted holds the lines of the answer's text that are labelwire's own, for which no source can vouch.
	Unquoted []string `json:"unquoted,omitempty"`
}

// VerifyAnswer checks an answer against labels that were parsed afresh by its Renderers: each quote, and then that
// the text which people read, and the citation at its top, are made of those quotes.
func VerifyAnswer(answer schemas.Answer, sources []*spl.Label) Verification {
	v := Verification{ID: answer.ID, Ref: answer.Ref, Status: answer.Status, Quotes: len(answer.Quotes), Faults: []Check{}}
	v.Faults = append(v.Faults, Faults(Verify(answer.Quotes, asRendered(answer, sources)))...)
	fail := func(name, fault string) { v.Faults = append(v.Faults, Check{Name: name, Fault: fault}) }
	if renderer := answer.Method.Renderer; len(v.Faults) > 0 && renderer != "" && renderer != strings.Join(Renderers(answer), ",") {
		fail("renderer", fmt.Sprintf("it was cut from text rendered by %s, and this release renders by %s; verify it with the release that made it", renderer, spl.Renderer))
	}
	first := slices.IndexFunc(answer.Quotes, func(q schemas.Quote) bool { return q.Role == schemas.RoleEvidence })
	switch {
	case answer.Status != schemas.StatusValidated && len(answer.Quotes) > 0:
		fail("status", "only a validated answer may have quotes")
	case answer.Status != schemas.StatusValidated:
	case first < 0:
		fail("status", "it is marked as validated, but quotes no evidence")
	default:
		if !reflect.DeepEqual(answer.Metadata, answer.Quotes[first].Metadata) {
			fail("metadata", "its metadata is not that of its first evidence quote")
		}
		var whole bool
		if v.Unquoted, whole = unquoted(answer); !whole {
			fail("answer", "its text is not its quotes with their source lines")
		}
	}
	v.Verified = len(v.Faults) == 0
	return v
}

// unquoted takes each label's quotes out of the answer's text. All that may be left is a preface, and for a class
// or a comparison the drugs' names and the refusals of those with no evidence.
func unquoted(answer schemas.Answer) (lines []string, whole bool) {
	text := answer.Answer
	for quotes := answer.Quotes; len(quotes) > 0; {
		n := 1
		for n < len(quotes) && quotes[n].Metadata.SetID == quotes[0].Metadata.SetID {
			n++
		}
		before, after, found := strings.Cut(text, Render(quotes[:n]))
		if !found || before != "" && !strings.HasSuffix(before, "\n") {
			return nil, false
		}
		lines, text, quotes = append(lines, strings.Split(before, "\n")...), after, quotes[n:]
	}
	lines = slices.DeleteFunc(append(lines, strings.Split(text, "\n")...), func(line string) bool { return line == "" })
	several := len(answer.LabelChoices) > 1
	for i, line := range lines {
		preface := i == 0 && strings.HasPrefix(answer.Answer, line+"\n\n")
		if !preface && (!several || !strings.HasSuffix(line, ":") && !isRefusal(line)) {
			return nil, false
		}
	}
	return lines, true
}

// What an answer says, in place of quotes, of a label that yields none. No other sentence may stand there.
const (
	NoEvidence  = "Evidence not found in source document."
	NotVerbatim = "Unable to extract verbatim answer from available evidence."
	// NoSection is a format, which takes the section's name and the drug's.
	NoSection = "The %s section was not found for %s."
)

var noSection = regexp.MustCompile(`^The [\w ,/]+ section was not found for .+\.$`)

func isRefusal(line string) bool {
	return line == NoEvidence || line == NotVerbatim || noSection.MatchString(line)
}
