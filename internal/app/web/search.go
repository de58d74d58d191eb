package web

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/phrasesearch"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/schemas"
)

type searchPage struct {
	Text     string
	ByPhrase bool
	Sets     []labelstore.Set
	Hits     []hit
	Next     string
	// Question is to be put to whichever label is chosen.
	Question string
	// columns holds the set ids of the answer's labels, of which the chosen one is to replace that at column.
	columns []string
	column  int
}

// SetIDsWith returns the labels to ask if this one is chosen.
func (p searchPage) SetIDsWith(setID string) string {
	if !p.KeepsOthers() {
		return setID
	}
	ids := slices.Clone(p.columns)
	ids[p.column] = setID
	return strings.Join(ids, ",")
}

// KeepsOthers reports whether the choice is for one column of several.
func (p searchPage) KeepsOthers() bool { return len(p.columns) > 1 && p.column >= 0 }

// chooseFor prepares the choice of another label for an answer. It starts from the replaced label's generic name,
// because a brand's name would not find its generics.
func (s *site) chooseFor(ctx context.Context, p *searchPage, query url.Values) error {
	answer, err := fetch[schemas.Answer](ctx, s.api, at("/answers", query.Get("answer")), nil)
	if err != nil {
		return err
	}
	for _, choice := range answer.LabelChoices {
		p.columns = append(p.columns, choice.SetID)
	}
	replaced := query.Get("replace")
	p.Question, p.column = answer.Question, slices.Index(p.columns, replaced)
	if replaced == "" || query.Has("q") {
		return nil
	}
	set, err := s.set(ctx, replaced)
	p.Text = cmp.Or(set.GenericName, set.DrugName)
	return err
}

type hit struct {
	phrasesearch.SearchHit
	Places []place
	More   int
}

type place struct {
	phrasesearch.SearchSection
	Href                 string
	Before, Match, After string
}

const placesShown = 3

// search looks among names and codes, and then for a phrase if that was asked for or no name matches.
func (s *site) search(r *http.Request) (view, error) {
	ctx, query := r.Context(), r.URL.Query()
	p := searchPage{Text: strings.TrimSpace(query.Get("q"))}
	if query.Get("answer") != "" {
		if err := s.chooseFor(ctx, &p, query); err != nil {
			return view{}, err
		}
	}
	p.ByPhrase = p.Text != "" && query.Get("in") == "text"
	if !p.ByPhrase {
		filter := url.Values{"name": {p.Text}, "cursor": {query.Get("cursor")}}
		if p.Text != "" {
			// Pages come in the order of set ids, so a drug's labels can be sorted only if they fit on one.
			filter.Set("limit", "1000")
		}
		sets, err := fetch[paging.Page[labelstore.Set]](ctx, s.api, "/labels", filter)
		if err != nil {
			return view{}, err
		}
		slices.SortFunc(sets.Items, func(a, b labelstore.Set) int {
			return cmp.Or(cmp.Compare(strings.ToLower(a.DrugName), strings.ToLower(b.DrugName)), cmp.Compare(b.EffectiveDate, a.EffectiveDate))
		})
		p.Sets, p.Next = sets.Items, sets.Next
		p.ByPhrase = len(p.Sets) == 0 && p.Text != "" && query.Get("in") == "" && query.Get("cursor") == ""
	}
	if p.ByPhrase {
		hits, err := fetch[paging.Page[phrasesearch.SearchHit]](ctx, s.api, "/search", url.Values{"phrase": {p.Text}, "cursor": {query.Get("cursor")}, "limit": {"25"}})
		if err != nil {
			return view{}, err
		}
		p.Hits, p.Next = placed(hits.Items, p.Text), hits.Next
	}
	return view{template: "search", Title: "Labels", Tab: "/labels", Data: p}, nil
}

func placed(found []phrasesearch.SearchHit, phrase string) (hits []hit) {
	// Search is more lenient than this, and a match that this misses is only left unmarked.
	literal, err := regexp.Compile("(?i)" + regexp.QuoteMeta(phrase))
	for _, f := range found {
		h := hit{SearchHit: f, More: max(0, len(f.Sections)-placesShown)}
		for _, section := range f.Sections[:len(f.Sections)-h.More] {
			p := place{SearchSection: section, Before: section.Text, Href: markedLabel(f.SetID, f.Version, mark{section.SectionID, section.Start, section.End})}
			if section.Text == "" {
				p.Href = at("/labels", f.SetID) + "#" + anchor(section.SectionID)
			}
			if err == nil {
				if at := literal.FindStringIndex(section.Text); at != nil {
					p.Before, p.Match, p.After = section.Text[:at[0]], section.Text[at[0]:at[1]], section.Text[at[1]:]
				}
			}
			h.Places = append(h.Places, p)
		}
		hits = append(hits, h)
	}
	return hits
}
