package app

import (
	"context"
	"time"

	"github.com/labelwire/labelwire/internal/platform/broker"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/topics"
)

// postgresURL starts the managed server, unless an outside one is named.
func (a *App) postgresURL(ctx context.Context) (string, error) {
	if a.Config.Postgres != "" {
		return a.Config.Postgres, nil
	}
	if !postgres.Exists(a.Config.DataDir) && !a.restoring {
		// A mistyped folder would otherwise pass for one in which nothing has changed.
		a.log.WarnContext(ctx, "THIS DATABASE IS NEW AND EMPTY, since the folder held none; if you meant another, check --data", "data", a.Config.DataDir)
	}
	server, err := postgres.Start(ctx, a.Config.DataDir, a.Config.Cache)
	if err != nil {
		return "", err
	}
	a.onClose(server.Stop)
	return server.URL("postgres"), nil
}

func (a *App) openPostgres(ctx context.Context) error {
	url, err := a.postgresURL(ctx)
	if err != nil {
		return err
	}
	if a.Pool, err = postgres.Connect(ctx, url); err != nil {
		return err
	}
	a.onClose(a.Pool.Close)
	a.goUntilClosed(func(ctx context.Context) { a.Signals.Listen(ctx, a.Pool) })
	return nil
}

func (a *App) openBus(ctx context.Context) (*topics.Bus, error) {
	c := a.Config
	config := broker.Config{
		Pool: a.Pool, Signals: a.Signals, Log: a.log, Metrics: a.metrics,
		Brokers: c.Kafka, Prefix: c.TopicPrefix, SessionTimeout: c.SessionTimeout,
		Partitions: c.Partitions, Replication: c.Replication,
		Retention: c.Retention, InternalRetention: min(c.Retention, 24*time.Hour),
		Feed: a.needs.Feed, Workers: c.Workers,
	}
	if err := c.KafkaSecurity.Configure(&config); err != nil {
		return nil, err
	}
	if len(c.Kafka) > 0 {
		// Whichever process is the relay feeds the workers of all, and there can be one process for each partition.
		config.Feed, config.Workers = Serving(nil).Feed, max(c.Workers, c.Partitions)
	} else {
		addr := "127.0.0.1:0"
		if a.needs.Serve {
			addr = c.KafkaListen
		}
		embedded, err := broker.Start(c.DataDir, addr, c.CloseBroker || !a.needs.Serve, a.log)
		if err != nil {
			return nil, err
		}
		a.onClose(embedded.Stop)
		embedded.Configure(&config)
	}
	bus, err := topics.Open(ctx, config)
	if err != nil {
		return nil, broker.Explain(err)
	}
	a.Brokers = config.Brokers
	a.onClose(bus.Close)
	return bus, nil
}
