package files_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/producers/files"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func label(drug, text string) []byte {
	return samples.Build("", 1, drug, samples.Section{Code: samples.Dosage, Title: "Dosage", Text: text})
}

func TestIngest(t *testing.T) {
	s := apptest.Start(t)

	t.Run("each file is named with its end, and the rest go in", func(t *testing.T) {
		stored, dir := label("Zentrafen", "Give 5 mg."), t.TempDir()
		s.Ingest(stored)
		cases := map[string]struct {
			data          []byte
			state, detail string
		}{
			"cut.xml":          {stored[:len(stored)/2], labelstore.Rejected, "cut short"},
			"empty.xml":        {nil, labelstore.Rejected, "empty"},
			"page.xml":         {[]byte("<html></html>"), labelstore.Rejected, "not an SPL document"},
			"other text.xml":   {label("Zentrafen", "Give 50 mg."), labelstore.Conflict, ""},
			"with a BOM.xml":   {append([]byte("\ufeff"), stored...), labelstore.Duplicate, ""},
			"registration.xml": {samples.Spec{Type: "51725-0"}.XML(), labelstore.Skipped, "ESTABLISHMENT REGISTRATION"},
			"class.xml":        {samples.ClassIndex("A", "B", "C"), labelstore.ClassIndex, ""},
		}
		for name, c := range cases {
			check(t, os.WriteFile(filepath.Join(dir, name), c.data, 0o600))
		}
		check(t, os.WriteFile(filepath.Join(dir, "z.xml"), samples.Spec{Drug: "Vaxomune", Type: "53404-0"}.XML(), 0o600))
		// The second run reads no file again, and must still name the bad ones.
		for range 2 {
			results := s.IngestPaths(dir)
			if len(results) != len(cases)+1 {
				t.Fatalf("got %+v", results)
			}
			for _, r := range results[:len(cases)] {
				if c := cases[filepath.Base(r.File)]; r.State != c.state || !strings.Contains(r.Detail, c.detail) {
					t.Errorf("%s is %s (%s), want %s (%s)", r.File, r.State, r.Detail, c.state, c.detail)
				}
			}
		}
		var got spl.Label
		check(t, s.API.Get(t.Context(), "/labels/"+samples.SetID("Vaxomune"), nil, &got))
		check(t, s.API.Get(t.Context(), "/labels/"+samples.SetID("Zentrafen"), nil, &got))
		if text := got.Sections[1].Text; text != "Give 5 mg." {
			t.Errorf("the stored version now says %q", text)
		}
	})

	t.Run("an interrupted run is finished by the next", func(t *testing.T) {
		const size = 40
		var release bytes.Buffer
		z := zip.NewWriter(&release)
		for i := range size {
			w, err := z.Create(fmt.Sprintf("%d.xml", i))
			check(t, err)
			_, err = w.Write(label(fmt.Sprint("Borvatin ", i), "Give 1 mg."))
			check(t, err)
		}
		check(t, z.Close())
		path := filepath.Join(t.TempDir(), "release.zip")
		check(t, os.WriteFile(path, release.Bytes(), 0o600))

		stop := errors.New("stop")
		first := files.Ingest{Client: s.API, Report: func(files.Result) error { return stop }}
		if err := first.Run(t.Context(), []string{path}); !errors.Is(err, stop) {
			t.Fatal(err)
		}
		results := s.IngestPaths(path)
		var versions int
		check(t, s.Pool.QueryRow(t.Context(), `SELECT count(*) FROM label_versions WHERE drug_name LIKE 'Borvatin%'`).Scan(&versions))
		if len(results) != size || versions != size || results[0].New {
			t.Errorf("%d versions are stored after %+v", versions, results)
		}
	})
}
