// Package broker says how to reach Kafka, and runs the embedded broker.
package broker

import (
	"crypto/tls"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/segmentio/kafka-go/sasl"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Config is what the topics runtime needs.
type Config struct {
	Pool    *pgxpool.Pool
	Signals *postgres.Signals
	Log     *slog.Logger
	Metrics prometheus.Registerer

	Brokers []string
	TLS     *tls.Config
	SASL    sasl.Mechanism
	// Prefix starts the names of topics and consumer groups.
	Prefix string
	// SessionTimeout is how long a killed worker keeps its partitions.
	SessionTimeout time.Duration

	// These apply to topics that have to be created. A size of zero sets no limit.
	Partitions, Replication      int
	Retention, InternalRetention time.Duration
	PublicBytes, InternalBytes   int

	// Feed names the stages whose held work this process releases, each with the slowest topics.Pace that it takes.
	Feed map[string]int
	// Workers is how many workers each of those stages has, in all processes together.
	Workers int
}
