package web

import (
	"cmp"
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
	p.ByPhrase = p.Text != "" && query.Get("in") == "text"
	if id := query.Get("answer"); id != "" {
		answer, err := fetch[schemas.Answer](ctx, s.api, at("/answers", id), nil)
		if err != nil {
			return view{}, err
		}
		p.Question = answer.Question
	}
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
