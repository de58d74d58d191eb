package phrasesearch_test

import (
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/label/phrasesearch"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var setID = samples.SetID("history")

func version(n int, boxed, warnings, reactions string) []byte {
	return samples.Build(setID, n, "Orvexa",
		samples.Section{Code: samples.BoxedWarning, Title: "WARNING", Text: boxed},
		samples.Section{Code: samples.Warnings, Title: "WARNINGS AND PRECAUTIONS", Text: warnings},
		samples.Section{Code: samples.AdverseReactions, Title: "ADVERSE REACTIONS", Text: reactions})
}

func TestSearch(t *testing.T) {
	s := apptest.Start(t)
	// The last to arrive is a late one.
	s.Ingest(version(2, "Falls occur.", "Hiccups occur. Give 5 mg.", "Nausea is common. Ears may ring."))
	s.Ingest(version(7, "Falls occur. Purple toes occur.", "Purple toes occur. Hiccups occur. Give 2.5 mg. Ears may ring.", "NAUSEA is common!"))
	s.Ingest(version(4, "Falls occur.", "Purple toes occur. Give 5 mg.", "Nausea is common. Ears may ring."))
	var long strings.Builder
	for i := range 6000 {
		fmt.Fprintf(&long, "%d ", i)
	}
	var others [][]byte
	for i := range 5 {
		others = append(others, samples.Build(samples.SetID(fmt.Sprint(i)), 1, "Pelmidone",
			samples.Section{Code: samples.Dosage, Title: "DOSAGE", Text: long.String()[:long.Len()>>(4*i)]},
			samples.Section{Code: samples.Warnings, Title: "Green Nails", Text: "Lips turn purple. Toes swell."}))
	}
	s.Ingest(others...)

	find := func(t *testing.T, phrase, watchlist string) (hits []phrasesearch.SearchHit) {
		t.Helper()
		query := url.Values{"phrase": {phrase}, "watchlist": {watchlist}, "limit": {"2"}}
		if err := apiclient.Each(t.Context(), s.API, "/search", query, func(hit phrasesearch.SearchHit) error { hits = append(hits, hit); return nil }); err != nil {
			t.Fatal(err)
		}
		return hits
	}

	t.Run("dates a phrase, in the label and in each section", func(t *testing.T) {
		hits := find(t, "purple toes", "")
		if len(hits) != 1 || len(hits[0].Sections) != 2 {
			t.Fatalf("got %+v", hits)
		}
		hit := hits[0]
		got := []any{hit.Version, hit.FirstVersion, hit.AbsentVersion, hit.Sections[0].FirstVersion, hit.Sections[1].FirstVersion, hit.Sections[0].Text}
		if want := []any{7, 4, 2, 7, 4, "Purple toes occur."}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		if back := find(t, "hiccups", "")[0]; back.FirstVersion != 2 || back.AbsentVersion != 0 {
			t.Errorf("a phrase that went and came back: %+v", back)
		}
	})

	t.Run("finds each label once, over pages", func(t *testing.T) {
		for phrase, want := range map[string]int{"green nail": 5, "toes": 6, "5998 5999": 1, "give 5 mg": 0, "'; drop table": 0} {
			if hits := find(t, phrase, ""); len(hits) != want {
				t.Errorf("%q is in %d labels, want %d", phrase, len(hits), want)
			}
		}
	})

	t.Run("keeps to a watchlist", func(t *testing.T) {
		for drug, want := range map[string]int{"orvexa": 1, "nothingol": 0} {
			edit := watchlist.WatchEdit{Add: []watchlist.WatchItem{{Kind: watchlist.Drug, Value: drug}}}
			if err := s.API.Call(t.Context(), "PATCH", "/watchlists/"+drug, nil, edit, nil); err != nil {
				t.Fatal(err)
			}
			if hits := find(t, "toes", drug); len(hits) != want {
				t.Errorf("%s: got %d labels, want %d", drug, len(hits), want)
			}
		}
	})

	t.Run("refuses a phrase without words", func(t *testing.T) {
		err := s.API.Get(t.Context(), "/search", url.Values{"phrase": {"..."}}, nil)
		if problem, ok := errors.AsType[*apiclient.Error](err); !ok || problem.Status != 422 {
			t.Errorf("got %v", err)
		}
	})

	t.Run("dates each sentence", func(t *testing.T) {
		var label spl.Label
		var origins phrasesearch.Origins
		if err := errors.Join(s.API.Get(t.Context(), "/labels/"+setID, nil, &label), s.API.Get(t.Context(), "/labels/"+setID+"/origins", nil, &origins)); err != nil {
			t.Fatal(err)
		}
		var got [][]int
		for _, section := range label.Sections {
			if section.Kind == spl.Body {
				got = append(got, origins.Sections[section.ID])
			}
		}
		if want := [][]int{{2, 7}, {4, 7, 7, 2}, {2}}; !reflect.DeepEqual(got, want) || !slices.Equal(origins.Versions, []int{2, 4, 7}) {
			t.Errorf("got %v in %v, want %v", got, origins.Versions, want)
		}
	})
}
