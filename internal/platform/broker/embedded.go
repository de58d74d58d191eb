package broker

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/twmb/franz-go/pkg/kfake"
)

// format names the folder. The library promises its disk format for one version only, so this changes with it,
// and unfinished work is then sent again from Postgres.
const format = "kfake-20260918"

// Embedded is a persistent Kafka-compatible broker inside this process.
type Embedded struct {
	cluster *kfake.Cluster
	signIn  sasl.Mechanism
}

// Start runs the broker on addr, with its log under dataDir. The caller must own dataDir.
// A closed broker admits only those whom Configure points at it.
func Start(dataDir, addr string, closed bool, log *slog.Logger) (*Embedded, error) {
	dir := filepath.Join(dataDir, "broker", format)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	options := []kfake.Opt{
		kfake.NumBrokers(1), kfake.ClusterID("labelwire"), kfake.DataDir(dir), kfake.SyncWrites(), kfake.GroupMinSessionTimeout(time.Second),
		kfake.BrokerConfigs(map[string]string{"log.cleaner.backoff.ms": "300000"}),
	}
	var signIn sasl.Mechanism
	if closed {
		user := plain.Mechanism{Username: "labelwire", Password: rand.Text()}
		signIn, options = user, append(options, kfake.EnableSASL(), kfake.Superuser(user.Name(), user.Username, user.Password))
	}
	// The library would take the last run's users from this file, in place of this run's.
	if err := os.RemoveAll(filepath.Join(dir, "sasl.json")); err != nil {
		return nil, err
	}
	// Listening first tells a port that is taken from a log that cannot be read.
	for first := true; ; first = false {
		listener, err := net.Listen("tcp", addr)
		if err != nil {
			return nil, fmt.Errorf("start the embedded broker: %w (choose another address with --kafka-listen)", err)
		}
		cluster, err := kfake.NewCluster(append(options, kfake.ListenFn(func(string, string) (net.Listener, error) { return listener, nil }))...)
		if err == nil {
			// A command ends long before the cleaner first runs.
			cluster.ApplyRetention()
			return &Embedded{cluster, signIn}, nil
		}
		listener.Close()
		aside := dir + time.Now().Format(".unreadable-20060102-150405")
		if !first || os.Rename(dir, aside) != nil {
			return nil, fmt.Errorf("start the embedded broker: %w", err)
		}
		log.Warn("the broker's log cannot be read; unfinished work will be sent again from Postgres", "error", err, "moved_to", aside)
	}
}

// Configure points config at this broker.
func (e *Embedded) Configure(config *Config) {
	config.Brokers, config.SASL = e.cluster.ListenAddrs(), e.signIn
	config.Partitions, config.Replication = 1, 1
	// Its only workers are in this process, so after a crash there is nobody to wait for.
	config.SessionTimeout = 6 * time.Second
	// After a crash it reads its whole log into memory.
	config.InternalBytes, config.PublicBytes = 16<<20, 64<<20
}

// Stop ends the broker. Stop its consumers first, or the next start waits for their sessions to expire.
func (e *Embedded) Stop() {
	e.cluster.Close()
}
