package model

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestAQuestionOvertakesBackgroundWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate(2)
		var mu sync.Mutex
		var order strings.Builder
		var callers sync.WaitGroup
		run := func(ctx context.Context, mark string, jobs int) {
			callers.Go(func() {
				_ = g.each(ctx, jobs, func(int) error {
					mu.Lock()
					order.WriteString(mark)
					mu.Unlock()
					time.Sleep(time.Second)
					return nil
				})
			})
			synctest.Wait()
		}
		run(Background(t.Context()), "b", 4)
		run(Background(t.Context()), "b", 4)
		run(t.Context(), "Q", 6)
		callers.Wait()
		if got, want := order.String(), "bbQQQQQQbbbbbb"; got != want {
			t.Errorf("ran %s, want %s", got, want)
		}
	})
}

func TestCoresComeBackAfterFailureAndCancellation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate(3)
		broken := errors.New("broken")
		var callers sync.WaitGroup
		for i := range 40 {
			callers.Go(func() {
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*time.Second)
				defer cancel()
				if i%2 == 0 {
					ctx = Background(ctx)
				}
				err := g.each(ctx, 1000, func(job int) error {
					time.Sleep(time.Second)
					if job == 4 {
						return broken
					}
					return nil
				})
				if !errors.Is(err, broken) && !errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("unfinished work returned %v", err)
				}
			})
		}
		callers.Wait()
		if g.free != 3 {
			t.Errorf("%d of 3 cores are free", g.free)
		}
	})
}
