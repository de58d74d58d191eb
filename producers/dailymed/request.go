package dailymed

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/label/drug"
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

// everything names the scope of a poll with no filter.
const everything = "all"

// scope is one listing that is followed from poll to poll.
type scope struct {
	name   string
	filter dailymed.Filter
	setID  string
}

func (r Request) scopes() ([]scope, error) {
	if r.Since.After(time.Now().AddDate(0, 0, 1)) {
		return nil, apierr.Invalid("%s is in the future", r.Since.Format(time.DateOnly))
	}
	var scopes []scope
	for _, kind := range []struct {
		name   string
		values []string
		scopes func(string) []scope
	}{
		{"drug", r.Drugs, drugScopes},
		{"labeler", r.Labelers, labelerScopes},
		{"ndc", r.NDCs, ndcScopes},
	} {
		for _, given := range kind.values {
			// An empty name, as from an unset shell variable, must not turn into a poll of everything.
			value := strings.ToLower(strings.Join(strings.Fields(given), " "))
			if value == "" || len(value) > 200 || !utf8.ValidString(given) || strings.ContainsFunc(value, unicode.IsControl) {
				return nil, apierr.Invalid("%.60q is no %s", given, kind.name)
			}
			scopes = append(scopes, kind.scopes(value)...)
		}
	}
	for _, given := range r.SetIDs {
		id, ok := dailymed.CleanSetID(given)
		if !ok {
			return nil, apierr.Invalid("%.60q is no set id, which has 32 hex digits in five groups", given)
		}
		scopes = append(scopes, scope{name: "set:" + id, setID: id})
	}
	if len(scopes) == 0 {
		return []scope{{name: everything}}, nil
	}
	slices.SortFunc(scopes, func(a, b scope) int { return strings.Compare(a.name, b.name) })
	return slices.Compact(scopes), nil
}

// drugScopes searches for what all the product's labels have in their names. DailyMed finds only the text as it is given.
func drugScopes(name string) []scope {
	if drug.NDCKeys(name) != nil {
		return ndcScopes(name)
	}
	term := drug.ReadName(name).SearchTerm()
	return []scope{{name: "drug:" + term, filter: dailymed.Filter{Drug: term}}}
}

func labelerScopes(name string) []scope {
	return []scope{{name: "labeler:" + name, filter: dailymed.Filter{Labeler: name}}}
}

// ndcScopes searches for a code as a label prints it. What is no whole code, such as a labeler's part alone, is sent as it is.
func ndcScopes(code string) (scopes []scope) {
	printed := drug.PrintedNDCs(code)
	if len(printed) == 0 || slices.Contains(printed, code) {
		printed = []string{code}
	}
	for _, ndc := range printed {
		scopes = append(scopes, scope{name: "ndc:" + ndc, filter: dailymed.Filter{NDC: ndc}})
	}
	return scopes
}
