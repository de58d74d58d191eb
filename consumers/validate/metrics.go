package validate

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/labelwire/labelwire/schemas"
)

// Metrics counts the answers that are given. Rechecks give none.
type Metrics struct {
	answers, refusals *prometheus.CounterVec
}

// NewMetrics registers the counters.
func NewMetrics(registry prometheus.Registerer) *Metrics {
	auto := promauto.With(registry)
	m := &Metrics{
		answers:  auto.NewCounterVec(prometheus.CounterOpts{Name: "labelwire_answers_total", Help: "Answers given, by status."}, []string{"status"}),
		refusals: auto.NewCounterVec(prometheus.CounterOpts{Name: "labelwire_refusals_total", Help: "Refusals given, by reason."}, []string{"reason"}),
	}
	// A counter must be seen at zero for its first rise to show in a rate.
	for _, status := range []string{schemas.StatusValidated, schemas.StatusRefused, schemas.StatusClarification, schemas.StatusError} {
		m.answers.WithLabelValues(status)
	}
	for _, reason := range []string{schemas.ReasonDrugNotFound, schemas.ReasonLowConfidence, schemas.ReasonValidationFailed} {
		m.refusals.WithLabelValues(reason)
	}
	return m
}

func (m *Metrics) count(answer schemas.Answer) {
	m.answers.WithLabelValues(answer.Status).Inc()
	if answer.Status == schemas.StatusRefused {
		m.refusals.WithLabelValues(answer.Reason).Inc()
	}
}
