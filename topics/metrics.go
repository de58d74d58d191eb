package topics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	events    *prometheus.CounterVec
	duration  *prometheus.HistogramVec
	errors    *prometheus.CounterVec
	published *prometheus.CounterVec
	resent    *prometheus.CounterVec
}

func newMetrics(registry prometheus.Registerer) *metrics {
	auto := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return auto.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &metrics{
		events:    counter("labelwire_stage_events_total", "Events handled, by outcome: applied, repeat or dead.", "stage", "outcome"),
		errors:    counter("labelwire_stage_errors_total", "Attempts that met an outage and will be repeated.", "stage"),
		published: counter("labelwire_published_total", "Records that the relay sent to Kafka.", "topic"),
		resent:    counter("labelwire_resent_total", "Events that the broker lost and the relay sent again.", "stage"),
		duration: auto.NewHistogramVec(prometheus.HistogramOpts{
			Name: "labelwire_stage_duration_seconds", Help: "Time to handle an event.",
			Buckets: prometheus.ExponentialBuckets(0.002, 2.5, 12),
		}, []string{"stage"}),
	}
}

// expose makes a stage's series exist from the start, so that their first rise shows as one.
func (m *metrics) expose(stage string) {
	for _, outcome := range []string{applied, repeat, dead} {
		m.events.WithLabelValues(stage, outcome)
	}
	m.errors.WithLabelValues(stage)
	m.duration.WithLabelValues(stage)
}
