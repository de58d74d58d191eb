package bulk

import (
	"context"
	"fmt"
	"time"

	"github.com/labelwire/labelwire/schemas"
)

// Tally counts a job's rows as its results would show them now.
type Tally struct {
	Answered   int `json:"answered"`
	Refused    int `json:"refused" doc:"refusals and requests for clarification"`
	Outdated   int `json:"outdated" doc:"rows whose answer is superseded or withdrawn"`
	Unanswered int `json:"unanswered" doc:"bad, pending, cancelled and failed rows"`
	Changed    int `json:"changed" doc:"of all those, in a standing job, the rows that changed since the day asked about"`
	Rechecking int `json:"rechecking" doc:"of all those, the rows whose label has changed and whose recheck has not ended"`
}

// Tally reads all of a job's results, so it costs as much as fetching them.
func (s *Store) Tally(ctx context.Context, j Job, since time.Time) (t Tally, err error) {
	for from := 0; from < j.Rows; from += resultPage {
		results, err := s.results(ctx, j, from, since)
		if err != nil {
			return t, fmt.Errorf("count job %s from row %d: %w", j.ID, from+1, err)
		}
		for _, r := range results {
			t.add(r)
		}
	}
	return t, nil
}

func (t *Tally) add(r Result) {
	switch {
	case outdated(r.Answer):
		t.Outdated++
	case r.Answer.Status == schemas.StatusValidated:
		t.Answered++
	case r.Answer.Status == schemas.StatusError:
		t.Unanswered++
	default:
		t.Refused++
	}
	if r.Previous != nil {
		t.Changed++
	}
	if rechecking(r.Answer) {
		t.Rechecking++
	}
}
