package spl_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

// parse reads a label and checks what must hold for every label.
func parse(tb testing.TB, data []byte) *spl.Label {
	tb.Helper()
	label, err := spl.Parse(data)
	if err != nil {
		tb.Fatal(err)
	}
	checkLabel(tb, label)
	return label
}

func parseReal(tb testing.TB, pattern string) *spl.Label {
	tb.Helper()
	data, err := os.ReadFile(testenv.LabelFile(tb, pattern))
	if err != nil {
		tb.Fatal(err)
	}
	return parse(tb, data)
}

func withMarkup(markup string) []byte {
	return samples.Build("", 1, "", samples.Section{Code: samples.Dosage, Title: "Dosage", XML: markup})
}

// section renders the content of one text element.
func section(tb testing.TB, markup string) *spl.Section {
	tb.Helper()
	return &parse(tb, withMarkup(markup)).Sections[1]
}

// withSections returns a label whose body ends with these section elements.
func withSections(sections ...string) []byte {
	body := "<component>" + strings.Join(sections, "</component><component>") + "</component></structuredBody>"
	return []byte(strings.Replace(string(samples.Spec{}.XML()), "</structuredBody>", body, 1))
}

// outline lists a section's units as "kind [needs] text".
func outline(s *spl.Section) []string {
	var lines []string
	for i, u := range s.Units {
		lines = append(lines, fmt.Sprintf("%s %v %s", u.Kind, u.Needs, s.UnitText(i)))
	}
	return lines
}

var (
	startsInside = regexp.MustCompile(`([\pL\pN_]|\d[.,]|\b[a-z]{2,},? +)$`)
	endsInside   = regexp.MustCompile(`^([\pL\pN_]|[.,]\d|,| +[a-z0-9])`)
)

func checkLabel(tb testing.TB, label *spl.Label) {
	tb.Helper()
	ids := map[string]bool{}
	for i := range label.Sections {
		s := &label.Sections[i]
		if s.ID == "" || ids[s.ID] || s.ParentID != "" && !ids[s.ParentID] {
			tb.Fatalf("section %d has the id %q and the parent %q", i, s.ID, s.ParentID)
		}
		ids[s.ID] = true
		if fault := unitFault(s); fault != "" {
			tb.Fatalf("%s, %s: %s", label.SetID, s.Path, fault)
		}
	}
}

func unitFault(s *spl.Section) string {
	if !utf8.ValidString(s.Text) || strings.ContainsRune(s.Text+s.Title, 0) {
		return "the text cannot be stored"
	}
	end, block := 0, 0
	for i, u := range s.Units {
		if u.Start < end || u.End <= u.Start || u.End > len(s.Text) || u.Block < block {
			return fmt.Sprintf("unit %d is out of order", i)
		}
		text, fault := s.UnitText(i), ""
		last, _ := utf8.DecodeLastRuneInString(text)
		switch {
		case strings.Trim(s.Text[end:u.Start], " \n|-") != "":
			fault = "has text before it that is in no unit"
		case text != strings.TrimSpace(text) || !utf8.ValidString(text):
			fault = "has ragged ends"
		case u.Start > 0 && s.Text[u.Start-1] != '\n' && startsInside.MatchString(s.Text[max(0, u.Start-24):u.Start]):
			fault = "starts inside a sentence"
		case (unicode.IsLetter(last) || unicode.IsNumber(last)) && endsInside.MatchString(s.Text[u.End:min(len(s.Text), u.End+8)]):
			fault = "ends inside a sentence"
		case !slices.IsSorted(u.Needs) || slices.ContainsFunc(u.Needs, func(n int) bool { return n == i || n < 0 || n >= len(s.Units) }):
			fault = fmt.Sprint("needs ", u.Needs)
		}
		if fault != "" {
			return fmt.Sprintf("unit %d %s: %q + %q + %q", i, fault, s.Text[max(0, u.Start-30):u.Start], text, s.Text[u.End:min(len(s.Text), u.End+20)])
		}
		end, block = u.End, u.Block
	}
	if strings.Trim(s.Text[end:], " \n|-") != "" {
		return "text after the last unit"
	}
	return ""
}
