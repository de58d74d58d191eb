package topics

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"golang.org/x/sync/semaphore"

	"github.com/labelwire/labelwire/internal/platform/wait"
)

const (
	// fetchWait can be long, since a fetch returns with the first record and ends with its context.
	fetchWait = 5 * time.Second
	// commitEvery can be lazy, since a record that is read twice is applied once.
	commitEvery = time.Second
	// readAhead bounds the unfinished records of one partition, and passAhead all that may follow the oldest of those.
	readAhead, passAhead = 128, 1 << 14
)

// consumer is this process's member of a stage's group.
type consumer struct {
	*Bus
	stage Stage
	// Backfills and rechecks have workers of their own, so that they and urgent events never queue for each other's.
	workers, heldWorkers *semaphore.Weighted
}

func newConsumer(b *Bus, stage Stage) *consumer {
	b.metrics.expose(stage.name)
	held := stage.workers
	for _, lane := range lanes {
		if slices.Contains(lane.stages, stage.name) {
			held = max(held, lane.shared*b.Workers)
		}
	}
	return &consumer{Bus: b, stage: stage, workers: semaphore.NewWeighted(int64(stage.workers)), heldWorkers: semaphore.NewWeighted(int64(held))}
}

func (c *consumer) run(ctx context.Context) error {
	topic := c.Prefix + c.stage.topic.name
	balancer := &watchfulBalancer{}
	group, err := kafka.NewConsumerGroup(kafka.ConsumerGroupConfig{
		ID:                    c.Prefix + c.stage.name,
		Brokers:               c.Brokers,
		Topics:                []string{topic},
		Dialer:                &kafka.Dialer{ClientID: "labelwire", Timeout: 10 * time.Second, TLS: c.TLS, SASLMechanism: c.SASL},
		GroupBalancers:        []kafka.GroupBalancer{balancer},
		StartOffset:           kafka.FirstOffset,
		SessionTimeout:        c.SessionTimeout,
		RebalanceTimeout:      c.SessionTimeout,
		HeartbeatInterval:     min(c.SessionTimeout/4, 3*time.Second),
		JoinGroupBackoff:      250 * time.Millisecond,
		WatchPartitionChanges: true,
	})
	if err != nil {
		return err
	}
	// Close waits for the readers, and so for their last commits.
	defer group.Close()
	for {
		generation, err := group.Next(ctx)
		if errors.Is(err, kafka.RebalanceInProgress) {
			continue
		}
		if err != nil {
			return fmt.Errorf("join the consumer group: %w", err)
		}
		if balancer.foundNothing.Load() {
			// Leaving makes the group share out the partitions again.
			return errors.Join(fmt.Errorf("topic %s is missing", topic), c.createTopics(ctx))
		}
		for _, assigned := range generation.Assignments[topic] {
			generation.Start(func(turn context.Context) {
				reading, stop := context.WithCancel(ctx)
				defer stop()
				defer context.AfterFunc(turn, stop)()
				c.consume(reading, assigned, func(offset int64) error {
					return generation.CommitOffsets(map[string]map[int]int64{topic: {assigned.ID: offset}})
				})
			})
		}
	}
}

// watchfulBalancer notices when this member, as the leader, shares out a topic that is not there. If the topic
// appears a moment later, kafka-go never sees it change, and the whole group reads nothing for ever.
type watchfulBalancer struct {
	kafka.RangeGroupBalancer
	foundNothing atomic.Bool
}

func (b *watchfulBalancer) AssignGroups(members []kafka.GroupMember, partitions []kafka.Partition) kafka.GroupMemberAssignments {
	b.foundNothing.Store(len(partitions) == 0)
	return b.RangeGroupBalancer.AssignGroups(members, partitions)
}

// inFlight is a record that has been read. handled may be read once ended is closed.
type inFlight struct {
	offset  int64
	ended   chan struct{}
	handled bool
}

