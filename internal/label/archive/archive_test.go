package archive_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/labelwire/labelwire/internal/label/archive"
	"github.com/labelwire/labelwire/internal/label/spl"
)

var document = []byte(`<document xmlns="urn:hl7-org:v3"/>`)

type member struct {
	name string
	data []byte
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func pack(tb testing.TB, method uint16, members ...member) []byte {
	tb.Helper()
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, m := range members {
		w, err := z.CreateHeader(&zip.FileHeader{Name: m.name, Method: method})
		check(tb, err)
		_, err = w.Write(m.data)
		check(tb, err)
	}
	check(tb, z.Close())
	return out.Bytes()
}

func deflate(tb testing.TB, members ...member) []byte { return pack(tb, zip.Deflate, members...) }

// enter makes a folder of these files the working directory.
func enter(t *testing.T, files ...member) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, f := range files {
		check(t, os.MkdirAll(filepath.Dir(f.name), 0o700))
		check(t, os.WriteFile(f.name, f.data, 0o600))
	}
}

func readAll(paths ...string) (files []archive.File) {
	for entry := range archive.Walk(paths...) {
		files = slices.AppendSeq(files, entry.Files())
	}
	return files
}

func TestFindsEveryXMLFile(t *testing.T) {
	label := deflate(t, member{"box.jpg", []byte("picture")}, member{"label.xml", document})
	enter(t,
		member{"a.XML", document}, member{"b/no extension", document}, member{"b/notes.txt", []byte("notes")},
		member{".git/x.xml", document}, member{"sheet.xlsx", label}, member{"download", label},
		member{"release.zip", deflate(t, member{"rx/1.zip", label}, member{"__MACOSX/._1.zip", nil}, member{"../up\x1b.xml", document})},
		member{"stored.zip", pack(t, zip.Store, member{"2.zip", deflate(t, member{"3.zip", label})})},
	)
	check(t, os.Symlink("..", "b/circle"))
	var names []string
	for _, f := range readAll(".") {
		if names = append(names, f.Name); f.Err != nil || !bytes.Equal(f.Data, document) {
			t.Errorf("%s: %q, %v", f.Name, f.Data, f.Err)
		}
	}
	want := []string{
		"a.XML", "b/no extension", "download!label.xml", "release.zip!rx/1.zip!label.xml", "release.zip!../up\ufffd.xml",
		"stored.zip!2.zip!3.zip!label.xml",
	}
	if diff := cmp.Diff(want, names); diff != "" || archive.Count(".") != len(want) {
		t.Errorf("counted %d\n%s", archive.Count("."), diff)
	}
}

func TestABadArchiveIsNamedAndTheWalkGoesOn(t *testing.T) {
	good := pack(t, zip.Store, member{"a.xml", document})
	deep := good
	for range archive.MaxDepth {
		deep = deflate(t, member{"inner.zip", deep})
	}
	enter(t,
		member{"good.xml", document}, member{"cut.zip", good[:len(good)-10]}, member{"page.zip", []byte("<html>")},
		member{"flipped.zip", bytes.Replace(good, []byte("hl7"), []byte("hl8"), 1)}, member{"deep.zip", deep},
		member{"pictures.zip", deflate(t, member{"a.jpg", nil})}, member{"folder/notes.txt", nil},
	)
	for path, want := range map[string]error{
		"cut.zip": archive.ErrBadZIP, "page.zip": archive.ErrBadZIP, "flipped.zip": archive.ErrBadZIP, "deep.zip": archive.ErrTooDeep,
		"pictures.zip": archive.ErrNoXML, "folder": archive.ErrNoXML, "missing.xml": fs.ErrNotExist,
	} {
		got := readAll(path, "good.xml")
		if len(got) != 2 || !errors.Is(got[0].Err, want) || !strings.HasPrefix(got[0].Name, path) || got[1].Err != nil {
			t.Errorf("%s: got %v, want %v and then the good file", path, got, want)
		}
	}
}

