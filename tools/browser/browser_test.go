// Package browser_test takes Chromium through the web page, by the steps in journeys.mjs.
package browser_test

import (
	"bytes"
	"cmp"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/guideline/guidelinetest"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestJourneys(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	chromium, err := exec.LookPath(cmp.Or(os.Getenv("LABELWIRE_TEST_CHROMIUM"), "chromium"))
	if err != nil {
		testenv.Missing(t, "Chromium is not on PATH, nor named by LABELWIRE_TEST_CHROMIUM")
	}
	packages := filepath.Join(pgtest.Cache(), "test-browser")
	if _, err := os.Stat(filepath.Join(packages, "node_modules")); err != nil {
		testenv.Missing(t, "run `make browser`")
	}

	s := apptest.Start(t, "--require-keys")
	key, err := access.CreateKey(t.Context(), s.Pool, access.KeyOrder{Name: "dana", Scope: access.Admin, RateLimit: access.DefaultRateLimit})
	if err != nil {
		t.Fatal(err)
	}
	added, err := s.API.Do(t.Context(), http.MethodPost, "/guideline/editions", nil, "application/octet-stream", bytes.NewReader(guidelinetest.Edition(1)))
	if err != nil {
		t.Fatal(err)
	}
	added.Close()
	labels := t.TempDir()
	for name, xml := range map[string][]byte{
		"veltrazor-1.xml": samples.Veltrazor(1), "veltrazor-2.xml": samples.Veltrazor(2), "generic.xml": samples.Generic(), "dorvexa.xml": samples.Dorvexa(),
	} {
		if err := os.WriteFile(filepath.Join(labels, name), xml, 0o600); err != nil {
			t.Fatal(err)
		}
	}

	// Go's test cache knows only of the files that the test itself opens.
	for _, script := range []string{"journeys.mjs", "session.mjs", "package.json"} {
		if _, err := os.Stat(script); err != nil {
			t.Fatal(err)
		}
	}
	node := exec.CommandContext(t.Context(), "node", "journeys.mjs")
	node.Env = append(os.Environ(), "CHROMIUM="+chromium, "PACKAGES="+packages, "SERVER="+s.URL, "KEY="+key.Secret, "LABELS="+labels)
	node.Stdout, node.Stderr = t.Output(), t.Output()
	if err := node.Run(); err != nil {
		t.Fatal(err)
	}
}
