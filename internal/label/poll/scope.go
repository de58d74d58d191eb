package poll

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Everything names the scope of a poll with no filter.
const Everything = "all"

// The kinds of scope.
const (
	ByDrug    = "drug"
	ByLabeler = "labeler"
	ByNDC     = "ndc"
	BySet     = "set"
)

// Scope is one listing that is followed from poll to poll.
type Scope struct {
	Name   string
	Filter dailymed.Filter
	SetID  string
}

// Scopes returns the listings that hold all labels of a name or code. DailyMed finds only the text as it is given, so a
// drug is searched for by what all its labels have in their names, and a code in each way that a label may print it.
func Scopes(kind, value string) (scopes []Scope) {
	value = strings.ToLower(strings.Join(strings.Fields(value), " "))
	switch {
	case kind == BySet:
		return []Scope{{Name: "set:" + value, SetID: value}}
	case kind == ByLabeler:
		return []Scope{{Name: "labeler:" + value, Filter: dailymed.Filter{Labeler: value}}}
	case kind == ByDrug && drug.NDCKeys(value) == nil:
		term := drug.ReadName(value).SearchTerm()
		return []Scope{{Name: "drug:" + term, Filter: dailymed.Filter{Drug: term}}}
	}
	// What is no whole code, such as a labeler's part alone, is sent as it is.
	printed := drug.PrintedNDCs(value)
	if len(printed) == 0 || slices.Contains(printed, value) {
		printed = []string{value}
	}
	for _, ndc := range printed {
		scopes = append(scopes, Scope{Name: "ndc:" + ndc, Filter: dailymed.Filter{NDC: ndc}})
	}
	return scopes
}

// Names returns those of some scopes. It is never nil.
func Names(scopes []Scope) []string {
	names := []string{}
	for _, scope := range scopes {
		names = append(names, scope.Name)
	}
	return names
}

// Searched holds the place of each scope that was ever listed, by name.
type Searched map[string]Place

// Searches returns all of them.
func Searches(ctx context.Context, db postgres.DB) (Searched, error) {
	places, err := Places(ctx, db)
	searched := Searched{}
	for _, place := range places {
		searched[place.Scope] = place
	}
	return searched, err
}

// Days returns the publication days for which all of these scopes were listed, by themselves or as part of everything.
// since is "" for no limit, and through is "" if one was never listed.
func (s Searched) Days(scopes []Scope) (since, through string) {
	var first, last time.Time
	for i, scope := range scopes {
		run, other := s[scope.Name], s[Everything]
		if other.Through.After(run.Through) {
			run, other = other, run
		}
		if !other.Through.IsZero() && !other.Through.Before(run.Since) && other.Since.Before(run.Since) {
			run.Since = other.Since
		}
		if run.Since.After(first) {
			first = run.Since
		}
		if i == 0 || run.Through.Before(last) {
			last = run.Through
		}
	}
	if last.IsZero() {
		return "", ""
	}
	if !first.IsZero() {
		since = first.Format(time.DateOnly)
	}
	return since, last.Format(time.DateOnly)
}
