package casefacts_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

const yes, no, unknown = clinical.Yes, clinical.No, clinical.Unknown

// read takes messages that are divided by " // ". They have no tags, so the rules read them alone.
func read(messages string) *casefacts.Record {
	var r casefacts.Record
	for i, message := range strings.Split(messages, " // ") {
		r.Read(casefacts.Message{Number: i + 1, Year: 2027, Text: message})
	}
	return &r
}

func thing(name string) clinical.Thing {
	what, where, _ := strings.Cut(name, "@")
	return clinical.Thing{What: what, Where: where}
}

// findings marks each as present (+), absent (-) or in doubt (?).
func findings(r *casefacts.Record) string {
	var all []string
	for _, f := range r.Case(nil).Findings {
		mark := map[clinical.Truth]string{yes: "+", no: "-", unknown: "?"}[f.Present]
		if f.Unsure {
			mark = "?"
		}
		all = append(all, mark+strings.TrimSuffix(f.What+"@"+f.Where, "@"))
	}
	return strings.Join(all, " ")
}

func TestFindings(t *testing.T) {
	for group, cases := range map[string]map[string]string{
		"negation": {
			"nausea and pallor":              "+nausea +pallor",
			"no nausea":                      "-nausea",
			"doesn't have nausea":            "-nausea",
			"nausea: no":                     "-nausea",
			"the nausea has resolved":        "+nausea",
			"afebrile":                       "-fever",
			"no nausea or pallor":            "-nausea -pallor",
			"no nausea, pallor or fever":     "-nausea -pallor -fever",
			"denies nausea, pallor":          "-nausea -pallor",
			"no nausea, pallor":              "-nausea ?pallor",
			"no nausea, pallor for 5 weeks":  "-nausea +pallor",
			"no nausea but pallor":           "-nausea +pallor",
			"no nausea, has pallor":          "-nausea +pallor",
			"No nausea. Pallor":              "-nausea +pallor",
			"ginger did not help her nausea": "+nausea",
			"not sure about nausea":          "?nausea",
			"groin lump, no other lumps":     "+lump@groin",
		},
		"not this patient, or not now": {
			"pallor, her aunt had jaundice":    "+pallor",
			"pallor, warned about jaundice":    "+pallor",
			"pallor. Jaundice as a child":      "+pallor",
			"jaundice that started last year":  "+jaundice",
			"pallor, ultrasound is booked":     "+pallor",
			"her father has noticed jaundice":  "+jaundice",
			"her aunt had jaundice but nausea": "+nausea",
		},
		"later messages": {
			"nausea // pallor":                          "+nausea +pallor",
			"nausea // nausea":                          "+nausea",
			"no nausea // now has nausea":               "+nausea",
			"nausea // no nausea":                       "?nausea",
			"nausea // no nausea // no nausea":          "-nausea",
			"nausea // I meant pallor":                  "+pallor",
			"nausea // pallor, not nausea":              "+pallor -nausea",
			"nausea // sorry, no nausea":                "-nausea",
			"a lump // it is in the groin":              "+lump@groin",
			"groin lump // the lump is tender":          "+lump@groin",
			"left groin lump // no right groin lump":    "+lump@groin",
			"smoked for years // she does not smoke":    "+smoking",
			"groin lump // my mistake, there's no lump": "-lump",
		},
		"blood results, at their limits and in either unit": {
			"woman, Hb 119":       "+anemia",
			"woman, Hb 120":       "-anemia",
			"woman, Hb 11.9 g/dL": "+anemia",
			"woman, Hb 12 g/dL":   "-anemia",
			"man, Hb 129":         "+anemia",
			"man, Hb 130":         "-anemia",
			"boy aged 9, Hb 110":  "-anemia",
			"boy aged 9, Hb 109":  "+anemia",
			"platelets 400":       "-thrombocytosis",
			"platelets 401":       "+thrombocytosis",
			"platelets 390,000":   "-thrombocytosis",
			"platelets 410,000":   "+thrombocytosis",
			"platelets >300":      "",
			"platelets raised":    "+thrombocytosis",
			"glucose 11.1":        "+hyperglycemia",
			"glucose 190 mg/dL":   "-hyperglycemia",
			"HbA1c 47":            "-hyperglycemia",
			"HbA1c 48":            "+hyperglycemia",
			"HbA1c 6.4%":          "-hyperglycemia",
			"HbA1c 6.5%":          "+hyperglycemia",
			"Hb 97, ferritin 29":  "+anemia +iron-deficiency +iron-deficiency-anemia",
			"Hb 97, ferritin 30":  "+anemia -iron-deficiency",
		},
	} {
		for messages, want := range cases {
			if got := findings(read(messages)); got != want {
				t.Errorf("%s: %q gives %q, want %q", group, messages, got, want)
			}
		}
	}
}

