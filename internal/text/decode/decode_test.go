package decode_test

import (
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/text/decode"
)

// long spans many of the library's buffers, with characters across their ends.
var long = strings.Repeat("≥ 5 µg 💊\n", 9000)

func TestTheMarkOrTheNameDecides(t *testing.T) {
	for _, c := range []struct{ data, name, want string }{
		{"", "", ""},
		{long, "", long},
		{"\ufeff5 µg", "", "5 µg"},
		{"\xff\xfe5\x00\xb5\x00", "", "5µ"},
		{"\xfe\xff\x005\x00\xb5", "", "5µ"},
		{"5\x00\xb5\x00", "utf-16le", "5µ"},
		{strings.Repeat("\xb5g \x96 ", 9000), "Windows-1252", strings.Repeat("µg – ", 9000)},
		{"\x97\x70\x97\xca", "shift_jis", "用量"},
		{"\ufeff5 µg", "windows-1252", "5 µg"},
	} {
		if got, err := decode.Bytes([]byte(c.data), c.name); err != nil || string(got) != c.want {
			t.Errorf("%.20q as %q: got %.20q, %v", c.data, c.name, got, err)
		}
	}
}

func TestNothingIsGuessed(t *testing.T) {
	for _, c := range []struct{ data, name, want string }{
		{"dose\n5 \xb5g", "", "line 2 is not UTF-8"},
		{"dose\n5 \xb5g", "UTF-8", "line 2 is not UTF-8"},
		{"\ufeff5 \xb5g", "", "line 1 is not UTF-8"},
		{long + "\xb5g", "", "line 9001 is not UTF-8"},
		{"cut at \xe2\x89", "", "line 1 is not UTF-8"},
		{"dose", "klingon", `"klingon" is unknown`},
	} {
		if _, err := decode.Bytes([]byte(c.data), c.name); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.20q as %q: got %v, want %q", c.data, c.name, err, c.want)
		}
	}
}
