package webhook

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

func newFailures() *prometheus.CounterVec {
	return prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "labelwire_webhook_failures_total", Help: "Attempts by this process at a delivery that failed.",
	}, []string{"webhook"})
}

func undelivered() *prometheus.Desc {
	return prometheus.NewDesc("labelwire_webhook_deliveries", "Changes that are not delivered: waiting, retrying or failed.", []string{"webhook", "state"}, nil)
}

// Describe implements prometheus.Collector.
func (s *Sender) Describe(out chan<- *prometheus.Desc) {
	s.failures.Describe(out)
	out <- undelivered()
}

// Collect implements prometheus.Collector. While Postgres is down it leaves out what is counted there.
func (s *Sender) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	hooks, _ := List(ctx, s.pool, "", 0)
	for _, hook := range hooks {
		// A counter must be seen at zero for its first rise to show in a rate.
		s.failures.WithLabelValues(hook.Name)
		for state, n := range map[string]int{"waiting": hook.Waiting, "retrying": hook.Retrying, Failed: hook.Failed} {
			out <- prometheus.MustNewConstMetric(undelivered(), prometheus.GaugeValue, float64(n), hook.Name, state)
		}
	}
	s.failures.Collect(out)
}
