package app_test

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestLabelsWithPartOfADateOrNone(t *testing.T) {
	s := apptest.Start(t)
	dated := func(drug string, version int, date string) []byte {
		xml := samples.Spec{Drug: drug, Version: version, Date: date, Sections: []samples.Section{
			{Code: samples.Contraindications, Title: "CONTRAINDICATIONS", Text: drug + " is contraindicated in gout."},
		}}.XML()
		if date == "" {
			return regexp.MustCompile(`<effectiveTime[^>]*>`).ReplaceAll(xml, nil)
		}
		return xml
	}
	// The highest comes first, so that the step to the second is history, and is filed by its date.
	s.Ingest(dated("Datol", 3, ""), dated("Undatol", 1, ""))
	s.Ingest(dated("Datol", 1, "2023-06-15"), dated("Datol", 2, "2024-03"))
	s.Settle()

	for _, c := range []struct {
		asOf          string
		version       int
		date, updated string
		notes         []string
	}{
		{"", 3, "", "date not stated", nil},
		{"2024-02-29", 1, "2023-06-15", "June 15, 2023", []string{"version 3 gives no effective date"}},
		{"2024-03-01", 2, "2024-03", "March 2024", []string{"only as March 2024", "version 3 gives no effective date"}},
	} {
		answer := s.Ask(schemas.Request{Question: "What are the contraindications of Datol?", AsOf: c.asOf})
		if m := answer.Metadata; m.Version != c.version || m.EffectiveDate != c.date || m.LastUpdated != c.updated || !strings.HasSuffix(answer.Answer, c.updated+"]") {
			t.Errorf("as of %q: %+v in %s", c.asOf, m, answer.Answer)
		}
		notes := slices.DeleteFunc(answer.Notes, func(note string) bool { return !strings.Contains(note, "effective date") })
		if !slices.EqualFunc(notes, c.notes, strings.Contains) {
			t.Errorf("as of %q: notes %q, want %q", c.asOf, notes, c.notes)
		}
	}

	err := s.API.Get(t.Context(), "/labels/"+samples.SetID("Undatol"), url.Values{"as_of": {"2030-01-01"}}, new(spl.Label))
	if err == nil || !strings.Contains(err.Error(), "version 1 gives no effective date") {
		t.Errorf("an undated label as of a day: %v", err)
	}

	var march struct{ Items []schemas.Change }
	testenv.Must(t, s.API.Get(t.Context(), "/changes", url.Values{"since": {"2024-03-01"}, "until": {"2024-03-31"}}, &march))
	if len(march.Items) != 1 || march.Items[0].ID != redline.ChangeID(samples.SetID("Datol"), 1, 2) || march.Items[0].ToDate != "2024-03" {
		t.Errorf("the changes of March are %+v", march.Items)
	}
}
