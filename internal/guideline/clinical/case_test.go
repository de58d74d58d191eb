package clinical_test

import (
	"testing"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

const yes, no, unknown = clinical.Yes, clinical.No, clinical.Unknown

func TestMinIsAndAndMaxIsOr(t *testing.T) {
	for _, c := range []struct{ a, b, and, or clinical.Truth }{
		{yes, no, no, yes}, {yes, unknown, unknown, yes}, {no, unknown, no, unknown},
	} {
		if min(c.a, c.b) != c.and || max(c.a, c.b) != c.or {
			t.Errorf("%d and %d are out of order", c.a, c.b)
		}
	}
	if unsaid := *new(clinical.Truth); unsaid != unknown {
		t.Errorf("the zero value is %d", unsaid)
	}
}

func TestRangesAtTheirBoundaries(t *testing.T) {
	bounded, exactly := clinical.Bounded, clinical.Exactly
	for _, c := range []struct {
		value, limit clinical.Range
		want         clinical.Truth
	}{
		{exactly(7), bounded(">=", 7), yes},
		{exactly(7), bounded(">", 7), no},
		{exactly(7), bounded("<=", 7), yes},
		{exactly(7), bounded("<", 7), no},
		{exactly(7.001), bounded(">", 7), yes},
		{exactly(6.999), bounded(">=", 7), no},
		{exactly(7), bounded("", 7), yes},
		{bounded(">", 7), bounded(">=", 7), yes},
		{bounded(">=", 7), bounded(">", 7), unknown},
		{bounded("<", 7), bounded(">=", 7), no},
		{bounded("<=", 7), bounded(">=", 7), unknown},
		{clinical.Range{Min: 30, Max: 39}, bounded(">=", 33), unknown},
	} {
		if got := c.value.Within(c.limit); got != c.want {
			t.Errorf("%s within %s: got %d, want %d", c.value, c.limit, got, c.want)
		}
	}
	for want, r := range map[string]clinical.Range{
		"5.5": exactly(5.5), "over 5.5": bounded(">", 5.5), "7 or more": bounded(">=", 7), "under 7": bounded("<", 7), "0 to 7": bounded("<=", 7),
	} {
		if r.String() != want {
			t.Errorf("got %q, want %q", r, want)
		}
	}
}

func TestLookup(t *testing.T) {
	thing := func(what, where string) clinical.Thing { return clinical.Thing{What: what, Where: where} }
	cough, upperPain, abdominalPain := thing("cough", ""), thing("pain", "upper-abdomen"), thing("pain", "abdomen")
	for name, c := range map[string]struct {
		said        clinical.Thing
		present     clinical.Truth
		nothingElse bool
		asked       clinical.Thing
		want        clinical.Truth
	}{
		"present":                                  {cough, yes, false, cough, yes},
		"denied":                                   {cough, no, false, cough, no},
		"in doubt":                                 {cough, unknown, false, cough, unknown},
		"not mentioned":                            {cough, yes, false, thing("fever", ""), unknown},
		"a kind is a case of the general":          {thing("diarrhea", ""), yes, false, thing("bowel-change", ""), yes},
		"denying a kind leaves the general open":   {thing("diarrhea", ""), no, false, thing("bowel-change", ""), unknown},
		"denying the general denies its kinds":     {thing("bowel-change", ""), no, false, thing("diarrhea", ""), no},
		"a part is a case of the whole":            {upperPain, yes, false, abdominalPain, yes},
		"the whole leaves a part open":             {abdominalPain, yes, false, upperPain, unknown},
		"another site is another thing":            {thing("lump", "neck"), yes, false, thing("lump", "groin"), unknown},
		"an organ's bleeding is no plain bleeding": {thing("bleeding", "rectum"), yes, false, thing("bleeding", ""), unknown},
		"nothing else denies other symptoms":       {cough, yes, true, thing("fever", ""), no},
		"but not what a finding might be":          {abdominalPain, yes, true, upperPain, unknown},
		"nor what is in doubt":                     {cough, unknown, true, cough, unknown},
		"nor a risk factor":                        {cough, yes, true, thing("smoking", ""), unknown},
	} {
		patient := clinical.Case{Findings: []*clinical.Finding{{Thing: c.said, Present: c.present}}, NothingElse: map[bool]*clinical.Span{true: {}}[c.nothingElse]}
		if found, got := patient.Lookup(c.asked); got != c.want || (len(found) > 0) != (got == yes) {
			t.Errorf("%s: got %d with %d findings, want %d", name, got, len(found), c.want)
		}
		if got, want := patient.Denies(c.asked), c.want == no && c.present == no; got != want {
			t.Errorf("%s: denied in so many words is %t", name, got)
		}
	}
}

func TestHasSymptom(t *testing.T) {
	with := func(what string, present clinical.Truth) clinical.Case {
		return clinical.Case{Findings: []*clinical.Finding{{Thing: clinical.Thing{What: what}, Present: present}}}
	}
	for name, c := range map[string]struct {
		patient clinical.Case
		want    bool
	}{
		"a symptom":     {with("cough", yes), true},
		"a result":      {clinical.Case{Readings: map[string]clinical.Reading{"psa": {Level: "high"}}}, true},
		"a denial":      {with("cough", no), false},
		"a doubt":       {with("cough", unknown), false},
		"a risk factor": {with("smoking", yes), false},
	} {
		if c.patient.HasSymptom() != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}

func TestALaterMentionAddsToAFinding(t *testing.T) {
	days := clinical.Exactly(35)
	f := clinical.Finding{From: clinical.Span{Text: "a bump"}, Qualities: map[string]bool{"persistent": true, "one-sided": true}, Suspects: map[string]bool{}, Days: &days, Details: []string{"5 weeks"}}
	f.Add(&clinical.Finding{From: clinical.Span{Text: "bump"}, Details: []string{"on both sides"}, Qualities: map[string]bool{"one-sided": false}, Suspects: map[string]bool{"lymphoma": true, "myeloma": false}})
	if got, want := f.Describe(), "a bump (5 weeks; on both sides)"; got != want || f.Qualities["one-sided"] || !f.Suspects["lymphoma"] || f.Days == nil {
		t.Errorf("got %q, want %q", got, want)
	}
}
