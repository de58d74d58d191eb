package dailymed

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

type collector struct {
	db        postgres.DB
	age, gaps *prometheus.Desc
}

// Metrics reads from Postgres, so that any process can tell that the poller has stopped, wherever that ran.
// There are no samples before the first poll.
func Metrics(db postgres.DB) prometheus.Collector {
	return collector{
		db: db,
		age: prometheus.NewDesc("labelwire_poll_age_seconds",
			"Time since the last good poll of DailyMed, or since the first attempt if none was good.", nil, nil),
		gaps: prometheus.NewDesc("labelwire_poll_gaps", "Versions and histories that DailyMed would not give.", nil, nil),
	}
}

func (c collector) Describe(out chan<- *prometheus.Desc) {
	out <- c.age
	out <- c.gaps
}

// Collect gives nothing while Postgres is down, since an error would take the other metrics with it.
func (c collector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	age, polled, err := poll.SinceGoodPoll(ctx, c.db)
	if err != nil || !polled {
		return
	}
	out <- prometheus.MustNewConstMetric(c.age, prometheus.GaugeValue, age.Seconds())
	if coverage, err := poll.Coverage(ctx, c.db, time.Now(), time.Time{}); err == nil {
		out <- prometheus.MustNewConstMetric(c.gaps, prometheus.GaugeValue, float64(coverage.GapCount))
	}
}
