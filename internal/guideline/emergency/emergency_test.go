package emergency_test

import (
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/emergency"
)

func alarms(message string) string {
	var record casefacts.Record
	record.Read(casefacts.Message{Number: 1, Year: 2027, Text: message})
	var all []string
	for _, alarm := range emergency.Check(record.Case(nil)) {
		all = append(all, alarm.Why)
	}
	return strings.Join(all, "; ")
}

func TestEachLimitOnBothSides(t *testing.T) {
	for alarming, not := range map[string]string{
		"BP 90/55": "BP 91/55", "HR 131": "HR 130", "pulse 40": "pulse 41", "sats 91%": "sats 92%", "COPD, sats 87": "COPD, sats 88",
		"RR 25": "RR 24", "temp 35": "temp 35.1", "temp 105 F": "temp 101 F", "GCS 13/15": "GCS 15/15", "Hb 69": "Hb 70", "Hb 6.9 g/dL": "Hb 12 g/dL",
		"platelets 19": "platelets 20", "WCC 100": "WCC 99", "K+ 6.5": "K+ 6.4", "Na 119": "Na 120", "adj Ca 3.4": "adj Ca 3.3", "INR 8": "INR 7.9",
		"aged 4, HR 160": "aged 4, HR 140", "aged 4, BP 69/40": "aged 4, BP 88/50", "saturation 80%": "transferrin saturation 80%",
	} {
		if alarms(alarming) == "" || alarms(not) != "" {
			t.Errorf("%q gives %q, and %q gives %q", alarming, alarms(alarming), not, alarms(not))
		}
	}
}

func TestPresentations(t *testing.T) {
	for message, want := range map[string]string{
		"melaena, pulse 118":                        "bleeding with poor circulation",
		"melaena, pulse 78":                         "",
		"back pain, and his legs are weak":          "cord compression",
		"back pain, no weakness in both legs":       "",
		"sudden left sided weakness":                "a stroke",
		"progressive left sided weakness":           "",
		"on chemo, temp 38.3":                       "neutropenic sepsis",
		"a rash that does not blanch":               "a non-blanching rash",
		"vomiting, not passing flatus":              "bowel obstruction",
		"no nausea but stridor":                     "airway obstruction",
		"no nausea, stridor":                        "airway obstruction",
		"no nausea, fever or stridor":               "",
		"collapsed 2 hours ago":                     "a collapse",
		"collapsed 2 years ago":                     "",
		"collapsed last month":                      "",
		"her husband collapsed":                     "",
		"CXR shows collapse of the left lower lobe": "",
		"advised to return if stridor":              "",
		"BP 80/50 in 2019":                          "",
	} {
		if got := alarms(message); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}
