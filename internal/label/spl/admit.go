package spl

import "fmt"

// Limits on what the pipeline takes in, within which it needs under 1 GiB. Read's are wider, since what an earlier
// release stored must still verify.
const (
	AdmittedBytes = 20 << 20
	admittedNodes = 750_000
	// AdmittedSize is eight times the Size of the longest real label that was tried.
	AdmittedSize = 8 << 20
)

// Size weighs a label for the memory that it takes, which follows its units as much as its text.
func (l *Label) Size() (size int) {
	const perUnit, perSection = 100, 500
	for i := range l.Sections {
		s := &l.Sections[i]
		size += perSection + len(s.Path) + len(s.Title) + len(s.Text)
		for _, u := range s.Units {
			size += perUnit + 8*len(u.Needs)
		}
	}
	return size
}

// CheckAdmitted returns an ErrTooLarge for a file that has too many bytes for Admit.
func CheckAdmitted(data []byte) error {
	if len(data) > AdmittedBytes {
		return fmt.Errorf("%w: the limit is %d MB", ErrTooLarge, AdmittedBytes>>20)
	}
	return nil
}

// Admit is Read within the pipeline's limits.
func Admit(data []byte) (Document, error) {
	if err := CheckAdmitted(data); err != nil {
		return Document{}, err
	}
	doc, err := read(data, current, admittedNodes)
	if err == nil && doc.Label != nil && doc.Label.Size() > AdmittedSize {
		return Document{}, fmt.Errorf("%w: its text comes to %.1f MB, with 100 bytes added for each sentence and row, and the limit is %d",
			ErrTooLarge, float64(doc.Label.Size())/(1<<20), AdmittedSize>>20)
	}
	return doc, err
}
