package guideline

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/guideline/criteria"
	"github.com/labelwire/labelwire/internal/guideline/edition"
	"github.com/labelwire/labelwire/schemas"
)

// Verify cuts an answer's quotes again from the copy that it cites, and returns what does not match.
// It does not judge whether a case meets them. An edition's id and number are the database's, and are taken as given.
func Verify(answer schemas.Answer, copies []*edition.Edition) (faults []string) {
	var evidence []string
	for _, q := range answer.Quotes {
		if q.Role == schemas.RoleEvidence {
			evidence = append(evidence, q.SectionID)
		}
	}
	cited := slices.IndexFunc(copies, func(e *edition.Edition) bool { return e.SHA256 == answer.Metadata.SourceSHA256 })
	switch validated := answer.Status == schemas.StatusValidated; {
	case !validated && len(answer.Quotes) > 0:
		return []string{"only a validated answer may have quotes"}
	case !validated:
		return nil
	case evidence == nil:
		return []string{"it is marked as validated, but quotes no evidence"}
	case cited < 0:
		return []string{fmt.Sprintf("no source is the cited copy, whose SHA-256 is %q", answer.Metadata.SourceSHA256)}
	}
	l := &loaded{Stored: Stored{corpus.Version{SetID: answer.Metadata.SetID, Version: answer.Metadata.Version}, copies[cited]}, rules: criteria.Derive(copies[cited])}

	// An erased or published case has lost its report, so the quotes themselves say what was left to judgement.
	var report *schemas.Case
	needed := l.citations(evidence, nil)
	if answer.Case != nil || len(answer.Quotes) > len(needed) {
		report = &schemas.Case{}
		for _, q := range answer.Quotes {
			if q.Role == schemas.RoleContext && l.rule(q.SectionID) != nil {
				report.Unchecked = append(report.Unchecked, schemas.UncheckedRule{RuleID: q.SectionID})
			}
		}
	}
	again := draft{Cited: l.citations(evidence, report)}
	again.quote(l.Stored)
	for i, q := range answer.Quotes {
		if i >= len(again.Answer.Quotes) || !reflect.DeepEqual(q, again.Answer.Quotes[i]) {
			faults = append(faults, fmt.Sprintf("quote %d is not passage %q of the copy, whole and truly cited", i+1, q.SectionID))
		}
	}
	switch {
	case faults != nil:
	case len(again.Answer.Quotes) > len(answer.Quotes):
		faults = append(faults, fmt.Sprintf("it leaves out %s, which its quotes need", again.Answer.Quotes[len(answer.Quotes)].SectionID))
	case answer.Answer != again.Answer.Answer || !reflect.DeepEqual(answer.Metadata, again.Answer.Metadata):
		faults = append(faults, "its text and metadata are not those of its quotes")
	}
	if renderer := answer.Method.Renderer; faults != nil && renderer != edition.Renderer {
		faults = append(faults, fmt.Sprintf("it was cut from text rendered by %q, and this release renders by %s", renderer, edition.Renderer))
	}
	return faults
}
