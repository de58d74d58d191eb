// Package archive streams the XML files out of files, folders, ZIPs and ZIPs of ZIPs, in bounded memory.
package archive

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
)

// The causes for which an archive or one of its members is refused. XML past the size limit is an spl.ErrTooLarge.
var (
	ErrBadZIP  = errors.New("the ZIP is damaged or cut short")
	ErrTooDeep = errors.New("ZIPs are nested too deeply")
	ErrBomb    = errors.New("the ZIP expands out of all proportion")
	ErrNoXML   = errors.New("it holds no XML file")
)

// Entry is the unit of progress and of resuming: a file on disk, or a member of a ZIP on disk.
type Entry struct {
	// Name is the path, followed by "!" and the member's name if it is in a ZIP.
	Name string
	// Fingerprint changes when the content does, and costs no reading. It is empty for an entry that
	// cannot be read or recognized again, such as a missing file or a pipe.
	Fingerprint string

	files func(yield func(File) bool) bool
}

// File is the content of one XML file, or the reason why it cannot be had. Err does not repeat Name.
type File struct {
	Name string
	Data []byte
	Err  error
}

// Files reads the entry's XML files one at a time. There is usually one. It must be used before the walk goes on.
func (e Entry) Files() iter.Seq[File] {
	return func(yield func(File) bool) { e.files(yield) }
}

// Walk yields the entries under paths: folders by name, ZIPs in their stored order. It unpacks no file.
// A path that cannot be read is an entry whose one file has an error, and the walk goes on.
func Walk(paths ...string) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, path := range paths {
			found := false
			w := walker{seen: map[string]bool{}, yield: func(e Entry) bool {
				found = true
				return yield(e)
			}}
			if !w.path(path, true) || !found && !yield(failed(path, ErrNoXML)) {
				return
			}
		}
	}
}

// Count returns how many entries Walk will yield. It reads only folders, the first bytes of files and ZIP directories.
func Count(paths ...string) (count int) {
	for range Walk(paths...) {
		count++
	}
	return count
}

func failed(name string, err error) Entry {
	return Entry{Name: name, files: func(yield func(File) bool) bool { return yield(failure(name, err)) }}
}

func failure(name string, err error) File {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == name {
		err = pathErr.Err
	}
	return File{Name: name, Err: err}
}

// walker's methods return false when the caller has had enough.
type walker struct {
	yield func(Entry) bool
	// seen holds the folders visited, so that a link cannot lead in a circle.
	seen map[string]bool
}

// path visits a file or folder. What the user named is always read; what was only found may be passed over.
func (w *walker) path(path string, named bool) bool {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return w.folder(path)
	case !named && irrelevant(filepath.Base(path)):
		return true
	case err != nil:
		return w.yield(failed(path, err))
	case info.Mode().IsRegular():
		return w.file(path, info, named)
	case named:
		return w.yield(Entry{Name: path, files: func(yield func(File) bool) bool { return readPipe(path, yield) }})
	}
	return true
}

func (w *walker) folder(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return w.yield(failed(path, err))
	}
	if w.seen[resolved] {
		return true
	}
	w.seen[resolved] = true
	entries, err := os.ReadDir(path)
	if err != nil && !w.yield(failed(path, err)) {
		return false
	}
	for _, e := range entries {
		if !hidden(e.Name()) && !w.path(filepath.Join(path, e.Name()), false) {
			return false
		}
	}
	return true
}

func (w *walker) file(path string, info fs.FileInfo, named bool) bool {
	f, err := os.Open(path)
	if err != nil {
		return w.yield(failed(path, err))
	}
	defer f.Close()
	head := make([]byte, headSize)
	n, err := f.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return w.yield(failed(path, err))
	}
	switch format := sniff(path, head[:n]); {
	case format == zipFormat:
		return w.zip(path, f, info.Size())
	case format == otherFormat && !named:
		return true
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return w.yield(failed(path, err))
	}
	return w.yield(Entry{
		Name:        path,
		Fingerprint: fingerprint("file", absolute, info.Size(), info.ModTime().UnixNano()),
		files: func(yield func(File) bool) bool {
			return yield(readXML(path, io.NewSectionReader(f, 0, info.Size()), info.Size()))
		},
	})
}

func (w *walker) zip(path string, r io.ReaderAt, size int64) bool {
	members, err := list(r, size)
	if err != nil {
		return w.yield(failed(path, err))
	}
	if !slices.ContainsFunc(members, mayHoldXML) {
		return w.yield(failed(path, ErrNoXML))
	}
	for _, m := range members {
		if !w.yield(memberEntry(path, r, m)) {
			return false
		}
	}
	return true
}

func memberEntry(path string, r io.ReaderAt, m *zip.File) Entry {
	return Entry{
		Name:        memberName(path, m),
		Fingerprint: fingerprint("member", m.Name, m.UncompressedSize64, m.CRC32),
		files: func(yield func(File) bool) bool {
			return newUnpacker(m.CompressedSize64, yield).member(path, r, m, 1)
		},
	}
}

// readPipe reads a named file that can be read only once, such as /dev/stdin.
func readPipe(path string, yield func(File) bool) bool {
	f, err := os.Open(path)
	if err != nil {
		return yield(failure(path, err))
	}
	defer f.Close()
	file := readXML(path, f, 0)
	if sniff("", file.Data) == zipFormat {
		file = failure(path, errors.New("a ZIP cannot be read from a pipe; save it as a file"))
	}
	return yield(file)
}
