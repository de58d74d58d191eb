package faults

import (
	"context"
	"time"

	"github.com/segmentio/kafka-go"
)

func (r *run) write(records ...kafka.Message) {
	r.insist("write to Kafka", func(ctx context.Context) error {
		transport := &kafka.Transport{}
		defer transport.CloseIdleConnections()
		writer := &kafka.Writer{
			Addr: kafka.TCP(r.broker), Transport: transport, RequiredAcks: kafka.RequireAll, Balancer: kafka.Murmur2Balancer{},
			BatchTimeout: time.Millisecond, MaxAttempts: 1,
		}
		defer writer.Close()
		return writer.WriteMessages(ctx, records...)
	})
}

// read returns all that a topic holds.
func (r *run) read(ctx context.Context, topic string) (records []kafka.Message, err error) {
	partitions, err := kafka.LookupPartitions(ctx, "tcp", r.broker, r.prefix+topic)
	if err != nil {
		return nil, err
	}
	for _, partition := range partitions {
		more, err := r.readPartition(ctx, partition)
		if err != nil {
			return nil, err
		}
		records = append(records, more...)
	}
	return records, nil
}

func (r *run) readPartition(ctx context.Context, partition kafka.Partition) (records []kafka.Message, err error) {
	transport := &kafka.Transport{}
	defer transport.CloseIdleConnections()
	client := kafka.Client{Addr: kafka.TCP(r.broker), Transport: transport}
	for offset, end := int64(0), int64(1); offset < end; {
		response, err := client.Fetch(ctx, &kafka.FetchRequest{
			Topic: partition.Topic, Partition: partition.ID, Offset: offset, MaxBytes: 8 << 20, MaxWait: time.Millisecond,
		})
		if err == nil {
			err = response.Error
		}
		if err != nil {
			return nil, err
		}
		end = response.HighWatermark
		for read, err := response.Records.ReadRecord(); err == nil; read, err = response.Records.ReadRecord() {
			record := kafka.Message{Topic: partition.Topic, Headers: append([]kafka.Header{}, read.Headers...)}
			record.Key, _ = kafka.ReadAll(read.Key)
			record.Value, _ = kafka.ReadAll(read.Value)
			if read.Offset >= offset {
				records, offset = append(records, record), read.Offset+1
			}
		}
	}
	return records, nil
}

func header(record kafka.Message, key string) string {
	for _, h := range record.Headers {
		if h.Key == key {
			return string(h.Value)
		}
	}
	return ""
}
