package digest

import (
	"embed"
	htmltemplate "html/template"
	"io"
	"slices"
	"strings"
	"text/template"
	"unicode"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/schemas"
)

//go:embed templates
var templates embed.FS

var (
	functions = map[string]any{
		"category": wording.Category, "step": wording.Step, "review": wording.Review, "remarks": wording.Remarks, "tally": wording.Tally,
		"sectionName": wording.SectionName, "sectionRemarks": wording.SectionRemarks, "when": wording.Time,
		"hasUndeclared": func() string { return wording.HasUndeclared },
		"reviews":       wording.Reviews, "kind": wording.HeadlineKind, "place": wording.HeadlinePlace, "spans": wording.HeadlineSpans,
		"remark": wording.HeadlineRemark, "text": wording.HeadlineText, "sentence": wording.Sentence, "selection": func() string { return wording.HeadlinesAreASelection },
		"passages": passages, "md": markdown, "redline": markdownRedline,
	}
	htmlPage     = htmltemplate.Must(htmltemplate.New("digest.html").Funcs(functions).ParseFS(templates, "templates/digest.html"))
	markdownPage = template.Must(template.New("digest.md").Funcs(functions).ParseFS(templates, "templates/digest.md"))
)

// WriteHTML writes one page that loads nothing, so that it can be mailed, filed or printed.
func (d Digest) WriteHTML(w io.Writer) error { return htmlPage.Execute(w, newReport(d)) }

// WriteMarkdown writes GitHub's Markdown, with deleted words struck and inserted ones in ins elements.
func (d Digest) WriteMarkdown(w io.Writer) error { return markdownPage.Execute(w, newReport(d)) }

// passage is one edit of prose, or the neighbouring edits of one table.
type passage struct {
	Context []string
	Header  [][]redline.Span
	Lines   []line
	IsTable bool
}

type line struct {
	schemas.Edit
	Cells [][]redline.Span
}

func passages(edits []schemas.Edit) (all []passage) {
	for i, e := range edits {
		p := passage{Context: redline.NewContext(edits[:i], e), Lines: []line{{e, redline.Cells(e.Old, e.New)}}}
		if p.IsTable = p.Lines[0].Cells != nil; !p.IsTable {
			p.Lines[0].Cells = [][]redline.Span{redline.Words(e.Old, e.New)}
			all = append(all, p)
			continue
		}
		if n := len(all); n > 0 && all[n-1].IsTable && len(p.Context) == 0 && len(all[n-1].Lines[0].Cells) == len(p.Lines[0].Cells) {
			all[n-1].Lines = append(all[n-1].Lines, p.Lines[0])
			continue
		}
		// A table that starts again after prose needs its header again, also one that spans columns.
		p.Context = e.Context
		for _, above := range e.Context {
			if cells := redline.Cells(above, above); len(cells) == len(p.Lines[0].Cells) {
				p.Header, p.Context = cells, slices.DeleteFunc(slices.Clone(p.Context), func(text string) bool { return text == above })
				break
			}
		}
		all = append(all, p)
	}
	return all
}

// markdown keeps a label's or a reviewer's text from being read as markup, or from leaving its line.
func markdown(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsControl(r):
			r = ' '
		case strings.ContainsRune("\\`*_[]<>|~&#$", r):
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

func markdownRedline(spans []redline.Span) string {
	var b strings.Builder
	for _, s := range spans {
		// The brackets stay where a viewer drops the tags, which would otherwise run an old dose into the new.
		switch text := markdown(s.Text); s.Op {
		case redline.Deleted:
			b.WriteString(`<del>\[-` + text + `-\]</del>`)
		case redline.Inserted:
			b.WriteString("<ins>{+" + text + "+}</ins>")
		case redline.Same:
			b.WriteString(text)
		}
	}
	return b.String()
}
