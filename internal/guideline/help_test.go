package guideline

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/guideline/guidelinetest"
	"github.com/labelwire/labelwire/schemas"
)

// scripted gives its help to each message.
type scripted struct {
	help  Help
	err   error
	given [][]Numbered
}

func (s *scripted) Help(_ context.Context, messages []Numbered) (Help, error) {
	s.given = append(s.given, messages)
	return s.help, s.err
}

func (s *scripted) Method() (string, string) { return "llm:scripted", "test" }

func reads(readings ...Reading) Help { return Help{Kind: "case", Readings: readings} }

func TestWhereTheLLMDisagreesTheClinicianIsAsked(t *testing.T) {
	hoarse := Reading{1, "hoarse", "hoarseness", "present"}
	d := newDesk(t, guidelinetest.Edition(1))
	for _, c := range []struct {
		line, doubt string
		help        Help
	}{
		{"40M hoarse => 1.1.1", "", reads(hoarse, Reading{1, "40", "aged 40", "present"}, Reading{1, "M", "male", "present"})},
		{"40M with zorbled digits => 1.1.1", "the LLM read it as finger clubbing", reads(Reading{1, "zorbled digits", "finger clubbing", "present"})},
		{"40M, no clubbing => 1.1.1", "the LLM read it as finger clubbing", reads(Reading{1, "clubbing", "clubbing", "present"})},
		{"40M hoarse => 1.1.1", "the LLM read it as absent", reads(Reading{1, "hoarse", "hoarseness", "absent"})},
		{"40M hoarse, nausea => 1.1.1", "which the LLM did not find", reads(hoarse)},
		{"20M hoarse, room 40 => 1.1.1", "a second value for the age", reads(hoarse, Reading{1, "room 40", "aged 40", "present"})},
		// The clinician's answer stands, though the LLM says the same again.
		{"40M, no clubbing // no => -1.1.1", "", reads(Reading{1, "clubbing", "clubbing", "present"})},
		// Words and numbers that are not the clinician's are ignored.
		{"20M hoarse => -1.1.1", "", reads(hoarse, Reading{1, "20", "aged 40", "present"}, Reading{1, "clubbed", "clubbing", "present"}, Reading{7, "hoarse", "clubbing", "present"})},
		// This is how format 1 stored its readings.
		{"40M with zorbled digits => 1.1.1", "the LLM read it as finger clubbing", reads(Reading{Words: "zorbled digits", Term: "finger clubbing"})},
	} {
		d.Helper = &scripted{help: c.help}
		if fault := d.check(c.line); fault != "" {
			t.Error(fault)
		}
		unread := d.send("", &schemas.CaseUpdate{}).Case.Unread
		if slices.ContainsFunc(unread, func(u schemas.Unread) bool { return strings.Contains(u.Why, c.doubt) }) == (c.doubt == "") {
			t.Errorf("%s: got %+v, want %q", c.line, unread, c.doubt)
		}
	}
}

func TestTheLLMMayRefuseOrEscalateButLiftsNothing(t *testing.T) {
	d := newDesk(t, guidelinetest.Edition(1))
	for line, help := range map[string]Help{
		"40M, clubbing => 1.1.1":                           {Kind: "treatment", Emergency: "collapsed"},
		"What treatment should I give? => medical_advice":  {Kind: "lookup"},
		"40M is zorbling // also hoarse => emergency":      {Kind: "case", Emergency: "zorbling"},
		"something to shrink the growth => medical_advice": {Kind: "treatment"},
	} {
		d.Helper = &scripted{help: help}
		if fault := d.check(line); fault != "" {
			t.Error(fault)
		}
	}
}

func TestTheLLMIsGivenThisPatientsMessagesAndIsNotNeeded(t *testing.T) {
	d, down := newDesk(t, guidelinetest.Edition(1)), &scripted{err: errors.New("down")}
	d.Helper = down
	a := d.converse("61F nausea", "new patient: 40M", "Who should get a FIT?", "he is hoarse")
	if a.Status != schemas.StatusValidated || !strings.Contains(a.Notes[0], "LLM gave no help") || a.Method.Extractor != "" {
		t.Errorf("with the LLM down: %+v", a)
	}
	if want := []Numbered{{2, "new patient: 40M"}, {4, "he is hoarse"}}; !slices.Equal(down.given[3], want) {
		t.Errorf("it was given %v", down.given[3])
	}
	if d.converse("He is not breathing"); len(down.given) != 4 {
		t.Error("an emergency waited for the LLM")
	}
}
