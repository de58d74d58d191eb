package faults

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
	"github.com/labelwire/labelwire/schemas"
)

var seeds = flag.String("seeds", "1", "the schedules to run on the cluster, such as 7 or 1-20; 1, 5, 9 and so on also run on the embedded default")

func TestFaults(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes")
	}
	var from, to int
	if n, _ := fmt.Sscanf(*seeds, "%d-%d", &from, &to); n == 0 || from < 1 {
		t.Fatalf("-seeds is %q; want a number or a range", *seeds)
	}
	modeltest.Open(t)
	s, binary := startServices(t), build(t, hunger)
	want := undisturbed(t, s, binary)

	counts := map[string]int{}
	for seed := from; seed <= max(from, to); seed++ {
		t.Run(fmt.Sprint("cluster/", seed), func(t *testing.T) { startCluster(t, s, binary).play(seed, true, want, counts) })
		if seed%4 == 1 {
			t.Run(fmt.Sprint("embedded/", seed), func(t *testing.T) { startEmbedded(t, s, binary).play(seed, false, want, counts) })
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%5d  %s", counts[name], name)
	}
	t.Run("largest labels", func(t *testing.T) { holdLargestLabels(t, binary) })
	t.Run("planted bug", func(t *testing.T) { catchEarlyCommit(t, s, want) })
}

func undisturbed(t *testing.T, s *services, binary string) (want reference) {
	passed := t.Run("undisturbed", func(t *testing.T) {
		r := startCluster(t, s, binary)
		r.prepare()
		r.flow()
		want.quotes = map[string]map[int][]string{}
		r.insist("come to rest", func(ctx context.Context) (err error) {
			if want.outcome, err = r.observe(ctx); err != nil {
				return err
			}
			return complete(want.outcome)
		})
		for _, request := range r.sent.requests {
			if want.quotes[request.Question] != nil {
				continue
			}
			want.quotes[request.Question] = map[int][]string{}
			for version := 1; version <= lastVersion; version++ {
				quotes, err := r.freshQuotes(t.Context(), request.Question, version)
				must(t, err)
				want.quotes[request.Question][version] = quotes
			}
		}
		for _, breach := range r.verdict(want, false, patience) {
			t.Error(breach)
		}
	})
	if !passed || want.quotes == nil {
		t.Fatal("there is no undisturbed run to compare with")
	}
	return want
}

// complete holds an undisturbed run to what was sent, so that the comparison is not with a wrong run.
func complete(o outcome) error {
	points := 0
	for _, drug := range drugs {
		if points += o.Points[drug]; o.Points[drug] == 0 {
			return fmt.Errorf("%s is not indexed", drug)
		}
	}
	for _, set := range o.Sets {
		if set.Current != lastVersion || len(set.Versions) != lastVersion {
			return fmt.Errorf("a set is %+v", set)
		}
	}
	if len(o.Changes) != len(drugs)*(lastVersion-1) || points != o.Points["all"] {
		return fmt.Errorf("there are %d changes, and the points are %v", len(o.Changes), o.Points)
	}
	return nil
}

func (r *run) play(seed int, cluster bool, want reference, counts map[string]int) {
	r.prepare()
	faults := schedule(seed, cluster)
	has := func(name string) bool {
		return slices.ContainsFunc(faults, func(f fault) bool { return f.name == name })
	}
	if has(largeCohort) {
		formCohort(r)
	}
	var flowing sync.WaitGroup
	flowing.Go(r.flow)
	r.disturb(seed, faults, counts)
	flowing.Wait()
	if r.calm = time.Now(); r.endFlood != nil {
		r.awaitRecall(r.calm)
		r.endFlood()
	}
	for _, breach := range r.verdict(want, has("lose the broker's data"), patience) {
		r.t.Error(breach)
	}
}

// verdict returns the breaches that remain after a while. Work that is still on DailyMed or on a topic shows in no
// backlog, so a breach is final only then. It takes two sound looks to pass, in case a repeat is still on its way.
func (r *run) verdict(want reference, repliesLost bool, wait time.Duration) (breaches []string) {
	sound := 0
	for deadline := time.Now().Add(wait); time.Now().Before(deadline); time.Sleep(2 * time.Second) {
		ctx, cancel := context.WithTimeout(r.t.Context(), 30*time.Second)
		o, err := r.observe(ctx)
		cancel()
		if err != nil {
			breaches = []string{err.Error()}
			continue
		}
		c := checker{
			outcome: o, want: want, requests: r.sent.requests, poison: r.sent.poison, repliesLost: repliesLost,
			calm: r.calm, cohort: r.cohort, poisonLabel: r.poisonLabel,
		}
		if breaches = c.check(); len(breaches) > 0 {
			sound = 0
		} else if sound++; sound == 2 {
			r.t.Logf("sound: %d answers, %d revisions, %d alerts, %d audit records, outdated for %.0f s at most",
				len(o.Answers), len(events[schemas.Revision](&c, "answer.revised")), len(events[schemas.Change](&c, "label.changed")), o.Trail.Records, o.LongestOutdated)
			return nil
		}
	}
	return breaches
}

// catchEarlyCommit builds a labelwire that commits an offset before its record is handled, and kills it in between.
func catchEarlyCommit(t *testing.T, s *services, want reference) {
	r := startCluster(t, s, build(t, mutation{"topics/consumer.go", "inOrder <- work", "_ = commit(r.offset + 1)\ninOrder <- work"}))
	r.prepare()
	r.flow()
	if breaches := r.verdict(want, false, patience); len(breaches) > 0 {
		t.Fatalf("with no fault, the bug should do no harm: %q", breaches)
	}
	// The proper commits lag by a second, and one that came later would undo the early one.
	time.Sleep(3 * time.Second)
	r.proxies["Postgres"].Stop()
	r.ask(schemas.Request{Question: r.sent.requests[0].Question, Ref: "doomed"}, true)
	time.Sleep(3 * time.Second)
	for _, w := range r.workers {
		w.signal(syscall.SIGKILL)
	}
	must(t, r.proxies["Postgres"].Start())
	r.insist("get an answer after the kill", func(ctx context.Context) error {
		_, err := r.freshQuotes(ctx, r.sent.requests[0].Question, lastVersion)
		return err
	})
	if breaches := strings.Join(r.verdict(want, false, 15*time.Second), "\n"); !strings.Contains(breaches, "question doomed has 0 answers") {
		t.Errorf("the checker missed the lost question, and says: %s", breaches)
	}
}
