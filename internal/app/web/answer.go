package web

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/schemas"
)

// shownAnswer is an answer with its quotes sorted by where they come from.
type shownAnswer struct {
	schemas.Answer
	Sources []source
	// Hint says what to try after a refusal.
	Hint string
	// Wanted is what could be fetched to answer it.
	Wanted *wanted
}

// source is one label, or the guideline.
type source struct {
	Choice   schemas.LabelChoice
	Cited    schemas.Citation
	Excerpts []excerpt
}

// excerpt is what is quoted from one section or recommendation.
type excerpt struct {
	Cited schemas.Citation
	Parts []quoted
	Href  string

	section string
	marks   []mark
	// cutShort is set if the last part ends with the sign for rows that are left out.
	cutShort bool
}

// quoted is some prose, or some rows of a table.
type quoted struct {
	Text    string
	Rows    []row
	Context bool
	// Gap is set if the source has other words between this and the part before.
	Gap bool
}

var hints = map[string]string{
	schemas.ReasonDrugNotFound:     "No loaded label fits the question.",
	schemas.ReasonSectionNotFound:  "This label has no such section. Open it to see its contents, or choose another label.",
	schemas.ReasonLowConfidence:    "No passage answered it surely enough, which does not prove that the label is silent. Use the label’s own terms, name a section, or read the label.",
	schemas.ReasonValidationFailed: "The passages that were found could not be quoted exactly. Ask more narrowly, or read the label.",
	schemas.ReasonMedicalAdvice:    "Ask what the label says instead, such as “What are the warnings for this drug?”",
	schemas.ReasonPatientSpecific:  "Leave the patient out and ask what the label says, such as “What is the dosage in renal impairment?”",
	schemas.ReasonOutOfScope:       "Labels cover uses, doses, warnings, interactions, pharmacology and supply. Ask about one of those.",
	schemas.ReasonAmbiguousDrug:    "Choose a label, or ask again with the drug’s full name.",
	schemas.ReasonDrugMissing:      "Ask again with the name of a drug or a class.",
}

func showAnswer(a schemas.Answer) shownAnswer {
	shown := shownAnswer{Answer: a, Wanted: wantedBy(a)}
	if a.Corpus != schemas.CorpusGuideline {
		shown.Hint = hints[a.Reason]
	}
	choices := a.LabelChoices
	if len(choices) == 0 && a.LabelChoice.SetID != "" {
		choices = []schemas.LabelChoice{a.LabelChoice}
	}
	for _, choice := range choices {
		shown.Sources = append(shown.Sources, source{Choice: choice})
	}
	for _, q := range a.Quotes {
		at := slices.IndexFunc(shown.Sources, func(s source) bool {
			return s.Choice.SetID == q.Metadata.SetID && (s.Excerpts == nil || s.Cited.Version == q.Metadata.Version)
		})
		if at < 0 {
			at = len(shown.Sources)
			shown.Sources = append(shown.Sources, source{Choice: schemas.LabelChoice{
				SetID: q.Metadata.SetID, Version: q.Metadata.Version, DrugName: q.Metadata.DrugName, Labeler: q.Metadata.Labeler,
			}})
		}
		shown.Sources[at].add(q)
	}
	return shown
}

// pointerHref opens a version at a section, or at the pointer's passage if that would be out of sight below the title.
func pointerHref(p schemas.Pointer) string {
	const inSight = 1000 // bytes
	if p.Start > inSight {
		return markedLabel(p.SetID, p.Version, mark{p.SectionID, p.Start, p.End})
	}
	return fmt.Sprintf("%s?version=%d#%s", at("/labels", p.SetID), p.Version, anchor(p.SectionID))
}

func (a shownAnswer) WhyWithdrawn() string { return answers.WhyWithdrawn(a.Answer) }

func (a shownAnswer) Caution() string { return answers.Caution(a.Answer) }

func (a shownAnswer) Confirmation() string { return answers.Confirmation(a.Answer) }

