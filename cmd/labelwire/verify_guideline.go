package main

import (
	"fmt"
	"os"

	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/guideline"
	"github.com/labelwire/labelwire/internal/guideline/edition"
	"github.com/labelwire/labelwire/schemas"
)

// guidelineVerifier checks answers against copies of the guideline, and reports as for labels.
func guidelineVerifier(paths []string, encoding string) (func(schemas.Answer) quote.Verification, error) {
	var copies []*edition.Edition
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		text, sha, err := recoded(source, encoding)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		parsed, err := edition.Read(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		parsed.SHA256 = sha
		copies = append(copies, parsed)
	}
	return func(a schemas.Answer) quote.Verification {
		v := quote.Verification{ID: a.ID, Ref: a.Ref, Status: a.Status, Quotes: len(a.Quotes), Faults: []quote.Check{}}
		for _, fault := range guideline.Verify(a, copies) {
			v.Faults = append(v.Faults, quote.Check{Name: "guideline", Fault: fault})
		}
		v.Verified = len(v.Faults) == 0
		return v
	}, nil
}
