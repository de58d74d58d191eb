package rxnav

import (
	"time"

	"golang.org/x/time/rate"
)

// Hurry takes away the waits between requests.
func (e *Enricher) Hurry() {
	e.client.firstRetry = time.Millisecond
	e.client.limiter.SetLimit(rate.Inf)
}