// consume handles one partition until ctx ends.
func (c *consumer) consume(ctx context.Context, assigned kafka.PartitionAssignment, commit func(int64) error) {
	inOrder, unfinished := make(chan *inFlight, passAhead), semaphore.NewWeighted(readAhead)
	committed := make(chan struct{})
	go func() {
		defer close(committed)
		commitUnbroken(inOrder, commit)
	}()
	order := newKeyOrder()
	offset := assigned.Offset
	c.persist(ctx, c.stage.name, func(ctx context.Context) error {
		for {
			records, err := c.fetch(ctx, assigned.ID, &offset)
			if err != nil {
				return err
			}
			for _, r := range records {
				if err := unfinished.Acquire(ctx, 1); err != nil {
					return err
				}
				work := &inFlight{offset: r.offset, ended: make(chan struct{})}
				inOrder <- work
				order.run(string(r.key), func() {
					defer unfinished.Release(1)
					defer close(work.ended)
					workers := c.workers
					if r.wasHeld() {
						workers = c.heldWorkers
					}
					if workers.Acquire(ctx, 1) == nil {
						defer workers.Release(1)
						work.handled = c.process(ctx, r)
					}
				})
			}
		}
	})
	close(inOrder)
	<-committed
}

// commitUnbroken commits the offset that follows the longest run of handled records, so none is ever passed over.
// A commit that fails is made good by the next.
func commitUnbroken(inOrder <-chan *inFlight, commit func(int64) error) {
	var next int64
	var due <-chan time.Time
	flush := func() {
		if due != nil {
			due = nil
			if commit(next) != nil {
				due = time.After(commitEvery)
			}
		}
	}
	defer flush()
	broken := false
	var oldest *inFlight
	for {
		// Wait either for a record or for the end of the oldest one.
		var ended <-chan struct{}
		arrivals := inOrder
		if oldest != nil {
			ended, arrivals = oldest.ended, nil
		}
		select {
		case <-due:
			flush()
		case oldest = <-arrivals:
			if oldest == nil {
				return
			}
		case <-ended:
			if broken = broken || !oldest.handled; !broken {
				next = oldest.offset + 1
				if due == nil {
					due = time.After(commitEvery)
				}
			}
			oldest = nil
		}
	}
}

// fetch returns the next records of a partition, and moves offset past them.
func (c *consumer) fetch(ctx context.Context, partition int, offset *int64) ([]*record, error) {
	response, err := c.client.Fetch(ctx, &kafka.FetchRequest{
		Topic: c.Prefix + c.stage.topic.name, Partition: partition, Offset: *offset,
		MinBytes: 1, MaxBytes: 1 << 20, MaxWait: fetchWait,
	})
	if err == nil {
		err = response.Error
	}
	if errors.Is(err, kafka.OffsetOutOfRange) {
		// The log was trimmed or lost. What remains is read again, and the relay sends what is missing.
		*offset = kafka.FirstOffset
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", c.stage.topic.name, err)
	}
	var records []*record
	next := *offset
	for {
		read, err := response.Records.ReadRecord()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", c.stage.topic.name, err)
		}
		r, err := c.received(partition, read)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", c.stage.topic.name, err)
		}
		// A batch may begin before the offset that was asked for.
		if r.offset >= next {
			records, next = append(records, r), r.offset+1
		}
	}
	if len(records) == 0 && response.HighWatermark > max(next, response.LogStartOffset) {
		// Only a transaction marker lies ahead, and the broker would return it at once, over and over.
		_ = wait.For(ctx, 100*time.Millisecond)
	}
	*offset = next
	return records, nil
}

func (c *consumer) received(partition int, read *kafka.Record) (*record, error) {
	r := &record{topic: c.stage.topic.name, partition: partition, offset: read.Offset, time: read.Time, headers: headers{}}
	var keyErr, valueErr error
	r.key, keyErr = drain(read.Key)
	r.value, valueErr = drain(read.Value)
	for _, h := range read.Headers {
		r.headers = r.headers.with(h.Key, string(h.Value))
	}
	r.identify()
	return r, errors.Join(keyErr, valueErr)
}

func drain(bytes protocol.Bytes) ([]byte, error) {
	if bytes == nil {
		return nil, nil
	}
	defer bytes.Close()
	return protocol.ReadAll(bytes)
}
