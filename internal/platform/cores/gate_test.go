package cores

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
		g := New(2)
		var mu sync.Mutex
		var order strings.Builder
		var callers sync.WaitGroup
		run := func(ctx context.Context, mark string, jobs int) {
			callers.Go(func() {
				_ = g.Each(ctx, jobs, func(int) error {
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
		g := New(3)
		broken := errors.New("broken")
		var callers sync.WaitGroup
		for i := range 40 {
			callers.Go(func() {
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*time.Second)
				defer cancel()
				if i%2 == 0 {
					ctx = Background(ctx)
				}
				err := g.Each(ctx, 1000, func(job int) error {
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
		if g.using != [classes]int{} {
			t.Errorf("cores are still in use: %v", g.using)
		}
	})
}

func TestABriefJobWaitsForNoModelAndHoldsBackABackfill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, began := New(1), time.Now()
		var callers sync.WaitGroup
		var started [3]time.Duration
		job := func(i int, length time.Duration) error {
			started[i] = time.Since(began)
			time.Sleep(length)
			return nil
		}
		for _, call := range []func() error{
			func() error { return g.Each(t.Context(), 1, func(int) error { return job(0, time.Millisecond) }) },
			func() error { return g.Do(Background(t.Context()), func() error { return job(1, time.Millisecond) }) },
			func() error { return g.Do(t.Context(), func() error { return job(2, 3*time.Millisecond) }) },
		} {
			callers.Go(func() { _ = call() })
			synctest.Wait()
		}
		callers.Wait()
		if want := [3]time.Duration{0, 3 * time.Millisecond, 0}; started != want {
			t.Errorf("started after %v, want %v", started, want)
		}
	})
}

func TestEndlessQuestionsSlowBackgroundWorkButDoNotStopIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, began := New(1), time.Now()
		asking, stop := context.WithTimeout(t.Context(), time.Minute)
		var askers sync.WaitGroup
		for range 2 {
			askers.Go(func() {
				for asking.Err() == nil {
					_ = g.Each(asking, 1, func(int) error {
						time.Sleep(patience / 4)
						return nil
					})
				}
			})
		}
		synctest.Wait()
		_ = g.Each(Background(t.Context()), 3, func(int) error { return nil })
		if took := time.Since(began); took < 3*patience || took > 4*patience {
			t.Errorf("three jobs took %v", took)
		}
		stop()
		askers.Wait()
	})
}

func TestOwedWorkKeepsACoreWhileQuestionsHoldThemAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, job := New(2), func(int) error { time.Sleep(time.Second); return nil }
		var callers sync.WaitGroup
		for range 12 {
			callers.Go(func() { _ = g.Each(t.Context(), 10, job) })
		}
		synctest.Wait()
		started := time.Now()
		if _ = g.Each(Owed(t.Context()), 4, job); time.Since(started) != 4*time.Second {
			t.Errorf("four jobs of a second took %v", time.Since(started))
		}
		callers.Wait()
	})
}
