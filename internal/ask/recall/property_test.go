package recall_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/schemas"
)

// testamol is a label whose dose is given. With a dose of 0, it has no dosage section.
func testamol(drug string, version, dose int) samples.Spec {
	spec := samples.Spec{Drug: drug, Version: version, Sections: []samples.Section{
		{Code: "34067-9", Title: "INDICATIONS AND USAGE", Text: drug + " is indicated for the treatment of zeta fever in adults."},
		{Code: "34070-3", Title: "CONTRAINDICATIONS", Text: drug + " is contraindicated in severe hepatic impairment."},
		{Code: "34084-4", Title: "ADVERSE REACTIONS", Text: fmt.Sprintf("Headache occurred in %d%% of patients.", version)},
	}}
	if dose > 0 {
		spec.Sections = append(spec.Sections, samples.Section{
			Code: "34068-7", Title: "DOSAGE AND ADMINISTRATION", Text: fmt.Sprintf("The recommended dosage of %s is %d mg once daily.", drug, dose),
		})
	}
	return spec
}

func texts(a schemas.Answer) (quoted []string) {
	for _, quote := range a.Quotes {
		quoted = append(quoted, quote.Text)
	}
	return quoted
}

// Questions and versions (new, late and repeated) come in bursts, whose members race each other.
func TestNoLiveAnswerIsStaleWhenAllIsQuiet(t *testing.T) {
	checks := flag.Lookup("rapid.checks")
	if checks.Value.String() == checks.DefValue {
		if err := checks.Value.Set(map[bool]string{true: "10", false: "40"}[testing.Short()]); err != nil {
			t.Fatal(err)
		}
	}
	s := apptest.Start(t)
	drugs := 0
	rapid.Check(t, func(rt *rapid.T) {
		drugs++
		letter := func(n int) string { return strings.Repeat(string(rune('b'+n%20)), 3) }
		drug := "Ta" + letter(drugs) + "o" + letter(drugs/20) + "amol"
		doses := rapid.SliceOfN(rapid.SampledFrom([]int{0, 10, 10, 20}), 7, 7).Draw(rt, "doses")
		questions := []string{"What is the recommended dosage of %s?", "What are the contraindications of %s?", "How often does %s cause headache?"}

		var mu sync.Mutex
		requests := map[string]schemas.Request{}
		first := rapid.IntRange(1, 3).Draw(rt, "first version")
		s.Ingest(testamol(drug, first, doses[first]).XML())
		highest := first
		for range rapid.IntRange(1, 4).Draw(rt, "bursts") {
			var burst []func()
			for _, version := range rapid.SliceOfN(rapid.IntRange(1, 6), 0, 3).Draw(rt, "versions") {
				highest = max(highest, version)
				burst = append(burst, func() { s.Ingest(testamol(drug, version, doses[version]).XML()) })
			}
			for _, question := range rapid.SliceOfN(rapid.SampledFrom(questions), 0, 3).Draw(rt, "questions") {
				request := schemas.Request{Question: fmt.Sprintf(question, drug), Standing: rapid.Bool().Draw(rt, "standing")}
				burst = append(burst, func() {
					id := s.Ask(request).ID
					mu.Lock()
					defer mu.Unlock()
					requests[id] = request
				})
			}
			var running sync.WaitGroup
			for _, act := range burst {
				running.Go(act)
			}
			running.Wait()
		}
		s.Settle()

		for id, request := range requests {
			held := s.Answer(id)
			for held.SupersededBy != "" {
				held = s.Answer(held.SupersededBy)
			}
			ended := held.State == schemas.StateWithdrawn || held.Status != schemas.StatusValidated
			if ended && !request.Standing {
				continue
			}
			var quoted []string
			if !ended {
				quoted = texts(held)
			}
			if now := texts(s.Ask(schemas.Request{Question: request.Question, Version: highest})); !slices.Equal(quoted, now) {
				rt.Fatalf("%q is %s and says %q, but version %d says %q", request.Question, held.State, quoted, highest, now)
			}
		}

		// The alerts must lead from the first version to the highest, with no step left out or repeated.
		next := map[int]int{}
		for _, change := range published[schemas.Change](t, s, "label.changed") {
			if change.SetID == samples.SetID(drug) && change.Event == schemas.EventChanged {
				if _, twice := next[change.FromVersion]; twice {
					rt.Fatalf("the move from version %d alerted twice", change.FromVersion)
				}
				next[change.FromVersion] = change.ToVersion
			}
		}
		at, steps := first, 0
		for ; next[at] > at; at = next[at] {
			steps++
		}
		if at != highest || steps != len(next) {
			rt.Fatalf("the alerts are %v, for moves from version %d to %d", next, first, highest)
		}
	})
}
