package topics

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/segmentio/kafka-go"
	"golang.org/x/sync/semaphore"

	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/broker"
	"github.com/labelwire/labelwire/internal/platform/wait"
)

const (
	requestTimeout = 20 * time.Second
	// maxRecord lets a dead letter hold the largest record that its topic took, and the error headers.
	maxRecord = 4 << 20
)

// settings is embedded under this name so that it stays out of the public API.
type settings = broker.Config

// Bus joins Postgres to Kafka.
type Bus struct {
	settings
	client    *kafka.Client
	transport *kafka.Transport
	metrics   *metrics
	// relaying is set while this process is the relay.
	relaying atomic.Bool
	// floor is shared by the tasks that are running, and taken whole by one that must run alone.
	floor *semaphore.Weighted
}

// Open connects to Kafka and creates the topics that are missing.
func Open(ctx context.Context, config broker.Config) (*Bus, error) {
	transport := newTransport(config)
	b := &Bus{
		settings:  config,
		transport: transport,
		client:    &kafka.Client{Addr: kafka.TCP(config.Brokers...), Transport: transport, Timeout: requestTimeout},
		metrics:   newMetrics(config.Metrics),
		floor:     semaphore.NewWeighted(floorSize),
	}
	if err := b.createTopics(ctx); err != nil {
		b.Close()
		return nil, fmt.Errorf("reach Kafka at %s: %w", b.client.Addr, err)
	}
	return b, nil
}

func newTransport(config broker.Config) *kafka.Transport {
	return &kafka.Transport{ClientID: "labelwire", TLS: config.TLS, SASL: config.SASL, MetadataTTL: 5 * time.Second}
}

// Run runs the stages and, whenever no other process has that job, the relay, until ctx ends.
// Work under way at that moment is abandoned, and is delivered again later.
func (b *Bus) Run(ctx context.Context, stages ...Stage) {
	var running sync.WaitGroup
	running.Go(func() { b.persist(ctx, "relay", b.relay) })
	var names []string
	for _, stage := range stages {
		names = append(names, stage.name)
		running.Go(func() { b.persist(ctx, stage.name, newConsumer(b, stage).run) })
	}
	for len(names) > 0 && ctx.Err() == nil {
		// If Postgres is out, the stages report that.
		_ = backlog.Heartbeat(ctx, b.Pool, names)
		_ = wait.For(ctx, 10*time.Second)
	}
	running.Wait()
}

// Close releases the connections to Kafka.
func (b *Bus) Close() {
	b.transport.CloseIdleConnections()
}

// mostSegment is small, because a record stays on disk until its whole segment has expired.
const mostSegment = 1 << 20

func (b *Bus) settingsOf(topic *spec) []kafka.ConfigEntry {
	retention, size := b.InternalRetention, b.InternalBytes
	if topic.public {
		retention, size = b.Retention, b.PublicBytes
	}
	settings := []kafka.ConfigEntry{{ConfigName: "retention.ms", ConfigValue: strconv.FormatInt(retention.Milliseconds(), 10)}}
	if size > 0 {
		settings = append(settings,
			kafka.ConfigEntry{ConfigName: "retention.bytes", ConfigValue: strconv.Itoa(size)},
			kafka.ConfigEntry{ConfigName: "segment.bytes", ConfigValue: strconv.Itoa(mostSegment)})
	}
	if topic == DeadLetter.spec {
		settings = append(settings, kafka.ConfigEntry{ConfigName: "max.message.bytes", ConfigValue: strconv.Itoa(maxRecord)})
	}
	return settings
}

func (b *Bus) createTopics(ctx context.Context) error {
	request := &kafka.CreateTopicsRequest{}
	for _, topic := range catalogue {
		request.Topics = append(request.Topics, kafka.TopicConfig{
			Topic: b.Prefix + topic.name, NumPartitions: b.Partitions, ReplicationFactor: b.Replication, ConfigEntries: b.settingsOf(topic),
		})
	}
	if err := b.refill(ctx); err != nil {
		return err
	}
	response, err := b.client.CreateTopics(ctx, request)
	if err != nil {
		return err
	}
	for name, err := range response.Errors {
		if err != nil && !errors.Is(err, kafka.TopicAlreadyExists) && !b.exists(ctx, name) {
			return fmt.Errorf("create topic %s: %w", name, err)
		}
	}
	return nil
}

// exists lets labelwire run on a cluster where only administrators may create topics.
func (b *Bus) exists(ctx context.Context, name string) bool {
	found, err := b.client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{name}})
	return err == nil && len(found.Topics) == 1 && found.Topics[0].Error == nil
}

// persist runs job again after each failure, until ctx ends.
func (b *Bus) persist(ctx context.Context, name string, job func(context.Context) error) {
	delays := newBackoff()
	for ctx.Err() == nil {
		started := time.Now()
		if err := job(ctx); err != nil && ctx.Err() == nil {
			b.Log.LogAttrs(ctx, slog.LevelWarn, "outage; trying again", slog.String("stage", name), slog.Any("error", err))
			b.metrics.errors.WithLabelValues(name).Inc()
		}
		if time.Since(started) > time.Minute {
			delays.Reset()
		}
		_ = wait.For(ctx, delays.NextBackOff())
	}
}

func newBackoff() *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, Multiplier: 2, RandomizationFactor: 0.3, MaxInterval: 5 * time.Second}
}
