package edition

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/labelwire/labelwire/internal/guideline/guidelinetest"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

func mustRead(t *testing.T, source []byte) *Edition {
	t.Helper()
	e, err := Read(source)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func readShared(t *testing.T, name string) *Edition {
	t.Helper()
	source, err := os.ReadFile(testenv.Shared(t, "guideline/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return mustRead(t, source)
}

func edited(pairs ...string) []byte {
	return []byte(strings.NewReplacer(pairs...).Replace(string(guidelinetest.Edition(1))))
}

func plainText() string {
	return regexp.MustCompile(`(?m)^#+ |\*\*`).ReplaceAllString(string(guidelinetest.Edition(1)), "")
}

// pdfOf sets each line of text on one long page. kids is the page tree's list of children.
func pdfOf(text, kids string) []byte {
	var page strings.Builder
	for i, line := range strings.Split(text, "\n") {
		fmt.Fprintf(&page, "BT /F1 10 Tf 50 %d Td (%s) Tj ET\n", 2000-14*i, strings.NewReplacer("(", `\(`, ")", `\)`).Replace(line))
	}
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		"<< /Type /Pages /Count 1 /Kids " + kids + " >>",
		"<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
		fmt.Sprintf("<< /Length %d >>\nstream\n%sendstream", page.Len(), page.String()),
		"<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
	}
	out, table := bytes.NewBufferString("%PDF-1.4\n"), "xref\n0 6\n0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", out.Len())
		fmt.Fprintf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(out, "%strailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n", table, out.Len())
	return out.Bytes()
}

func TestReadGivesTheHierarchy(t *testing.T) {
	e := mustRead(t, guidelinetest.Edition(1))
	if e.Code != "XG1" || e.Date != "2021-03-03" || len(e.Recommendations) != 9 || len(e.Terms) != 3 || len(e.Missing)+len(e.Warnings) != 0 {
		t.Fatalf("got %+v", e)
	}
	r := e.Recommendations[5]
	if r.Citation() != "[1.2.3: 1.2 Belly and pelvis > Prostate cancer]" || len(r.Annexes) != 1 || !strings.Contains(r.Annexes[0].Text, "\n52 to 66 | More than 5.5\n") {
		t.Errorf("got %+v", r)
	}
	want := "Refer people on the suspected cancer pathway for lung cancer if they:\n- have finger clubbing or\n- are aged 33 and over with unexplained hoarseness. [2021]"
	if got := e.Recommendations[0].Text; got != want {
		t.Errorf("got %q", got)
	}
}

func TestEveryFormReadsAlike(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(guidelinetest.Edition(1))
	if err != nil {
		t.Fatal(err)
	}
	want := mustRead(t, guidelinetest.Edition(1))
	for name, source := range map[string][]byte{
		"plain text":       []byte(plainText()),
		"PDF":              pdfOf(plainText(), "[3 0 R]"),
		"terminal colours": edited("1.1.2 ", "\x1b[1;31m1.1.2\x1b[0m "),
		"CRLF":             edited("\n", "\r\n"),
		"UTF-16":           utf16,
		"number in a tag":  edited("1.1.2 ", "<h3>1.1.2</h3>\n"),
		"page break":       edited("aged 47 and over", "aged 47\n\nPage 2 of 3\n\fand over"),
	} {
		got := mustRead(t, source)
		same := slices.EqualFunc(got.Recommendations, want.Recommendations, func(a, b Recommendation) bool { return a.Citation() == b.Citation() && a.Text == b.Text })
		if changes := Diff(want, got); !same || len(changes) > 0 {
			t.Errorf("%s: %+v", name, changes)
		}
	}
}

func TestALessThanSignOpensNoTag(t *testing.T) {
	e := mustRead(t, []byte("1.1.1 If the count is <a set level, refer <b>today</b>. [2021]"))
	if got := e.Recommendations[0].Text; got != "If the count is <a set level, refer today. [2021]" {
		t.Errorf("got %q", got)
	}
}

func TestDamageIsReported(t *testing.T) {
	e := mustRead(t, edited("1.1.2 ", "", "is at least 25. **[2021]**", "is at", "1.4.2 ", "1.4.1 "))
	warnings := strings.Join(e.Warnings, "\n")
	if !slices.Equal(e.Missing, []string{"1.1.2"}) || !strings.Contains(warnings, "1.2.1 seems to be cut") || !strings.Contains(warnings, "1.4.1 occurs more than once") {
		t.Errorf("missing %v, warnings %s", e.Missing, warnings)
	}
	if whole := mustRead(t, guidelinetest.Edition(1)); e.Supersedes(whole) || !whole.Supersedes(e) {
		t.Error("a damaged copy must give way to a whole one of the same date")
	}
	half, _, _ := bytes.Cut(guidelinetest.Edition(1), []byte("## 1.3"))
	if e := mustRead(t, half); !strings.Contains(strings.Join(e.Warnings, ""), "may be cut short") {
		t.Errorf("half a copy gave the warnings %v", e.Warnings)
	}
}

func TestUnusableFilesNameTheirFault(t *testing.T) {
	pdf := pdfOf(plainText(), "[3 0 R]")
	for i, c := range []struct {
		want   string
		source []byte
	}{
		{"empty", []byte(" \n")},
		{"larger than", bytes.Repeat([]byte("a"), MaxBytes+1)},
		{"Word document", []byte("PK\x03\x04...")},
		{"neither text nor a PDF", []byte("GIF89a\x00\x00")},
		{"is not UTF-8: save the file as UTF-8", edited("\n- ", "\n\x95 ")},
		{"no numbered recommendations", []byte("Dear all,\nthe meeting is on Monday.")},
		{"cannot be opened", pdf[:len(pdf)/2]},
		{"holds no text", pdfOf("", "[3 0 R]")},
		{"PDF", pdfOf(plainText(), "[2 0 R]")},
		{"PDF", pdfOf(plainText(), strings.Repeat("[", 8<<20))},
	} {
		if _, err := Read(c.source); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: want %q, got %v", i, c.want, err)
		}
	}
}

