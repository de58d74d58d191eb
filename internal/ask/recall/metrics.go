package recall

import (
	"context"
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Metrics reports how long answers have been waiting for their recheck, dead letters included.
func Metrics(db postgres.DB) prometheus.Collector {
	options := prometheus.GaugeOpts{Name: "labelwire_recall_oldest_seconds", Help: "How long the oldest outdated answer has waited for its recheck."}
	return prometheus.NewGaugeFunc(options, func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		age, err := postgres.Value[float64](ctx, db, `
			SELECT coalesce(extract(epoch FROM clock_timestamp() - min(outdated_at)), 0)::float8 FROM cohorts WHERE recheck_id IS NOT NULL`)
		if err != nil {
			return math.NaN()
		}
		return age
	})
}
