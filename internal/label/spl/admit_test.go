package spl_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/spl"
)

func TestWhatIsTooLargeToAdmitCanStillBeRead(t *testing.T) {
	if testing.Short() {
		t.Skip("reads large files")
	}
	for name, markup := range map[string]string{
		"bytes":    "<!--" + strings.Repeat("x", spl.AdmittedBytes) + "-->",
		"elements": strings.Repeat("<br/>", 750_000),
		"units":    strings.Repeat("<paragraph>Stop.</paragraph>", spl.AdmittedSize/100),
	} {
		if _, err := spl.Admit(withMarkup(markup)); !errors.Is(err, spl.ErrTooLarge) {
			t.Errorf("with too many %s, Admit says %v", name, err)
		}
		if _, err := spl.Parse(withMarkup(markup)); err != nil {
			t.Errorf("with too many %s, Parse says %v", name, err)
		}
	}
}
