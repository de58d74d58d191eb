package spl_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestGoldenRendering(t *testing.T) {
	for name, data := range map[string][]byte{"prescription": samples.Veltrazor(2), "otc": samples.OTC()} {
		var got strings.Builder
		for _, s := range parse(t, data).Sections {
			fmt.Fprintf(&got, "== %s (%s, %s in %s)\n%s\n", s.Path, s.Kind, s.LOINCCode, s.TopLOINCCode, s.Text)
			for _, u := range s.Units {
				fmt.Fprintf(&got, "   @ %s %d-%d block %d needs %v\n", u.Kind, u.Start, u.End, u.Block, u.Needs)
			}
		}
		path := "testdata/" + name + ".golden"
		if *update {
			if err := os.WriteFile(path, []byte(got.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if diff := cmp.Diff(string(want), got.String()); err != nil || diff != "" {
			t.Errorf("%s (%v): if the rules changed, add a renderer in rules.go and run with -update\n%s", path, err, diff)
		}
	}
}

func TestEncodingsReadTheSame(t *testing.T) {
	source := string(withMarkup(p("Store at 25°C.\nGive 5 µg à jour.")))
	want := parse(t, []byte(source))
	declaring := func(name string) string { return strings.Replace(source, "UTF-8", name, 1) }
	for name, c := range map[string]struct {
		text string
		as   encoding.Encoding
	}{
		"BOM":                       {source, unicode.UTF8BOM},
		"CRLF":                      {strings.ReplaceAll(source, "\n", "\r\n"), encoding.Nop},
		"blank line first":          {"\n" + source, encoding.Nop},
		"no declaration":            {source[strings.Index(source, "<document"):], encoding.Nop},
		"UTF-16LE":                  {declaring("UTF-16"), unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		"UTF-16 declared as UTF-8":  {source, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		"UTF-8 declared as Latin-1": {declaring("ISO-8859-1"), encoding.Nop},
		"Latin-1":                   {declaring("ISO-8859-1"), charmap.ISO8859_1},
	} {
		data, err := c.as.NewEncoder().Bytes([]byte(c.text))
		if err != nil {
			t.Fatal(err)
		}
		got := parse(t, data)
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(spl.Label{}, "SourceSHA256")); diff != "" || got.SourceSHA256 == want.SourceSHA256 {
			t.Errorf("%s: hash %s\n%s", name, got.SourceSHA256, diff)
		}
	}
}

func TestAnEncodingInDoubtIsNamed(t *testing.T) {
	good := withMarkup(p("Give 5 µg."))
	unmarked, err := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().Bytes(replace(good, "µ", "mc"))
	if err != nil {
		t.Fatal(err)
	}
	for want, data := range map[string][]byte{
		"is not UTF-8":              replace(good, "µ", "\xb5"),
		`"klingon" is unknown`:      replace(replace(good, "UTF-8", "klingon"), "µ", "\xb5"),
		"without a byte-order mark": unmarked,
	} {
		if _, err := spl.Parse(data); !errors.Is(err, spl.ErrMalformed) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func replace(data []byte, old, with string) []byte {
	return bytes.Replace(data, []byte(old), []byte(with), 1)
}

func TestBadFilesAreNamed(t *testing.T) {
	good := withMarkup("≥ ≤ DOSE")
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"empty":           {nil, spl.ErrEmpty},
		"only a BOM":      {[]byte("\ufeff\n"), spl.ErrEmpty},
		"cut in a tag":    {good[:len(good)-5], spl.ErrTruncated},
		"cut in text":     {good[:bytes.Index(good, []byte("≤"))+1], spl.ErrTruncated},
		"HTML":            {[]byte("<!DOCTYPE html><html><br></html>"), spl.ErrNotSPL},
		"JSON":            {[]byte(`{"a": 1}`), spl.ErrNotSPL},
		"other namespace": {[]byte(`<document xmlns="urn:x"/>`), spl.ErrNotSPL},
		"no set id":       {replace(good, "<setId", "<other"), spl.ErrNotSPL},
		"bad version":     {replace(good, `versionNumber value="1"`, `versionNumber value="one"`), spl.ErrNotSPL},
		"bad date":        {replace(good, "20240101", "20241341"), spl.ErrNotSPL},
		"two roots":       {bytes.Repeat(good, 2), spl.ErrMalformed},
		"crossed tags":    {withMarkup("<sup><sub></sup></sub>"), spl.ErrMalformed},
		"unclosed tag":    {withMarkup("a<br>b"), spl.ErrMalformed},
		"damaged UTF-8":   {replace(good, "DOSE", "\xff"), spl.ErrMalformed},
		"defined entity":  {replace(withMarkup("&x;"), "<document", `<!DOCTYPE document [<!ENTITY x "y">]><document`), spl.ErrMalformed},
		"class index":     {samples.ClassIndex("A", "B", "C"), spl.ErrNotLabel},
	} {
		if _, err := spl.Parse(c.data); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestLimitsCostLittleMemory(t *testing.T) {
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"bytes":    {make([]byte, spl.MaxBytes+1), spl.ErrTooLarge},
		"elements": {withMarkup(strings.Repeat("<br/>", 2_000_000)), spl.ErrTooLarge},
		"depth":    {withMarkup(strings.Repeat("<sup>", 100_000) + strings.Repeat("</sup>", 100_000)), spl.ErrTooDeep},
	} {
		var err error
		// A file within the limit on bytes is decoded once, but no tree is built.
		budget := uint64(1 << 20)
		if len(c.data) <= spl.MaxBytes {
			budget += uint64(len(c.data))
		}
		if used := allocated(func() { _, err = spl.Parse(c.data) }); !errors.Is(err, c.want) || used > budget {
			t.Errorf("%s: %v after %d bytes", name, err, used)
		}
	}
}

// A quadratic step would cost each of these thousands of times its size.
func TestCostIsLinear(t *testing.T) {
	const n = 4000
	r := strings.Repeat
	for name, markup := range map[string]string{
		"rows":            table(r(tr("Rash*", "5"), n)),
		"colspans":        table(r(tr(across("999999", "a"), "b"), n)),
		"rowspans":        table(tr(r(`<td rowspan="99999">a</td>`, n)), r(tr("b"), n)),
		"one wide row":    table(tr(r("<td>a</td>", n)), r(tr("b", "1"), n)),
		"long span":       table(tr(`<td rowspan="99999">`+r("word ", n)+"</td>", "a"), r(tr("1"), n)),
		"shared footnote": p(`a<footnote ID="f">`+r("word ", n)+"</footnote>") + r(p(`B<footnoteRef IDREF="f"/>.`), n),
		"footnotes":       p(r("a<footnote>b</footnote> ", n)),
		"typed notes":     table(r(tr("a*", "1"), n), "<tfoot>"+r(tr("* b"), n)+"</tfoot>"),
		"headings":        r(p(b("Head")), n),
		"lead-ins":        r(p("such as:"), n),
		"wrapped lines":   r("a line that is long enough to have been wrapped at the<br/>", n),
	} {
		data := withMarkup(markup)
		if used := allocated(func() { parse(t, data) }); used > 100<<20 {
			t.Errorf("%s: %d MB for %d kB", name, used>>20, len(data)>>10)
		}
	}
}

func TestDocumentTypes(t *testing.T) {
	// Vaccine, cell therapy, animal drug, supplement, device, and a type that is newer than our list.
	for _, code := range []string{"53404-0", "60684-8", "50578-4", "58476-3", "55439-4", "99999-9"} {
		if got := parse(t, samples.Spec{Type: code}.XML()).DocumentType; got != code {
			t.Errorf("%s is read as %s", code, got)
		}
	}
	doc, err := spl.Read(samples.Spec{Type: "51725-0"}.XML())
	if err != nil || doc != (spl.Document{TypeName: "ESTABLISHMENT REGISTRATION"}) {
		t.Errorf("a registration gave %+v, %v", doc, err)
	}
	doc, err = spl.Read(samples.ClassIndex("TESTAMOL", "ZZ1", "Test Blocker"))
	if err != nil {
		t.Fatal(err)
	}
	if c := doc.ClassIndex; c.Moiety != "TESTAMOL" || c.MoietyUNII != "ZZ1" || c.Classes[0].Name != "Test Blocker" || c.Classes[0].Type != "EPC" {
		t.Errorf("got %+v", c)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(samples.OTC())
	f.Add(samples.ClassIndex("A", "B", "C"))
	f.Add([]byte("\xff\xfe<\x00"))
	f.Add([]byte(`<!DOCTYPE d [<!-- ' -->]><document xmlns="urn:hl7-org:v3"/>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if doc, err := spl.Read(data); err == nil && doc.Label != nil {
			checkLabel(t, doc.Label)
		}
	})
}

func FuzzMarkup(f *testing.F) {
	for _, c := range textCases {
		f.Add(c.markup)
	}
	for _, c := range append(proseCases, tableCases...) {
		f.Add(c.markup)
	}
	f.Fuzz(func(t *testing.T, markup string) {
		if label, err := spl.Parse(withMarkup(markup)); err == nil {
			checkLabel(t, label)
		}
	})
}
