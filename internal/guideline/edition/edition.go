// Package edition reads one copy of a guideline, in Markdown, plain text or PDF, into numbered recommendations,
// and compares two editions.
package edition

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/text/decode"
)

// Renderer names the rules that turn a copy into canonical text. It changes whenever that text would.
const Renderer = "guideline-1"

// MaxBytes bounds a copy. NG12 as a PDF takes half a megabyte.
const MaxBytes = 20 << 20

// maxRecommendations bounds the comparison of two editions, which tries every pair.
const maxRecommendations = 1000

// Edition is a guideline as one copy gives it.
type Edition struct {
	// Code is the publisher's number, such as NG12, if the copy states it.
	Code  string `json:"code"`
	Title string `json:"title"`
	// Date is the day of the last update as YYYY-MM-DD, if the copy states it.
	Date            string           `json:"date"`
	SHA256          string           `json:"sha256"`
	Renderer        string           `json:"renderer"`
	Recommendations []Recommendation `json:"recommendations"`
	// Terms are the glossary's entries.
	Terms []Passage `json:"terms"`
	// Missing lists the numbers that the numbering skips.
	Missing  []string `json:"missing"`
	Warnings []string `json:"warnings"`
}

// Passage is a stretch of canonical text: a line for each paragraph, list item or table row. Items start with
// "- ", indented by two spaces for each level, and " | " divides cells.
type Passage struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	Text  string `json:"text"`
}

// Recommendation is a numbered passage, with what it cannot be read without.
type Recommendation struct {
	Passage
	// Path holds the headings above it, starting with the numbered section.
	Path []string `json:"path"`
	// Intros are the paragraphs that stand directly under those headings.
	Intros []Passage `json:"intros,omitempty"`
	// Annexes are the tables and checklists that it names.
	Annexes []Passage `json:"annexes,omitempty"`
	// Cut is set when the copy seems to have lost its end.
	Cut bool `json:"cut,omitempty"`
}

// SectionPath joins the headings above the recommendation.
func (r Recommendation) SectionPath() string { return strings.Join(r.Path, " > ") }

// Citation is how an answer cites the recommendation.
func (r Recommendation) Citation() string { return "[" + r.ID + ": " + r.SectionPath() + "]" }

// Name is what citations call the guideline.
func (e *Edition) Name() string {
	if e.Code != "" {
		return e.Code
	}
	return e.Title
}

// Supersedes reports whether e should be served in place of other: it is not older and, if it is another copy of the
// same edition, no more of it is lost.
func (e *Edition) Supersedes(other *Edition) bool {
	if e.Date == other.Date && e.Date != "" {
		return e.whole() >= other.whole()
	}
	return e.Date == "" || e.Date > other.Date
}

func (e *Edition) whole() (count int) {
	for _, r := range e.Recommendations {
		if !r.Cut {
			count++
		}
	}
	return count
}

// Passage finds a recommendation, intro, annex or term by its id.
func (e *Edition) Passage(id string) (Passage, bool) {
	all := slices.Clone(e.Terms)
	for _, r := range e.Recommendations {
		all = append(append(append(all, r.Passage), r.Intros...), r.Annexes...)
	}
	if i := slices.IndexFunc(all, func(p Passage) bool { return p.ID == id }); i >= 0 {
		return all[i], true
	}
	return Passage{}, false
}

// Read parses a copy, whose format is told by its content. Every error describes a fault of the copy.
func Read(source []byte) (*Edition, error) {
	text, err := sourceText(source)
	if err != nil {
		return nil, err
	}
	lines := splitLines(text)
	e := frontMatter(lines, text)
	e.SHA256, e.Renderer = fmt.Sprintf("%x", sha256.Sum256(source)), Renderer
	outline(e, joinBlocks(dropFurniture(lines, e.Title)))
	if len(e.Recommendations) == 0 {
		return nil, errors.New("no numbered recommendations, such as 1.1.1, were found: give the full guideline as Markdown, plain text or PDF")
	}
	if len(e.Recommendations) > maxRecommendations {
		return nil, fmt.Errorf("the file has %d numbered paragraphs, and a guideline may have %d", len(e.Recommendations), maxRecommendations)
	}
	markCuts(e)
	e.Missing = gaps(e.Recommendations)
	if len(e.Terms) == 0 {
		e.Warnings = append(e.Warnings, "the copy has no glossary, so it may be cut short, and recommendations for children cannot be checked")
	}
	if e.Date == "" {
		e.Warnings = append(e.Warnings, `the copy has no "Last updated" or "Published" date, so it cannot be ordered among editions`)
	}
	return e, nil
}

func sourceText(source []byte) (string, error) {
	switch {
	case len(bytes.TrimSpace(source)) == 0:
		return "", errors.New("the file is empty")
	case len(source) > MaxBytes:
		return "", fmt.Errorf("the file is larger than %d MB", MaxBytes>>20)
	case bytes.Contains(source[:min(len(source), 1024)], []byte("%PDF-")):
		return pdfText(source)
	case bytes.HasPrefix(source, []byte("PK\x03\x04")):
		return "", errors.New("the file is a ZIP or a Word document: save the guideline as PDF or plain text")
	}
	text, err := decode.Bytes(source, "")
	if err != nil {
		return "", fmt.Errorf("%w, or as PDF", err)
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return "", errors.New("the file is neither text nor a PDF: save the guideline as PDF, or as text in UTF-8")
	}
	return string(text), nil
}

// markCuts relies on the year in brackets with which NICE ends each recommendation.
func markCuts(e *Edition) {
	undated := func(r Recommendation) bool { return !yearTag.MatchString(r.Text) }
	count := 0
	for _, r := range e.Recommendations {
		if undated(r) {
			count++
		}
	}
	for i, r := range e.Recommendations {
		if undated(r) && (2*count < len(e.Recommendations) || !endsSentence(r.Text)) {
			e.Recommendations[i].Cut = true
			e.Warnings = append(e.Warnings, r.ID+" seems to be cut short in this copy")
		}
	}
}

func gaps(found []Recommendation) []string {
	have := map[string]bool{}
	last := map[[2]int]int{}
	for _, r := range found {
		n := number(r.ID)
		have[r.ID] = true
		last[[2]int{n[0], n[1]}] = max(last[[2]int{n[0], n[1]}], n[2])
	}
	// A section that is wholly absent is reported by its first number.
	for section := range last {
		for earlier := 1; earlier < section[1]; earlier++ {
			key := [2]int{section[0], earlier}
			last[key] = max(last[key], 1)
		}
	}
	missing := []string{}
	for section, highest := range last {
		for n := 1; n <= highest; n++ {
			if id := fmt.Sprintf("%d.%d.%d", section[0], section[1], n); !have[id] {
				missing = append(missing, id)
			}
		}
	}
	slices.SortFunc(missing, CompareIDs)
	return missing
}

// CompareIDs orders recommendation numbers, so that 1.2.9 comes before 1.2.10.
func CompareIDs(a, b string) int {
	x, y := number(a), number(b)
	return slices.Compare(x[:], y[:])
}

func number(id string) (n [3]int) {
	for i, part := range strings.SplitN(id, ".", 3) {
		n[i], _ = strconv.Atoi(part)
	}
	return n
}