func TestAnInferenceSaysWhatItRestsOn(t *testing.T) {
	if f := read("platelets 444").Case(nil).Findings[0]; !f.Inferred || !strings.Contains(f.Basis, "over 400") {
		t.Errorf("got %+v", f)
	}
	if c := read("lump in the testis").Case(nil); c.Sex != clinical.Male || !strings.Contains(c.SexBasis, "not stated") {
		t.Errorf("got %+v", c)
	}
}

func TestAgeAndSex(t *testing.T) {
	for messages, want := range map[string]string{
		"43F":                               "43 female",
		"43 y/o gentleman":                  "43 male",
		"aged forty-three":                  "43",
		"patient is 43":                     "43",
		"a man in his 80s":                  "80 to 89 male",
		"23 months old":                     "1",
		"24 months old":                     "2",
		"5 weeks old":                       "0",
		"a baby":                            "0 to 1",
		"aged 143":                          "",
		"patient is 83 kg":                  "",
		"nausea for 43 years":               "",
		"43F, smoking since age 17":         "43 female",
		"43F, her brother is 51":            "43 female",
		"He is 70":                          "70 male",
		"43F, nausea 2m":                    "43 female",
		"a lady in her eighties":            "80 to 89 female",
		"43F // sorry, 34":                  "34 female",
		"43F // he asked me to check":       "43 female",
		"43 year old trans man, he is well": "43 female",
	} {
		c, age := read(messages).Case(nil), ""
		if c.Age != nil {
			age = c.Age.String()
		}
		if got := strings.TrimSpace(age + " " + c.Sex); got != want {
			t.Errorf("%q gives %q, want %q", messages, got, want)
		}
	}
}

