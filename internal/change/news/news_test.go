package news_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/schemas"
)

var reactions = "The following reactions have been reported since approval: " + strings.Repeat("headache, nausea, dizziness, dry mouth, ", 20) + "rash, tremor."

// rated returns the change that replacing pairs of words makes to an invented label.
func rated(t *testing.T, pairs ...string) (schemas.Change, [2]*spl.Label) {
	var labels [2]*spl.Label
	for i, edit := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer(pairs...)} {
		var err error
		labels[i], err = spl.Parse(samples.Build(samples.SetID("a"), i+1, "Testamol",
			samples.Section{Code: samples.Dosage, Title: "2 DOSAGE AND ADMINISTRATION", Text: edit.Replace("The recommended dose is 10 mg once daily with food.")},
			samples.Section{Code: samples.Contraindications, Title: "4 CONTRAINDICATIONS", Text: edit.Replace("Do not use in pregnancy.\nDo not use with severe hepatic impairment.")},
			samples.Section{Code: samples.Warnings, Title: "5 WARNINGS AND PRECAUTIONS", Text: edit.Replace("Monitor blood pressure during treatment.")},
			samples.Section{Code: samples.AdverseReactions, Title: "6 ADVERSE REACTIONS", Text: edit.Replace(reactions)},
			samples.Section{Code: samples.HowSupplied, Title: "16 HOW SUPPLIED", Text: edit.Replace("Bottles of 30 tablets.")},
		))
		testenv.Must(t, err)
	}
	change := redline.Compare(labels[0], labels[1])
	news.Rate(&change, labels[0], labels[1])
	return change, labels
}

func TestNewsLeadsInTheLabelsOwnWords(t *testing.T) {
	for _, c := range []struct{ old, new, kind, action, shows string }{
		{"10 mg", "5 mg", "dosage", "changed", "5 mg once daily"},
		{"with severe hepatic", "with hepatic", "contraindication", "changed", "with hepatic impairment"},
		{"The recommended dose is 10 mg once daily with food.", "", "dosage", "removed", "10 mg"},
		{"once daily", "once weekly", "dosage", "changed", "weekly"},
		{"\nDo not use with severe hepatic impairment.", "", "contraindication", "removed", "hepatic impairment"},
		{"rash, tremor", "rash, pancreatitis, tremor", "adverse_reaction", "added", "pancreatitis"},
		{"during treatment.", "during treatment.\nFatal agranulocytosis has occurred. Discontinue if neutropenia develops.", "warning", "added", "agranulocytosis"},
	} {
		change, labels := rated(t, c.old, c.new, "30 tablets", "60 tablets")
		if change.Importance != schemas.ImportanceMajor || len(change.Headlines) == 0 {
			t.Errorf("%q is %s", c.shows, change.Importance)
			continue
		}
		h, side := change.Headlines[0], labels[1]
		if h.Action == schemas.KindRemoved {
			side = labels[0]
		}
		if h.Kind != c.kind || h.Action != c.action || !strings.Contains(h.Text, c.shows) || utf8.RuneCountInString(h.Text) > 400 ||
			!strings.Contains(side.Section(h.SectionID).UnitText(h.Unit), h.Text) {
			t.Errorf("%q: got %+v", c.shows, h)
		}
	}
}

func TestATermInALongListIsNamed(t *testing.T) {
	change, _ := rated(t, "rash, tremor", "rash, pancreatitis, tremor")
	if h := change.Headlines[0]; !slices.Equal(h.Words, []string{"pancreatitis"}) || !h.CutBefore {
		t.Errorf("got %+v", h)
	}
}

func TestOtherChangesHaveNoHeadline(t *testing.T) {
	for _, c := range [][3]string{
		{"30 tablets", "60 tablets", schemas.ImportanceNothing},
		{"Monitor blood pressure during treatment.", "During treatment, monitor the blood pressure.", schemas.ImportanceMinor},
		{"hepatic impairment", "hepatic impairment (HI)", schemas.ImportanceMinor},
	} {
		if change, _ := rated(t, c[0], c[1]); change.Importance != c[2] || change.Headlines == nil || len(change.Headlines) > 0 {
			t.Errorf("%q is %s, with %+v", c[1], change.Importance, change.Headlines)
		}
	}
}

func TestEachNewWarningIsToldByItsFirstSentence(t *testing.T) {
	change, _ := rated(t, "during treatment.", `during treatment.
Ototoxicity
Ototoxicity has been reported.
Tinnitus, vertigo, cochlear atrophy and irreversible deafness may follow.
Embryofetal Toxicity
Embryofetal harm may occur.
Craniofacial, skeletal and cardiac malformations were seen.`)
	var got []string
	for _, h := range change.Headlines {
		got = append(got, h.Text)
	}
	if slices.Sort(got); !slices.Equal(got, []string{"Embryofetal harm may occur.", "Ototoxicity has been reported."}) {
		t.Errorf("got %q", got)
	}
}
