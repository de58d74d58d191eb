package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/schemas"
)

// The faults here break no service. They are work that could starve or kill the rest.

// mostOutdated is how long recall may take once all versions are sent and all faults but a flood have ended.
const mostOutdated = time.Minute

const floodCallers = 12

// flood goes on until endFlood, so that recall must happen under it.
func flood(r *run, _ *rand.Rand) func() {
	if r.endFlood != nil {
		return nil
	}
	ctx, stop := context.WithCancel(r.t.Context())
	var callers sync.WaitGroup
	for range floodCallers {
		callers.Go(func() {
			for ctx.Err() == nil {
				if _, err := r.freshQuotes(ctx, fmt.Sprintf(phrasings[2], drugs[0]), 1); err != nil {
					time.Sleep(200 * time.Millisecond)
				}
			}
		})
	}
	r.endFlood = func() { stop(); callers.Wait() }
	return nil
}

// awaitRecall returns when every label is at its last version and no answer is outdated, or when that is overdue.
func (r *run) awaitRecall(calm time.Time) {
	for done := false; !done && time.Since(calm) < mostOutdated+5*time.Second; time.Sleep(500 * time.Millisecond) {
		_ = r.sql(r.t.Context(), func(conn *pgx.Conn) error {
			return conn.QueryRow(r.t.Context(), `
				SELECT NOT EXISTS (SELECT FROM label_sets WHERE current_version < $1) AND NOT EXISTS (SELECT FROM cohorts WHERE recheck_id IS NOT NULL)
					AND NOT EXISTS (SELECT FROM tasks WHERE stage = 'recheck' AND state <> 'dead')`, lastVersion).Scan(&done)
		})
	}
}

const cohortSize, cohortRef, copyPrefix = 1000, "cohort", "copy-"

var cohortQuestion = fmt.Sprintf(phrasings[0], drugs[len(drugs)-1])

// formCohort copies one live answer, since asking so often would take longer than the rest of the run.
func formCohort(r *run) {
	if r.cohort > 0 {
		return
	}
	var answer schemas.Answer
	must(r.t, r.api.Post(r.t.Context(), "/questions", schemas.Request{Question: cohortQuestion, Ref: cohortRef}, &answer))
	must(r.t, r.sql(r.t.Context(), func(conn *pgx.Conn) error {
		_, err := conn.Exec(r.t.Context(), `
			WITH copies AS (SELECT $3::text || n AS copy FROM generate_series(2, $2) n),
			q AS (INSERT INTO questions (id, request, origin, passed) SELECT copy, request, origin, passed FROM copies, questions WHERE id = $1),
			a AS (INSERT INTO answers (id, body) SELECT copy, convert_to(replace(convert_from(body, 'UTF8'), id, copy), 'UTF8') FROM copies, answers WHERE id = $1)
			INSERT INTO live_answers SELECT copy, cohort_id FROM copies, live_answers WHERE answer_id = $1`, answer.ID, cohortSize, copyPrefix)
		return err
	}))
	r.cohort = cohortSize
}

// hunger makes one label take memory without end. No label within the limits is known to, so the suite plants it.
var hunger = mutation{"internal/label/spl/admit.go", "doc, err := read(data, current, admittedNodes)", `
	doc, err := read(data, current, admittedNodes)
	for hoard := [][]byte{}; doc.Label != nil && doc.Label.DrugName == "Poisonol"; {
		hoard = append(hoard, make([]byte, 64<<20))
		for page := 0; page < 64<<20; page += 4096 {
			hoard[len(hoard)-1][page] = 1
		}
	}`}

func sendPoisonLabel(r *run, _ *rand.Rand) func() {
	r.upload(samples.Spec{Drug: "Poisonol"}.XML())
	r.poisonLabel = true
	return nil
}

func isPoisonLabel(deadLetter string) bool {
	return strings.HasPrefix(deadLetter, "parse: the process died")
}
