package dailymed

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/platform/apierr"
)

// Request says what to poll: everything, or the labels that match any of the names and ids.
type Request struct {
	Drugs, Labelers, NDCs, SetIDs []string
	// Since keeps to what was published on that day or later. Without it, a poll of everything goes on from
	// where the last one ended, and any other poll takes every label that matches.
	Since time.Time
	// History fetches each label's earlier versions too.
	History bool
	// AllGaps tries every gap again, whatever its backoff.
	AllGaps bool
}

func (r Request) scopes() ([]poll.Scope, error) {
	if r.Since.After(time.Now().AddDate(0, 0, 1)) {
		return nil, apierr.Invalid("%s is in the future", r.Since.Format(time.DateOnly))
	}
	var scopes []poll.Scope
	for _, kind := range []struct {
		name   string
		values []string
	}{{poll.ByDrug, r.Drugs}, {poll.ByLabeler, r.Labelers}, {poll.ByNDC, r.NDCs}} {
		for _, given := range kind.values {
			// An empty name, as from an unset shell variable, must not turn into a poll of everything.
			value := strings.ToLower(strings.Join(strings.Fields(given), " "))
			if value == "" || len(value) > 200 || !utf8.ValidString(given) || strings.ContainsFunc(value, unicode.IsControl) {
				return nil, apierr.Invalid("%.60q is no %s", given, kind.name)
			}
			scopes = append(scopes, poll.Scopes(kind.name, value)...)
		}
	}
	for _, given := range r.SetIDs {
		id, ok := dailymed.CleanSetID(given)
		if !ok {
			return nil, apierr.Invalid("%.60q is no set id, which has 32 hex digits in five groups", given)
		}
		scopes = append(scopes, poll.Scopes(poll.BySet, id)...)
	}
	if len(scopes) == 0 {
		return []poll.Scope{{Name: poll.Everything}}, nil
	}
	slices.SortFunc(scopes, func(a, b poll.Scope) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(scopes), nil
}