func summary(from, to *Edition) (lines []string) {
	for _, c := range Diff(from, to) {
		lines = append(lines, c.Kind+" "+c.Category+" "+c.Path[strings.LastIndex(c.Path, "> ")+2:])
	}
	return lines
}

func TestDiffPairsByWording(t *testing.T) {
	first := mustRead(t, guidelinetest.Edition(1))
	for _, c := range []struct {
		source []byte
		want   []string
	}{
		{guidelinetest.Edition(2), []string{"removed safety 1.2.2", "modified safety 1.1.1", "moved editorial 1.2.2", "added safety 1.4.3"}},
		{edited("More than 5.5", "More than 55"), []string{"modified safety 1.2.3"}},
		{edited("clubbing or", "clubbing and"), []string{"modified safety 1.1.1"}},
		{edited("clubbing or", "clubbing, or"), []string{"modified editorial 1.1.1"}},
		{edited("to 12 years", "to 13 years"), []string{"modified use Children"}},
	} {
		if got := summary(first, mustRead(t, c.source)); !slices.Equal(got, c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}

func TestCopiesOfNG12(t *testing.T) {
	copies := map[string]*Edition{}
	for name, want := range map[string]string{
		"2025-05-01.md": "110 []", "2025-05-01.noisy.md": "109 [1.11.5]", "2026-01-12.txt": "109 []", "2026-01-12.pdf": "109 []",
	} {
		e := readShared(t, "ng12-"+name)
		if got := fmt.Sprint(len(e.Recommendations), e.Missing); got != want || e.Code != "NG12" || e.Date != name[:10] {
			t.Errorf("%s: %s of %s has %s, want %s", name, e.Code, e.Date, got, want)
		}
		copies[name] = e
	}
	if got := summary(copies["2026-01-12.txt"], copies["2026-01-12.pdf"]); got != nil {
		t.Errorf("the text and the PDF of one edition differ: %v", got)
	}
	substantial := slices.DeleteFunc(summary(copies["2025-05-01.md"], copies["2026-01-12.pdf"]), func(line string) bool { return strings.Contains(line, "editorial") })
	if !slices.Equal(substantial, []string{"removed safety 1.10.5"}) {
		t.Errorf("between the editions: %v", substantial)
	}
}

// FuzzRead holds Read to these limits: it never panics, it takes under 5 seconds for up to 64 kB, and what it accepts
// has uniquely numbered recommendations of valid text, each under a heading, which do not differ from themselves.
func FuzzRead(f *testing.F) {
	f.Add(guidelinetest.Edition(1))
	f.Add([]byte(plainText()))
	f.Add(pdfOf("1.1 Chest\n1.1.1 Refer people with a cough. [2021]", "[3 0 R]"))
	f.Add([]byte("<h2>1.1 A</h2><h3>1.1.1</h3><p>Offer:</p><ul><li>a:<ul><li>b or</ul></ul><table><tr><td>1<td>2</table>"))
	f.Add([]byte("\xff\xfe9\x009\x00.\x009\x00.\x009\x00 \x00A\x00"))
	f.Fuzz(func(t *testing.T, source []byte) {
		started := time.Now()
		e, err := Read(source[:min(len(source), 64<<10)])
		if took := time.Since(started); took > 5*time.Second {
			t.Errorf("took %s", took)
		}
		if err != nil {
			return
		}
		seen := map[string]bool{}
		for _, r := range e.Recommendations {
			if p, ok := e.Passage(r.ID); seen[r.ID] || !ok || p.Text != r.Text || r.Text == "" || !utf8.ValidString(r.Text) || len(r.Path) == 0 {
				t.Errorf("bad recommendation %+v", r)
			}
			seen[r.ID] = true
		}
		if changes := Diff(e, e); len(changes) > 0 {
			t.Errorf("it differs from itself: %+v", changes)
		}
	})
}
