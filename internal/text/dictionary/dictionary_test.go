package dictionary

import "testing"

func TestLevels(t *testing.T) {
	for word, want := range map[string][3]bool{
		"a": {true, true, true}, "tablet": {true, true, true}, "hepatoma": {false, true, true}, "hyperkalemia": {false, false, true},
		"tablett": {}, "zzzzzzzz": {}, "": {},
	} {
		if got := [3]bool{IsCommon(word), IsWord(word), IsListed(word)}; got != want {
			t.Errorf("%q is common, a word, listed: %v", word, got)
		}
	}
}

func TestAmerican(t *testing.T) {
	for word, want := range map[string]string{
		"haemoptysis": "hemoptysis", "hyperkalaemia": "hyperkalemia", "oesophageal": "esophageal", "anaesthetic": "anesthetic",
		"litres": "liters", "labour": "labor", "hospitalisation": "hospitalization", "recognised": "recognized", "foetus": "fetus", "coeliac": "celiac",
		"leucopenia": "leukopenia", "caesarean": "cesarean", "fibres": "fibers", "manoeuvres": "maneuvers", "hyperkaliemia": "hyperkalemia",
		"arrythmia": "arrhythmia", "seisures": "seizures", "stomatitus": "stomatitis", "leucovorin": "leucovorin", "lactase": "lactase",
		"four": "four", "raised": "raised", "exercise": "exercise", "toes": "toes", "aerosol": "aerosol", "treat": "treat", "pour": "pour",
	} {
		if got := American(word); got != want {
			t.Errorf("American(%q) = %q, want %q", word, got, want)
		}
	}
}

// A variant that the dictionary lacks is a typo, which the speller corrects without a list.
func TestEveryVariantIsListed(t *testing.T) {
	for variant := range variants {
		if !IsListed(variant) && !IsListed(variant+"s") {
			t.Errorf("%q is not listed", variant)
		}
	}
}