// A user may well zip the wrong folder, and must not be told that all went in.
func TestAZIPOfOtherFilesIsNamed(t *testing.T) {
	enter(t, member{"notes.zip", deflate(t, member{"a.txt", []byte("a")}, member{"b.csv", []byte("b")})})
	if got := readAll("notes.zip"); len(got) != 1 || !errors.Is(got[0].Err, archive.ErrNoXML) {
		t.Errorf("got %v", got)
	}
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// declaring returns a ZIP whose members claim to unpack to size bytes each.
func declaring(t *testing.T, size uint64, names ...string) []byte {
	t.Helper()
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, name := range names {
		data := bytes.Repeat([]byte(" "), 2000)
		w, err := z.CreateRaw(&zip.FileHeader{Name: name, CompressedSize64: uint64(len(data)), UncompressedSize64: size})
		check(t, err)
		_, err = w.Write(data)
		check(t, err)
	}
	check(t, z.Close())
	return out.Bytes()
}

func TestLimitsCostLittleMemory(t *testing.T) {
	enter(t,
		member{"large.xml", document}, member{"large.zip", declaring(t, spl.MaxBytes+1, "a.xml")},
		member{"many.zip", declaring(t, spl.MaxBytes, "1.xml", "2.xml", "3.xml", "4.xml", "5.xml")},
		member{"inner.zip", declaring(t, 1<<40, "a.zip")},
	)
	check(t, os.Truncate("large.xml", spl.MaxBytes+1))
	for path, want := range map[string]error{
		"large.xml": spl.ErrTooLarge, "large.zip": spl.ErrTooLarge, "many.zip": archive.ErrBomb, "inner.zip": archive.ErrBomb,
	} {
		var got []archive.File
		if used := allocated(func() { got = readAll(path) }); len(got) != 1 || !errors.Is(got[0].Err, want) || used > 1<<20 {
			t.Errorf("%s: %v after %d bytes, want %v", path, got, used, want)
		}
	}
}

func TestALargeInnerZIPIsNotHeldInMemory(t *testing.T) {
	picture := make([]byte, 20<<20)
	_, err := io.ReadFull(rand.NewChaCha8([32]byte{}), picture)
	check(t, err)
	enter(t, member{"release.zip", deflate(t, member{"1.zip", pack(t, zip.Store, member{"a.jpg", picture}, member{"a.xml", document})})})
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	var got []archive.File
	if used := allocated(func() { got = readAll("release.zip") }); len(got) != 1 || !bytes.Equal(got[0].Data, document) || used > 2<<20 {
		t.Errorf("%v after %d bytes", got, used)
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("%v was left behind", left)
	}
}

func TestFingerprintsFollowContent(t *testing.T) {
	other := bytes.Replace(document, []byte("document"), []byte("dokument"), 1)
	enter(t,
		member{"1.zip", deflate(t, member{"a.xml", document})}, member{"2.zip", pack(t, zip.Store, member{"a.xml", document})},
		member{"3.zip", deflate(t, member{"a.xml", other})},
	)
	got := slices.Collect(archive.Walk("1.zip", "2.zip", "3.zip"))
	if got[0].Fingerprint != got[1].Fingerprint || got[0].Fingerprint == got[2].Fingerprint {
		t.Errorf("got %v", got)
	}
}

func TestLabelXML(t *testing.T) {
	if got, err := archive.LabelXML(deflate(t, member{"a.jpg", nil}, member{"a.xml", document})); err != nil || !bytes.Equal(got, document) {
		t.Errorf("got %q, %v", got, err)
	}
	for name, data := range map[string][]byte{
		"two labels": deflate(t, member{"a.xml", document}, member{"b.xml", document}),
		"no label":   deflate(t, member{"a.txt", []byte("a")}),
		"a web page": []byte("<html>"),
	} {
		if got, err := archive.LabelXML(data); err == nil {
			t.Errorf("%s gave %q", name, got)
		}
	}
}

func FuzzWalk(f *testing.F) {
	label := deflate(f, member{"a.jpg", nil}, member{"a.xml", document})
	f.Add(label)
	f.Add(label[:len(label)/2])
	f.Add(deflate(f, member{"a.zip", label}, member{"b.txt", nil}))
	f.Add(pack(f, zip.Store, member{"a.zip", pack(f, zip.Store, member{"a.xml", document})}))
	path := filepath.Join(f.TempDir(), "input.zip")
	f.Fuzz(func(t *testing.T, data []byte) {
		check(t, os.WriteFile(path, data, 0o600))
		files := readAll(path)
		if len(files) == 0 {
			t.Error("neither a file nor an error")
		}
		for _, file := range files {
			if (file.Err == nil) == (file.Data == nil) || !strings.HasPrefix(file.Name, path) || strings.ContainsAny(file.Name, "\n\x1b") {
				t.Errorf("%q: %d bytes, %v", file.Name, len(file.Data), file.Err)
			}
		}
		if xml, err := archive.LabelXML(data); (err == nil) == (xml == nil) {
			t.Errorf("as one label: %d bytes, %v", len(xml), err)
		}
	})
}
