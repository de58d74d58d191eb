package topics

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/event"
)

// redrivenHeader keeps an outside record's id when it returns from the dead letters at another offset.
const redrivenHeader = "labelwire_redriven"

// heldHeader marks an internal record that was held, or follows from one that was.
const heldHeader = "labelwire_held"

// shareHeader carries Message.Share.
const shareHeader = "labelwire_share"

type headers []backlog.Header

func (h headers) get(key string) string {
	for _, one := range h {
		if string(one.Key) == key {
			return string(one.Value)
		}
	}
	return ""
}

func (h headers) with(key, value string) headers {
	return append(slices.Clip(h), backlog.Header{Key: []byte(key), Value: []byte(value)})
}

func (h headers) kafka() []kafka.Header {
	out := make([]kafka.Header, len(h))
	for i, one := range h {
		out[i] = kafka.Header{Key: string(one.Key), Value: one.Value}
	}
	return out
}

// record is an event as it is on the wire. Its topic has no prefix.
type record struct {
	topic             string
	partition         int
	offset            int64
	time              time.Time
	key, value        []byte
	headers           headers
	id, correlationID string
	// outside is set for a record that another Kafka client wrote.
	outside bool
	// trying is set while its task holds the note of a try by this process.
	trying bool
}

func (r *record) stored() backlog.Record {
	return backlog.Record{Topic: r.topic, Key: r.key, Value: r.value, Headers: r.headers}
}

func (r *record) task(stage string) backlog.Task {
	return backlog.Task{Stage: stage, EventID: r.id, CorrelationID: r.correlationID, Share: r.share(), Record: r.stored()}
}

var (
	plainID     = regexp.MustCompile(`^[\x20-\x7e]{1,200}$`)
	traceparent = regexp.MustCompile(`^00-([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}$`)
)

// identify gives a received record ids that are the same on each delivery.
func (r *record) identify() {
	given, from := r.headers.get("ce_id"), r.headers.get("ce_source")
	r.outside = from != source || !plainID.MatchString(given)
	switch redriven := r.headers.get(redrivenHeader); {
	case !r.outside:
		r.id = given
	case plainID.MatchString(redriven):
		r.id = redriven
	case given != "":
		// CloudEvents ids are unique only within their source.
		r.id = event.ID(r.topic, from, given)
	default:
		r.id = event.ID(r.topic, strconv.Itoa(r.partition), fmt.Sprint(r.offset), fmt.Sprint(r.time.UnixMilli()), string(r.value))
	}
	if r.correlationID = r.headers.get("ce_correlationid"); !plainID.MatchString(r.correlationID) {
		r.correlationID = r.id
	}
}

func (r *record) wasHeld() bool { return r != nil && r.headers.get(heldHeader) != "" }

func (r *record) share() string {
	if r == nil || r.outside {
		return ""
	}
	return r.headers.get(shareHeader)
}

// traceID returns the W3C trace id that the record carries, or "".
func (r *record) traceID() string {
	if match := traceparent.FindStringSubmatch(r.headers.get("traceparent")); match != nil {
		return match[1]
	}
	return ""
}
