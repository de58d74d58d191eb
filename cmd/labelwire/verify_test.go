package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/schemas"
)

func TestASourceWhoseEncodingWasGuessedVerifiesOnceItIsNamed(t *testing.T) {
	// It declares UTF-8 and is saved as Windows-1252.
	source := samples.Build("", 1, "Quorvanib", samples.Section{Code: samples.Dosage, Title: "DOSAGE", XML: "<paragraph>Give 5 µg daily.</paragraph>"})
	saved := bytes.ReplaceAll(source, []byte("µ"), []byte("\xb5"))
	label, err := spl.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	label.SourceSHA256 = fmt.Sprintf("%x", sha256.Sum256(saved))
	quotes, err := quote.Cut(label, []quote.Selection{{Section: len(label.Sections) - 1, Evidence: []int{0}}}, nil, "")
	if err != nil {
		t.Fatal(err)
	}
	answer, _ := json.Marshal(schemas.Answer{Status: schemas.StatusValidated, Quotes: quotes, Answer: quote.Render(quotes), Metadata: quotes[0].Metadata})
	file := filepath.Join(t.TempDir(), "label.xml")
	if err := os.WriteFile(file, saved, 0o600); err != nil {
		t.Fatal(err)
	}
	for encoding, want := range map[string]string{"": "is not UTF-8", "windows-1252": "verified, 1 of 1", "koi8-r": "MISMATCH"} {
		verify := exec.CommandContext(t.Context(), "labelwire", "verify", "--encoding", encoding, "-", file)
		verify.Stdin = bytes.NewReader(answer)
		if out, _ := verify.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("with %q, want %q in: %s", encoding, want, out)
		}
	}
}

func TestAnAnswerOfAnEarlierRendererVerifies(t *testing.T) {
	file := testenv.Shared(t, "cases/fraction-with-split-underline/label.xml")
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	label, err := spl.ParseBy(source, "spl-1")
	if err != nil {
		t.Fatal(err)
	}
	quotes, err := quote.Cut(label, []quote.Selection{{Section: 1, Evidence: []int{0}}}, nil, "")
	if err != nil {
		t.Fatal(err)
	}
	for renderer, want := range map[string]string{
		"spl-1": ": verified", "spl-1,spl-2": ": verified", spl.Renderer: "MISMATCH", "spl-99": "verify it with the release that made it",
	} {
		answer, _ := json.Marshal(schemas.Answer{
			Status: schemas.StatusValidated, Quotes: quotes, Answer: quote.Render(quotes), Metadata: quotes[0].Metadata, Method: schemas.Method{Renderer: renderer},
		})
		verify := exec.CommandContext(t.Context(), "labelwire", "verify", "-", file)
		verify.Stdin = bytes.NewReader(answer)
		if out, _ := verify.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("by %s, want %q in: %s", renderer, want, out)
		}
	}
}
