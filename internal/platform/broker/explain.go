package broker

import (
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"syscall"

	"github.com/segmentio/kafka-go"
)

// Explain adds the likely repair to a failure to connect.
func Explain(err error) error {
	return fmt.Errorf("%w%s", err, hint(err))
}

func hint(err error) string {
	network, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, kafka.SASLAuthenticationFailed):
		return " (check --kafka-user and --kafka-password)"
	case errors.Is(err, kafka.UnsupportedSASLMechanism), errors.Is(err, kafka.IllegalSASLState):
		return " (this listener does not take that --kafka-sasl)"
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return " (name the cluster's authority with --kafka-tls-ca)"
	// A listener that expects something else sends a TLS alert, or only hangs up.
	case isNetwork && network.Op == "remote error",
		errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return " (check that --kafka-tls, --kafka-tls-cert and --kafka-sasl match the listener)"
	default:
		return ""
	}
}
