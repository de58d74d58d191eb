package rank

import (
	"strings"
	"testing"
)

func TestAnAccountImpliesAPopulation(t *testing.T) {
	for account, want := range map[string]string{
		"can I take it at 30 weeks": "pregnancy", "she is 7 months along": "pregnancy", "my baby is 6 weeks old": "pediatric",
		"my 4-year-old": "pediatric", "pt 78 y/o": "geriatric", "I am a 40 year old": "", "I started about 3 weeks ago": "", "for 2 weeks": "",
	} {
		if got := strings.Join(populations(account), " "); got != want {
			t.Errorf("%s: got %q, want %q", account, got, want)
		}
	}
}
