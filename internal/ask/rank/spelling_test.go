package rank

import (
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
)

func TestATypoIsReadAsTheLabelsWordButARealWordIsNot(t *testing.T) {
	label, err := spl.Parse(samples.Build("", 1, "Quorvanib", samples.Section{Code: samples.AdverseReactions, Title: "ADVERSE REACTIONS",
		XML: "<paragraph>Hematoma, leukopenia and hypomagnesemia were seen with Dilantin, at 2 liters a day.</paragraph>"}))
	if err != nil {
		t.Fatal(err)
	}
	d := NewDocument(label, nil)
	for word, want := range map[string]string{
		"hematomma": "hematoma", "hypomagnesaemia": "hypomagnesemia", "litres": "liters", "leucopenia": "leukopenia", "hepatoma": "hepatoma", "dolantin": "dolantin",
	} {
		if got := d.respell(word); got != want {
			t.Errorf("%q is read as %q, want %q", word, got, want)
		}
	}
}
