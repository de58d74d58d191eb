package wait_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labelwire/labelwire/internal/platform/wait"
)

func TestAPauseEndsWithItsTimeItsSignalOrItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		start, wake := time.Now(), make(chan struct{}, 1)
		check := func(err, want error, elapsed time.Duration) {
			t.Helper()
			if !errors.Is(err, want) || time.Since(start) != elapsed {
				t.Errorf("got %v after %s, want %v after %s", err, time.Since(start), want, elapsed)
			}
		}
		check(wait.For(ctx, time.Second), nil, time.Second)
		wake <- struct{}{}
		check(wait.ForSignal(ctx, wake, time.Hour), nil, time.Second)
		check(wait.Until(ctx, time.Second, func() (bool, error) { return time.Since(start) > 2*time.Second, nil }), nil, 3*time.Second)
		check(wait.Until(ctx, time.Second, func() (bool, error) { return false, errors.ErrUnsupported }), errors.ErrUnsupported, 3*time.Second)
		check(wait.Until(ctx, time.Hour, func() (bool, error) { return false, nil }), context.DeadlineExceeded, time.Minute)
	})
}

func TestRepeatOutlastsFailuresAndDoesNotReportItsOwnEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		start, steps, reports := time.Now(), 0, 0
		wait.Repeat(ctx, time.Second, func() error {
			if steps++; steps == 3 {
				cancel()
			}
			return errors.ErrUnsupported
		}, func(error) { reports++ })
		if steps != 3 || reports != 2 || time.Since(start) != 2*time.Second {
			t.Errorf("%d steps and %d reports in %s, want 3 and 2 in 2s", steps, reports, time.Since(start))
		}
	})
}
