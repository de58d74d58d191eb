package topics

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/wait"
)

const recoverEvery = 3 * time.Second

// mark is where a topic ended at a moment when all the events sent before then had reached it.
type mark struct {
	at   time.Time
	ends map[int]int64
}

// recoverLost sends again the events that the broker has lost. An event is known to be lost, and not merely
// queued, when its task is still there after its group has committed past a mark that was taken after it was sent.
func (b *Bus) recoverLost(ctx context.Context) error {
	var stages, names []string
	for _, topic := range catalogue {
		for _, stage := range topic.stages {
			stages, names = append(stages, stage), append(names, topic.name)
		}
	}
	marks := map[string]*mark{}
	for ctx.Err() == nil {
		waiting, err := backlog.FindOverdue(ctx, b.Pool, stages, names)
		if err != nil {
			return err
		}
		kept := map[string]*mark{}
		for _, w := range waiting {
			m := marks[w.Stage]
			if m == nil {
				m = &mark{at: w.Before}
			}
			passed, err := b.passed(ctx, w.Stage, w.Topic, m)
			if err != nil {
				return errors.Join(fmt.Errorf("compare the offsets of %s: %w", w.Stage, err), b.createTopics(ctx))
			}
			if !passed {
				kept[w.Stage] = m
			} else if err := b.resend(ctx, w.Stage, m.at); err != nil {
				return err
			}
		}
		marks = kept
		_ = wait.For(ctx, recoverEvery)
	}
	return ctx.Err()
}

// passed reports whether a stage's group has committed everything up to the mark, and completes a new mark.
func (b *Bus) passed(ctx context.Context, stage, topic string, m *mark) (bool, error) {
	if m.ends == nil {
		if unsent, err := backlog.HasUnsent(ctx, b.Pool, topic); err != nil || unsent {
			return false, err
		}
	}
	topic = b.Prefix + topic
	found, err := b.client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{topic}})
	if err != nil {
		return false, err
	}
	if len(found.Topics) != 1 || found.Topics[0].Error != nil {
		return false, fmt.Errorf("topic %s is missing", topic)
	}
	var partitions []int
	var bounds []kafka.OffsetRequest
	for _, partition := range found.Topics[0].Partitions {
		partitions = append(partitions, partition.ID)
		bounds = append(bounds, kafka.FirstOffsetOf(partition.ID), kafka.LastOffsetOf(partition.ID))
	}
	logs, err := b.client.ListOffsets(ctx, &kafka.ListOffsetsRequest{Topics: map[string][]kafka.OffsetRequest{topic: bounds}})
	if err != nil {
		return false, err
	}
	commits, err := b.client.OffsetFetch(ctx, &kafka.OffsetFetchRequest{GroupID: b.Prefix + stage, Topics: map[string][]int{topic: partitions}})
	if err != nil {
		return false, err
	}
	committed := map[int]int64{}
	for _, partition := range commits.Topics[topic] {
		committed[partition.Partition] = partition.CommittedOffset
	}
	fresh, passed := m.ends == nil, true
	ends := map[int]int64{}
	for _, log := range logs.Topics[topic] {
		if log.Error != nil {
			return false, log.Error
		}
		// A log can have shrunk since the mark, or been trimmed past the commit.
		ends[log.Partition] = log.LastOffset
		if !fresh {
			ends[log.Partition] = min(log.LastOffset, m.ends[log.Partition])
		}
		passed = passed && max(committed[log.Partition], log.FirstOffset) >= ends[log.Partition]
	}
	m.ends = ends
	return passed, nil
}

func (b *Bus) resend(ctx context.Context, stage string, before time.Time) error {
	return InTx(ctx, b.Pool, func(tx *Tx) error {
		count, err := backlog.Resend(ctx, tx, stage, before)
		if count > 0 {
			b.Log.WarnContext(ctx, "sending again events that the broker lost", "stage", stage, "events", count)
			b.metrics.resent.WithLabelValues(stage).Add(float64(count))
		}
		return err
	})
}

// refill queues the recent changes and revisions again if their topics are about to be created. A broker that lost
// them may not have given them to every subscriber. It comes first, so that a crash can only repeat it.
func (b *Bus) refill(ctx context.Context) error {
	// The bus's own transport would answer from its cache, which is seconds old.
	transport := newTransport(b.settings)
	defer transport.CloseIdleConnections()
	found, err := (&kafka.Client{Addr: b.client.Addr, Transport: transport, Timeout: requestTimeout}).Metadata(ctx, &kafka.MetadataRequest{})
	if err != nil {
		return err
	}
	var missing []string
	for _, topic := range catalogue {
		if topic.fed && !slices.ContainsFunc(found.Topics, func(t kafka.Topic) bool { return t.Name == b.Prefix+topic.name }) {
			missing = append(missing, topic.name)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return backlog.Refill(ctx, b.Pool, missing, b.Retention)
}
