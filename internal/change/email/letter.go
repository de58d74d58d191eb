package email

import (
	"embed"
	"fmt"
	htmltemplate "html/template"
	"net/url"
	"strings"
	"text/template"

	"github.com/google/uuid"

	"github.com/labelwire/labelwire/internal/change/digest"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/schemas"
)

// Letter is a message as it waits in the queue. Its links are paths, which get the page's address when it is sent.
type Letter struct {
	Subject  string `json:"subject"`
	Parts    []Part `json:"parts"`
	FileName string `json:"file_name,omitempty"`
	File     string `json:"file,omitempty"`
}

// Part is a heading, with what stands under it.
type Part struct {
	Heading   string             `json:"heading,omitempty"`
	Headlines []schemas.Headline `json:"headlines,omitempty"`
	Lines     []string           `json:"lines,omitempty"`
	LinkText  string             `json:"link_text,omitempty"`
	Path      string             `json:"path,omitempty"`
}

type placed struct {
	Letter
	Site string
}

//go:embed letter.html letter.txt
var templates embed.FS

var (
	functions = map[string]any{
		"headline": wording.Headline, "kind": wording.HeadlineKind, "place": wording.HeadlinePlace, "spans": wording.HeadlineSpans,
		"remark": wording.HeadlineRemark, "sentence": wording.Sentence,
	}
	htmlPage = htmltemplate.Must(htmltemplate.New("letter.html").Funcs(functions).ParseFS(templates, "letter.html"))
	textPage = template.Must(template.New("letter.txt").Funcs(functions).ParseFS(templates, "letter.txt"))
)

func changePart(c schemas.Change) Part {
	p := Part{Heading: wording.Title(c), Headlines: c.Headlines, LinkText: "Read the redline", Path: "/changes/" + url.PathEscape(c.ID)}
	if uuid.Validate(c.SetID) != nil {
		p.LinkText, p.Path = "Read the guideline", "/guideline/recommendations"
	}
	return p
}

// Alert tells of one change.
func Alert(c schemas.Change, watched wording.Watched) Letter {
	subject, first := wording.Title(c), changePart(c)
	if lead := []rune(wording.Lead(c)); len(lead) > 0 {
		const room = 90
		if len(lead) > room {
			cut := string(lead[:room])
			lead = []rune(cut[:max(strings.LastIndex(cut, " "), 0)] + " …")
		}
		subject = fmt.Sprintf("%s, %s: %s", c.DrugName, wording.Step(c), string(lead))
	}
	return Letter{Subject: subject, Parts: []Part{first, {Lines: strings.Split(wording.Edits(c, watched), "\n\n")}}}
}

// mostChanges and mostHeadlines keep a digest's letter short, and mostBytes its file within what mail servers take.
const mostChanges, mostHeadlines, mostBytes = 40, 3, 7 << 20

// Digest tells of a period, of one watchlist or, if that is "", of all labels.
func Digest(d digest.Digest, watchlist string) (Letter, error) {
	news := d.News()
	letter := Letter{Subject: fmt.Sprintf("%s: %d major of %d", d.Title(), len(news), len(d.Changes))}
	query := url.Values{"since": {d.Since}, "until": {d.Until}, "review": {"any"}}
	if watchlist != "" {
		letter.Subject = watchlist + ": " + letter.Subject
		query.Set("watchlist", watchlist)
	}
	lines := append(append([]string{wording.Tally(d.Changes)}, d.Choice()...), d.Cautions()...)
	letter.Parts = []Part{{Heading: d.Title(), Lines: lines, LinkText: "Open the inbox", Path: "/?" + query.Encode()}}
	for _, change := range news[:min(len(news), mostChanges)] {
		change.Headlines = change.Headlines[:min(len(change.Headlines), mostHeadlines)]
		letter.Parts = append(letter.Parts, changePart(change))
	}
	var notes []string
	if len(news) > mostChanges {
		notes = append(notes, "Not shown here: "+wording.Count(len(news)-mostChanges, "more major change")+".")
	}
	if len(news) > 0 {
		notes = append(notes, wording.HeadlinesAreASelection)
	}
	var file strings.Builder
	if err := d.WriteHTML(&file); err != nil {
		return letter, err
	}
	if file.Len() <= mostBytes {
		letter.FileName, letter.File = "label-changes-"+d.Until+".html", file.String()
	} else {
		notes = append(notes, "The whole digest is too large to attach. The inbox exports it.")
	}
	letter.Parts = append(letter.Parts, Part{Lines: notes}, Part{Heading: "Coverage", Lines: d.CoverageLines()})
	return letter, nil
}
