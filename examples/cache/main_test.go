package main

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/internal/platform/broker"
)

func TestFollowsABroker(t *testing.T) {
	embedded, err := broker.Start(t.TempDir(), "127.0.0.1:0", false, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer embedded.Stop()
	var config broker.Config
	embedded.Configure(&config)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()

	addr := kafka.TCP(config.Brokers...)
	_, err = (&kafka.Client{Addr: addr}).CreateTopics(ctx, &kafka.CreateTopicsRequest{Topics: []kafka.TopicConfig{
		{Topic: "query.replied", NumPartitions: 2, ReplicationFactor: 1}, {Topic: "answer.revised", NumPartitions: 2, ReplicationFactor: 1},
	}})
	if err != nil {
		t.Fatal(err)
	}
	events := slices.Concat(history, history)
	slices.Reverse(events)
	writer := &kafka.Writer{Addr: addr, Transport: &kafka.Transport{}, RequiredAcks: kafka.RequireAll, BatchTimeout: time.Millisecond}
	defer writer.Close()
	if err := writer.WriteMessages(ctx, events...); err != nil {
		t.Fatal(err)
	}

	cache, seen := Cache{}, 0
	err = follow(ctx, config.Brokers[0], "", cache, func(string) {
		if seen++; seen == len(events) {
			cancel()
		}
	})
	if got := served(cache); seen != len(events) || !maps.Equal(got, today) {
		t.Fatalf("after %d of %d events (%v), the cache serves %v, want %v", seen, len(events), err, got, today)
	}
}
