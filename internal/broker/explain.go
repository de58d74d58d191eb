package broker

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"syscall"
	"time"

	"github.com/segmentio/kafka-go"
)

// Explain finds why no broker was available, and adds the likely repair. The client library gives that one error
// for every failure to connect, and the cause only to a request for metadata.
func Explain(ctx context.Context, config Config, err error) error {
	if !errors.Is(err, kafka.BrokerNotAvailable) {
		return err
	}
	transport := &kafka.Transport{ClientID: "labelwire", TLS: config.TLS, SASL: config.SASL}
	defer transport.CloseIdleConnections()
	client := kafka.Client{Addr: kafka.TCP(config.Brokers...), Transport: transport, Timeout: 10 * time.Second}
	if _, cause := client.Metadata(ctx, &kafka.MetadataRequest{}); cause != nil {
		return fmt.Errorf("reach Kafka at %s: %w%s", client.Addr, cause, hint(cause))
	}
	return err
}

func hint(err error) string {
	var network *net.OpError
	switch {
	case errors.Is(err, kafka.SASLAuthenticationFailed):
		return " (check --kafka-user and --kafka-password)"
	case errors.Is(err, kafka.UnsupportedSASLMechanism), errors.Is(err, kafka.IllegalSASLState):
		return " (this listener does not take that --kafka-sasl)"
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return " (name the cluster's authority with --kafka-tls-ca)"
	// A listener that expects something else sends a TLS alert, or only hangs up.
	case errors.As(err, &network) && network.Op == "remote error",
		errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return " (check that --kafka-tls, --kafka-tls-cert and --kafka-sasl match the listener)"
	default:
		return ""
	}
}
