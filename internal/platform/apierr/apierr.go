// Package apierr marks errors that are the caller's to fix, so that the API can give each its status.
package apierr

import (
	"errors"
	"fmt"
)

// The kinds of error, for errors.Is.
var (
	ErrNotFound = errors.New("not found")
	ErrInvalid  = errors.New("invalid")
	ErrConflict = errors.New("conflict")
)

type marked struct {
	error
	kind error
}

func (m marked) Unwrap() []error { return []error{m.error, m.kind} }

// NotFound says that what the caller named does not exist.
func NotFound(format string, args ...any) error {
	return marked{fmt.Errorf(format, args...), ErrNotFound}
}

// Invalid says that the caller's input is wrong.
func Invalid(format string, args ...any) error {
	return marked{fmt.Errorf(format, args...), ErrInvalid}
}

// Conflict says that the request is at odds with what is stored.
func Conflict(format string, args ...any) error {
	return marked{fmt.Errorf(format, args...), ErrConflict}
}
