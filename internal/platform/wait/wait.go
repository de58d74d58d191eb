// Package wait pauses and repeats, for no longer than a context lasts.
package wait

import (
	"context"
	"time"
)

// For pauses. If ctx ends first, it returns its error.
func For(ctx context.Context, pause time.Duration) error { return ForSignal(ctx, nil, pause) }

// ForSignal is For, but ends early when wake receives.
func ForSignal(ctx context.Context, wake <-chan struct{}, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-wake:
	case <-time.After(pause):
	}
	return nil
}

// Until calls done now and after each pause, until it returns true or an error.
func Until(ctx context.Context, pause time.Duration, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if err := For(ctx, pause); err != nil {
			return err
		}
	}
}

// Repeat calls step now and after each pause, until ctx ends. It reports each failure that came before that end.
func Repeat(ctx context.Context, pause time.Duration, step func() error, report func(error)) {
	for ctx.Err() == nil {
		if err := step(); err != nil && ctx.Err() == nil {
			report(err)
		}
		_ = For(ctx, pause)
	}
}
