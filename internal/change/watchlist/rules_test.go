package watchlist_test

import (
	"testing"

	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/schemas"
)

func TestRules(t *testing.T) {
	change := schemas.Change{Event: schemas.EventChanged, Category: "safety", Sections: []schemas.SectionChange{
		{TopLOINCCode: samples.Warnings, Path: "5 WARNINGS AND PRECAUTIONS > 5.2 Pancreatitis", Category: "safety", Edits: []schemas.Edit{
			{Old: "Rashes were seen.", Category: "safety"},
			{Old: "Fever, rarely.", New: "Fever rarely.", Category: "editorial"},
		}},
		{TopLOINCCode: "43684-0", Path: "8 USE IN SPECIFIC POPULATIONS > 8.1 Pregnancy > Risk Summary", Category: "safety"},
		{TopLOINCCode: samples.Dosage, Path: "2 HOW TO DOSE", Category: "use", Edits: []schemas.Edit{{New: "Halve it in renal impairment.", Category: "use"}}},
	}}
	for _, c := range []struct {
		category, section, term string
		want                    bool
	}{
		{"safety", "", "", true},
		{"safety", "warnings", "", true},
		{"safety", "boxed warning", "", false},
		{"safety", "pregnancy", "", true},
		{"safety", "42228-7", "", true},
		{"safety", "dosage", "", false},
		{"use", "dosage", "", true},
		{"safety", "", "rash", true},
		{"safety", "", "pancreatitis", true},
		{"safety", "", "fever", false},
		{"editorial", "", "fever", true},
		{"use", "warnings", "renal impairment", false},
		{"use", "dosage", "Renal Impairment", true},
	} {
		rules := watchlist.Rules{Category: c.category}
		if c.section != "" {
			rules.Sections = []string{c.section}
		}
		if c.term != "" {
			rules.Terms = []string{c.term}
		}
		if got := rules.Judge()(change); got != c.want {
			t.Errorf("%+v gave %v", c, got)
		}
	}

	strict := watchlist.Rules{Category: "safety"}.Judge()
	for event, want := range map[string]bool{"removed": true, "replaced": true, "changed": false, "added": false} {
		if got := strict(schemas.Change{Event: event, Category: "other"}); got != want {
			t.Errorf("%s gave %v", event, got)
		}
	}
}