// Badge is the answer's state, unless that would promise rechecks that it does not get, or a check that it has not passed.
func (a shownAnswer) Badge() string {
	switch c := a.Currency; {
	case a.State == schemas.StateWithdrawn && c != nil && c.Pinned:
	case c != nil && c.Rechecking:
		return "being rechecked"
	case c != nil && c.AsOf != "":
		return "pinned to " + c.AsOf
	case c != nil && c.Pinned:
		return fmt.Sprintf("pinned to version %d", a.LabelChoice.Version)
	}
	return a.State
}

// NotInNotes reports whether there is a warning that the notes do not hold already.
func (a shownAnswer) NotInNotes(warning string) bool {
	return warning != "" && !slices.Contains(a.Notes, warning)
}

func (s *source) add(q schemas.Quote) {
	cited := q.Metadata
	if n := len(s.Excerpts); n == 0 || s.Excerpts[n-1].section != q.SectionID || s.Excerpts[n-1].Cited.RuleID != cited.RuleID {
		s.Cited, s.Excerpts = cited, append(s.Excerpts, excerpt{Cited: cited, section: q.SectionID})
	}
	e := &s.Excerpts[len(s.Excerpts)-1]
	e.add(q)
	if cited.Guideline == "" {
		e.Href = markedLabel(cited.SetID, cited.Version, e.marks...)
	} else if cited.RuleID != "" {
		e.Href = fmt.Sprintf("/guideline/recommendations?version=%d#%s", cited.Version, anchor(cited.RuleID))
	}
}

// tableRule is the line under a table's header, which is layout and not wording.
var tableRule = regexp.MustCompile(`^\|(---\|)+$`)

// widestBreak is the most white space, in bytes, that separates two neighbouring units of prose.
const widestBreak = 8

// onlyRule reports whether the bytes left out after rows are just the rule. Further down, they could be a short row.
func onlyRule(rows []row, between, columns int) bool {
	return len(rows) == 1 && rows[0].Header && between == len("\n|\n")+columns*len("---|")
}

func (e *excerpt) add(q schemas.Quote) {
	between := 0
	if n := len(e.marks); n > 0 && !e.cutShort {
		between = q.Start - e.marks[n-1].end
	}
	e.marks = append(e.marks, mark{q.SectionID, q.Start, q.End})
	context, continues := q.Role == schemas.RoleContext, false
	lines := strings.Split(q.Text, "\n")
	for i, line := range lines {
		last, cells, gap := len(e.Parts)-1, cellsOf(line), between > widestBreak
		if q.Metadata.Guideline != "" && strings.Contains(line, " | ") {
			cells = strings.Split(line, " | ") // its rows have no outer bars
		}
		switch {
		case tableRule.MatchString(line):
		case cells != nil:
			startsTable := i+1 < len(lines) && tableRule.MatchString(lines[i+1])
			if last < 0 || e.Parts[last].Rows == nil || startsTable {
				e.Parts, last = append(e.Parts, quoted{Gap: gap}), last+1
			} else if gap && !onlyRule(e.Parts[last].Rows, between, len(cells)) {
				e.Parts[last].leaveOutRows(len(cells))
			}
			e.Parts[last].Rows = append(e.Parts[last].Rows, row{Cells: spanned(cells), Header: startsTable || context && e.Parts[last].Rows == nil})
			continues = false
		case continues:
			e.Parts[last].Text += "\n" + line
		case line != "":
			e.Parts, continues = append(e.Parts, quoted{Text: line, Context: context, Gap: gap}), true
		}
		between = 0
	}
	columns := len(cellsOf(lines[len(lines)-1]))
	if e.cutShort = q.MoreRows && columns > 0; e.cutShort {
		e.Parts[len(e.Parts)-1].leaveOutRows(columns)
	}
}

// leaveOutRows marks a gap, so that some rows of a dose table do not pass for all of it.
func (q *quoted) leaveOutRows(columns int) {
	q.Rows = append(q.Rows, row{Cells: []cell{{"[…]", columns}}})
}
