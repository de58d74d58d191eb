package spl_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

func TestALabelWithoutAnEffectiveDate(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "cases/label-without-effective-date/label.xml"))
	testenv.Must(t, err)
	if label := parse(t, data); label.EffectiveDate != "" || !strings.Contains(label.Sections[3].Text, "contraindicated") {
		t.Errorf("got the date %q and %q", label.EffectiveDate, label.Sections[3].Text)
	}
}

func TestADateIsAsExactAsTheLabelGivesIt(t *testing.T) {
	dated := func(element string) []byte {
		return replace(withMarkup("a"), `<effectiveTime value="20240101"/>`, element)
	}
	for element, want := range map[string][3]string{
		`<effectiveTime value="20240315"/>`:                      {"2024-03-15", "March 15, 2024", "2024-03-15"},
		`<effectiveTime value="20240315120000-0500"/>`:           {"2024-03-15", "March 15, 2024", "2024-03-15"},
		`<effectiveTime><low value="20240315"/></effectiveTime>`: {"2024-03-15", "March 15, 2024", "2024-03-15"},
		`<effectiveTime value="202403"/>`:                        {"2024-03", "March 2024", "2024-03-01"},
		`<effectiveTime value=" 2024 "/>`:                        {"2024", "2024", "2024-01-01"},
		`<effectiveTime value=""/>`:                              {"", "date not stated", ""},
		`<effectiveTime nullFlavor="UNK"/>`:                      {"", "date not stated", ""},
	} {
		date := parse(t, dated(element)).EffectiveDate
		if got := [3]string{date, spl.DateInWords(date), spl.FirstDay(date)}; got != want {
			t.Errorf("%s: got %q, want %q", element, got, want)
		}
	}
	for _, value := range []string{"202413", "20240230", "2024031", "2024-03-15", "24", "soon"} {
		if _, err := spl.Parse(dated(`<effectiveTime value="` + value + `"/>`)); !errors.Is(err, spl.ErrNotSPL) || !strings.Contains(err.Error(), value) {
			t.Errorf("%s: got %v", value, err)
		}
	}
}