func TestResults(t *testing.T) {
	for _, c := range [][3]string{
		{"PSA 6.3", "psa", "6.3"},
		{"PSA <2", "psa", "under 2"},
		{"PSA at least 9", "psa", "9 or more"},
		{"PSA raised", "psa", "high"},
		{"PSA not raised", "psa", "normal"},
		{"PSA requested", "psa", ""},
		{"PSA 3 weeks ago was 8", "psa", "8"},
		{"PSA was 3, now 8", "psa", "8"},
		{"PSA 8 // PSA raised", "psa", "8"},
		{"PSA 8 // sorry, PSA 3", "psa", "3"},
		{"PSA pending, ferritin 17", "psa", ""},
		{"CA125 of 61", "ca125", "61"},
		{"PSA 8 in 2019", "psa", ""},
		{"PSA 2 in 2019, now 8", "psa", "8"},
		{"PSA 8 (ref <4)", "psa", "8"},
		{"60M, PSA sent // 8", "psa", "8"},
		{"PSA 8 // 3 not 8", "psa", "3"},
		{"Hb not normal", "hemoglobin", "low"},
		{"Hb 7.2 mmol/L", "hemoglobin", ""},
		{"transferrin saturation 9%", "saturation", ""},
		{"FIT 27 ug/g", "fit", "27"},
		{"FIT 27 ng/ml", "fit", ""},
		{"a 9 mm mole", "diameter", "9"},
		{"a 1.5 cm mole", "diameter", "15"},
		{"a 2 cm groin lump", "diameter", ""},
	} {
		reading := read(c[0]).Case(nil).Readings[c[1]]
		got := reading.Level
		if reading.Value != nil {
			got = reading.Value.String()
		}
		if got != c[2] {
			t.Errorf("%q gives %s %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func present(t *testing.T, r *casefacts.Record, name string) *clinical.Finding {
	t.Helper()
	found, _ := r.Case(nil).Lookup(thing(name))
	if len(found) != 1 {
		t.Fatalf("want one %s among %q", name, findings(r))
	}
	return found[0]
}

func TestDurationsInDays(t *testing.T) {
	for messages, want := range map[string]string{
		"nausea for 9 days":                    "9",
		"nausea 9/7":                           "9",
		"nausea 5/52":                          "35",
		"nausea 2/12":                          "61",
		"a 5 week history of nausea":           "35",
		"nausea for a fortnight":               "14",
		"nausea for 2-5 weeks":                 "14 to 35",
		"nausea for more than 5 weeks":         "over 35",
		"nausea for less than 5 weeks":         "under 35",
		"nausea // for 5 weeks":                "35",
		"nausea for 9 days, pallor for 1 year": "9",
		"nausea 5 times a week":                "",
		"nausea, on statins for 5 years":       "",
		"5 weeks old with nausea":              "",
	} {
		got := ""
		if days := present(t, read(messages), "nausea").Days; days != nil {
			got = days.String()
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", messages, got, want)
		}
	}
}

func TestQualitiesAndSuspicions(t *testing.T) {
	for _, c := range []struct {
		messages, of, name string
		want               clinical.Truth
	}{
		{"persistent nausea", "nausea", "persistent", yes},
		{"nausea, not persistent", "nausea", "persistent", no},
		{"nausea // it is persistent", "nausea", "persistent", yes},
		{"nausea with persistent pallor", "nausea", "persistent", unknown},
		{"nausea due to a new tablet", "nausea", "unexplained", no},
		{"nausea, possibly due to a new tablet", "nausea", "unexplained", unknown},
		{"nausea due to cancer", "nausea", "unexplained", unknown},
		{"groin lump suggestive of lymphoma", "lump@groin", "lymphoma", yes},
		{"groin lump, not suggestive of lymphoma", "lump@groin", "lymphoma", no},
	} {
		f, got := present(t, read(c.messages), c.of), unknown
		for _, said := range []map[string]bool{f.Qualities, f.Suspects} {
			if holds, stated := said[c.name]; stated {
				got = clinical.TruthOf(holds)
			}
		}
		if got != c.want {
			t.Errorf("%q: %s is %d, want %d", c.messages, c.name, got, c.want)
		}
	}
}

func TestWhatIsInNoFactIsADoubt(t *testing.T) {
	for messages, want := range map[string]string{
		"43F with nausea for 5 weeks, should I refer?": "",
		"Mrs Quillon has nausea":                       "",
		"no nausea or pallor":                          "",
		"43F // sorry, 34":                             "",
		"nausea and Violet Freckling":                  "Violet Freckling: not understood",
		"nausea, wobbly groin":                         "wobbly groin: not understood",
		"nausea, 370":                                  "370: a number",
		"nausea, her aunt had jaundice":                "jaundice: set aside as someone else's",
		"nausea. Jaundice in 2009":                     "Jaundice in 2009: set aside as past history",
		"nausea, warned about jaundice":                "jaundice: set aside as something that has not happened",
		"43F with nausea // aged 61":                   "aged 61: a second value for the age",
		"43F with nausea // he is pale":                "he: a second value for the sex",
		"43M with PMB":                                 "PMB: a second value for the sex",
		"PSA 3 // PSA 8":                               "PSA 8: a second value for the PSA",
		"PSA 3 // repeat PSA 8":                        "PSA 3: set aside as an earlier value",
		"FIT 40 // repeat FIT 3":                       "FIT 3: a second value for the FIT",
		"FIT 27 ng/ml":                                 "FIT 27 ng/ml: not used",
		"PSA 3 // PSA 8 // PSA 8":                      "",
		"nausea // no nausea":                          "no nausea: it conflicts",
	} {
		var got []string
		for _, d := range read(messages).Doubts() {
			got = append(got, d.From.Text+": "+d.Why)
		}
		if len(got) > 1 || !strings.Contains(strings.Join(got, ""), want) || want == "" && got != nil {
			t.Errorf("%q leaves %q, want %q", messages, got, want)
		}
	}
}

func TestAFindingKeepsTheCliniciansWords(t *testing.T) {
	for messages, want := range map[string][]string{
		"43F has a 2cm hard lump in L groin 3/52, should I refer?": {"2cm hard lump in L groin 3/52"},
		"nausea and pallor for 5 weeks":                            {"nausea (5 weeks)", "pallor for 5 weeks"},
		"groin lump, not tender // it is 3 cm":                     {"groin lump (not tender; 3 cm)"},
		"nausea 2/52 persistent pallor":                            {"nausea 2/52", "persistent pallor"},
		"he has not had any nausea":                                {"not had any nausea"},
		"nausea, now settled":                                      {"nausea (now settled)"},
	} {
		var got []string
		said := strings.Split(messages, " // ")
		for _, f := range read(messages).Case(nil).Findings {
			if got = append(got, f.Describe()); said[f.From.Message-1][f.From.Start:f.From.End] != f.From.Text {
				t.Errorf("%q: the span %+v is not in the message", messages, f.From)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", messages, got, want)
		}
	}
}

func TestAffirm(t *testing.T) {
	r, reply := read("no nausea, pallor"), clinical.Span{Message: 2}
	r.Affirm(thing("pallor"), "", "", true, reply)
	r.Affirm(thing("pallor"), "persistent", "", false, reply)
	r.Affirm(thing("fever"), "", "", false, reply)
	// There may be a lump that does not suggest lymphoma.
	r.Affirm(thing("lump@groin"), "", "lymphoma", false, reply)
	if got, want := findings(r), "-nausea +pallor -fever"; got != want || len(r.Doubts()) > 0 {
		t.Errorf("got %q and %v, want %q", got, r.Doubts(), want)
	}
	if holds, stated := present(t, r, "pallor").Qualities["persistent"]; holds || !stated {
		t.Errorf("persistent: holds %t, stated %t", holds, stated)
	}
}
