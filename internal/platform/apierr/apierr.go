// Package apierr marks errors that no retry would fix, so that the API can give each its status, and a stage can tell it from an outage.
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
	ErrDamaged  = errors.New("damaged")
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

// Damaged says that what is stored cannot be decoded, unless err is nil.
func Damaged(what string, err error) error {
	if err == nil {
		return nil
	}
	return marked{fmt.Errorf("%s cannot be decoded: %w", what, err), ErrDamaged}
}
