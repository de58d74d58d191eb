package samples_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
)

func TestEverySampleReadsAndSaysThatItIsInvented(t *testing.T) {
	for _, s := range samples.All() {
		doc, err := spl.Read(s.XML)
		switch {
		case err != nil:
			t.Errorf("%s: %v", s.Name, err)
		case bytes.Contains(s.XML, []byte("<no value>")):
			t.Errorf("%s has an unfilled field", s.Name)
		case doc.ClassIndex != nil:
			if got := doc.ClassIndex.Classes[0].Name; got != samples.ClassName {
				t.Errorf("%s is of class %q", s.Name, got)
			}
		case !strings.Contains(doc.Label.Title, "INVENTED"):
			t.Errorf("%s has the title %q", s.Name, doc.Label.Title)
		}
	}
}

func TestVeltrazorChangesAsDescribed(t *testing.T) {
	for phrase, want := range map[string][3]bool{
		"| 10 mg every other day": {true, false, false},
		"| 5 mg every other day":  {false, true, true},
		"Acute pancreatitis":      {false, true, true},
		"Bottles of 90":           {false, false, true},
	} {
		for i := range want {
			label, err := spl.Parse(samples.Veltrazor(i + 1))
			if err != nil {
				t.Fatal(err)
			}
			got := false
			for _, s := range label.Sections {
				got = got || strings.Contains(s.Text, phrase)
			}
			if got != want[i] {
				t.Errorf("version %d holds %q: %t", i+1, phrase, got)
			}
		}
	}
}

func TestBuildKeepsTextAsText(t *testing.T) {
	label, err := spl.Parse(samples.Build("", 7, "A<b> & Co", samples.Section{Code: samples.Dosage, Title: "Dose", Text: "Give <5 mg.\nThen stop."}))
	if err != nil {
		t.Fatal(err)
	}
	if label.DrugName != "A<b> & Co" || label.Version != 7 || label.Sections[1].Text != "Give <5 mg.\n\nThen stop." {
		t.Errorf("got %+v", label)
	}
}
