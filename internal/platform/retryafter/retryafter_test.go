package retryafter_test

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labelwire/labelwire/internal/platform/retryafter"
)

func TestParse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		date := func(after time.Duration) string { return time.Now().Add(after).UTC().Format(http.TimeFormat) }
		for value, want := range map[string]time.Duration{"0": 0, "120": 2 * time.Minute, date(time.Hour): time.Hour, date(-time.Hour): 0} {
			if got, stated := retryafter.Parse(http.Header{"Retry-After": {value}}); got != want || !stated {
				t.Errorf("%q: got %s, %t; want %s", value, got, stated, want)
			}
		}
		for _, value := range []string{"", "-1", "1.5", "soon", "99999999999999999999"} {
			if got, stated := retryafter.Parse(http.Header{"Retry-After": {value}}); got != 0 || stated {
				t.Errorf("%q: got %s, %t; want no wait", value, got, stated)
			}
		}
	})
}
