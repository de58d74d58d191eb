package archive

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/labelwire/labelwire/internal/label/spl"
)

const (
	// MaxDepth is how deep ZIPs may be nested. A DailyMed release has two levels.
	MaxDepth = 3
	// maxRatio is how far content may expand, beyond the size of one large label. Real labels expand up to about 30 times.
	maxRatio = 200
	// maxInMemory is the largest compressed inner ZIP that is held in memory. A larger one goes to a temporary file.
	maxInMemory = 16 << 20
)

// LabelXML returns the XML of one label from the ZIP that DailyMed serves for it.
func LabelXML(data []byte) ([]byte, error) {
	var found File
	newUnpacker(uint64(len(data)), func(f File) bool {
		if f.Err == nil && found.Data != nil {
			f.Err = errors.New("the ZIP holds more than one XML file")
		}
		found = f
		return f.Err == nil
	}).archive("", bytes.NewReader(data), int64(len(data)), MaxDepth)
	if found.Err != nil {
		return nil, found.Err
	}
	return found.Data, nil
}

// list returns the members of a ZIP that may be XML or ZIPs. Their names are never used as paths.
func list(r io.ReaderAt, size int64) ([]*zip.File, error) {
	z, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, damaged(err)
	}
	members := slices.DeleteFunc(z.File, func(m *zip.File) bool {
		name := strings.ReplaceAll(m.Name, `\`, "/")
		return !m.Mode().IsRegular() || irrelevant(name) || slices.ContainsFunc(strings.Split(name, "/"), hidden)
	})
	var packed, unpacked uint64
	for _, m := range members {
		// Members that share their bytes are how a small file is made to hold terabytes.
		if packed += min(m.CompressedSize64, uint64(size)+1); packed > uint64(size) {
			return nil, fmt.Errorf("%w: its members overlap", ErrBomb)
		}
		// One oversized member is refused on its own, and must not take the rest with it.
		if m.UncompressedSize64 <= spl.MaxBytes {
			unpacked += m.UncompressedSize64
		}
	}
	if unpacked > 4*spl.MaxBytes+maxRatio*uint64(size) {
		return nil, fmt.Errorf("%w: %d bytes to %d MB", ErrBomb, size, unpacked>>20)
	}
	if len(members) == 0 {
		return nil, ErrNoXML
	}
	return members, nil
}

// mayHoldXML also holds for a member that cannot be read, so that its fault is reported in its turn.
func mayHoldXML(m *zip.File) bool {
	if sniff(m.Name, nil) != otherFormat {
		return true
	}
	content, err := m.Open()
	if err != nil {
		return true
	}
	defer content.Close()
	head, err := io.ReadAll(io.LimitReader(content, headSize))
	return err != nil || sniff(m.Name, head) != otherFormat
}

func damaged(err error) error { return fmt.Errorf("%w (%w); get it again", ErrBadZIP, err) }

// memberName is safe to print, whatever the ZIP calls the member.
func memberName(archive string, m *zip.File) string {
	return archive + "!" + strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, m.Name)
}

// unpacker reads the XML under one entry. Its methods return false when nothing more should be read.
type unpacker struct {
	yield func(File) bool
	// budget is how many more bytes the entry may expand to, over all its levels.
	budget  uint64
	yielded int
}

func newUnpacker(packed uint64, yield func(File) bool) *unpacker {
	return &unpacker{yield: yield, budget: spl.MaxBytes + maxRatio*packed}
}

func (u *unpacker) emit(f File) bool {
	u.yielded++
	return u.yield(f)
}

// archive reads a ZIP at the given depth, counted from 1.
func (u *unpacker) archive(name string, r io.ReaderAt, size int64, depth int) bool {
	members, err := list(r, size)
	if err != nil {
		return u.emit(failure(name, err))
	}
	before := u.yielded
	for _, m := range members {
		if !u.member(name, r, m, depth) {
			return false
		}
	}
	return u.yielded > before || u.emit(failure(name, ErrNoXML))
}

// member reads m, which is in the ZIP r.
func (u *unpacker) member(archive string, r io.ReaderAt, m *zip.File, depth int) bool {
	name, size := memberName(archive, m), m.UncompressedSize64
	if m.Flags&1 != 0 {
		return u.emit(failure(name, errors.New("it is encrypted; unpack it with its password first")))
	}
	opened, err := m.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return u.emit(failure(name, fmt.Errorf("its compression method (%d) is not Deflate; unpack it first", m.Method)))
	} else if err != nil {
		return u.emit(failure(name, damaged(err)))
	}
	defer opened.Close()
	content := bufio.NewReaderSize(checked{opened}, headSize)
	head, err := content.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return u.emit(failure(name, err))
	}
	format := sniff(m.Name, head)
	switch {
	case format == otherFormat:
		return true
	case format == xmlFormat && size > spl.MaxBytes:
		return u.emit(readXML(name, content, spl.MaxBytes+1))
	case format == zipFormat && depth >= MaxDepth:
		return u.emit(failure(name, fmt.Errorf("%w: the limit is %d levels", ErrTooDeep, MaxDepth)))
	case size > u.budget:
		u.emit(failure(name, fmt.Errorf("%w: the limit is %d times its size", ErrBomb, maxRatio)))
		return false
	}
	u.budget -= size
	if format == xmlFormat {
		return u.emit(readXML(name, content, int64(size)))
	}
	inner, release, err := randomAccess(r, m, content)
	if err != nil {
		return u.emit(failure(name, err))
	}
	defer release()
	return u.archive(name, inner, int64(size), depth+1)
}

// checked names the faults of a member's stream. archive/zip itself holds a member to its declared size and checksum.
type checked struct{ io.Reader }

func (c checked) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

// randomAccess makes an inner ZIP seekable: in place if it is stored, else in memory or in a temporary file.
func randomAccess(outer io.ReaderAt, m *zip.File, content io.Reader) (r io.ReaderAt, release func(), err error) {
	if offset, err := m.DataOffset(); err == nil && m.Method == zip.Store {
		return io.NewSectionReader(outer, offset, int64(m.CompressedSize64)), func() {}, nil
	}
	if m.UncompressedSize64 <= maxInMemory {
		buf := bytes.NewBuffer(make([]byte, 0, m.UncompressedSize64+bytes.MinRead))
		_, err := buf.ReadFrom(content)
		return bytes.NewReader(buf.Bytes()), func() {}, err
	}
	f, err := os.CreateTemp("", "labelwire-*.zip")
	if err != nil {
		return nil, nil, fmt.Errorf("unpack to a temporary file (set TMPDIR to choose where): %w", err)
	}
	// Unlinked at once, the file cannot outlive a crash.
	_ = os.Remove(f.Name())
	if _, err := io.Copy(f, content); err != nil {
		f.Close()
		return nil, nil, fmt.Errorf("unpack to a temporary file: %w", err)
	}
	return f, func() { f.Close() }, nil
}
