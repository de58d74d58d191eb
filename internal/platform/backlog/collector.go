package backlog

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Collector reports the backlog to Prometheus. It is read from Postgres, so every process reports the same
// figures, and a stage that has no workers left still shows its lag.
type Collector struct {
	db                              postgres.DB
	stages                          func() []string
	lag, held, dead, oldest, outbox *prometheus.Desc
}

// NewCollector returns a collector for the named stages.
func NewCollector(db postgres.DB, stages func() []string) *Collector {
	byStage := []string{"stage"}
	return &Collector{
		db: db, stages: stages,
		lag:    prometheus.NewDesc("labelwire_stage_lag", "Events published and not yet handled.", byStage, nil),
		held:   prometheus.NewDesc("labelwire_stage_held", "Events waiting in Postgres until the stage has room.", byStage, nil),
		dead:   prometheus.NewDesc("labelwire_dead_letters", "Dead letters that were neither redriven nor discarded.", byStage, nil),
		oldest: prometheus.NewDesc("labelwire_stage_oldest_seconds", "Age of the oldest event that is held or not yet handled.", byStage, nil),
		outbox: prometheus.NewDesc("labelwire_outbox_age_seconds", "Age of the oldest record that is not yet on Kafka.", nil, nil),
	}
}

// Describe implements prometheus.Collector.
func (c *Collector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{c.lag, c.held, c.dead, c.oldest, c.outbox} {
		out <- desc
	}
}

// Collect implements prometheus.Collector.
func (c *Collector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	var age float64
	busy, err := Stages(ctx, c.db)
	if err == nil {
		err = c.db.QueryRow(ctx, `SELECT coalesce(extract(epoch FROM clock_timestamp() - min(created_at)), 0) FROM outbox`).Scan(&age)
	}
	var oldest map[string]float64
	if err == nil {
		oldest, err = postgres.Value[map[string]float64](ctx, c.db, `
			SELECT coalesce(json_object_agg(stage, age), '{}') FROM (
				SELECT stage, extract(epoch FROM clock_timestamp() - min(created_at)) AS age FROM tasks WHERE state <> 'dead' GROUP BY stage) ages`)
	}
	if err != nil {
		out <- prometheus.NewInvalidMetric(c.lag, err)
		return
	}
	out <- prometheus.MustNewConstMetric(c.outbox, prometheus.GaugeValue, age)
	byName := map[string]Stage{}
	for _, stage := range busy {
		byName[stage.Stage] = stage
	}
	for _, name := range c.stages() {
		stage := byName[name]
		out <- prometheus.MustNewConstMetric(c.oldest, prometheus.GaugeValue, oldest[name], name)
		for desc, value := range map[*prometheus.Desc]int{c.lag: stage.Lag, c.held: stage.Held, c.dead: stage.Dead} {
			out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), name)
		}
	}
}
