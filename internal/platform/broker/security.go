package broker

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"
	"github.com/spf13/pflag"
)

// Security holds the settings for encryption and sign-in on an outside cluster.
type Security struct {
	TLS                  bool
	CA, Cert, Key        string
	SASL, User, Password string
}

// Bind declares the settings as flags.
func (s *Security) Bind(flags *pflag.FlagSet) {
	flags.BoolVar(&s.TLS, "kafka-tls", false, "reach --kafka over TLS, as --kafka-tls-ca and --kafka-tls-cert do too")
	flags.StringVar(&s.CA, "kafka-tls-ca", "", "PEM file with the authorities to trust for Kafka, in place of the system's")
	flags.StringVar(&s.Cert, "kafka-tls-cert", "", "PEM file with a client certificate for Kafka")
	flags.StringVar(&s.Key, "kafka-tls-key", "", "PEM file with the private key of --kafka-tls-cert")
	flags.StringVar(&s.SASL, "kafka-sasl", "", "sign in to Kafka with plain, scram-sha-256 or scram-sha-512")
	flags.StringVar(&s.User, "kafka-user", "", "user for --kafka-sasl")
	flags.StringVar(&s.Password, "kafka-password", "", "password for --kafka-sasl")
}

// Configure checks the settings and adds them to config. It makes no request.
func (s Security) Configure(config *Config) (err error) {
	if len(config.Brokers) == 0 && s != (Security{}) {
		return errors.New("the TLS and SASL settings for Kafka need --kafka: the embedded broker has neither")
	}
	if config.TLS, err = s.tls(); err != nil {
		return err
	}
	if config.SASL, err = s.mechanism(); err != nil {
		return err
	}
	if config.TLS == nil && strings.EqualFold(s.SASL, "plain") {
		config.Log.Warn("Kafka's password crosses the network unencrypted; set --kafka-tls")
	}
	return nil
}

func (s Security) tls() (*tls.Config, error) {
	if !s.TLS && s.CA+s.Cert+s.Key == "" {
		return nil, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if s.CA != "" {
		bundle, err := os.ReadFile(s.CA)
		if err != nil {
			return nil, fmt.Errorf("read --kafka-tls-ca: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(bundle) {
			return nil, fmt.Errorf("--kafka-tls-ca names %s, which holds no PEM certificate", s.CA)
		}
	}
	if s.Cert+s.Key == "" {
		return config, nil
	}
	if s.Cert == "" || s.Key == "" {
		return nil, errors.New("a client certificate needs both --kafka-tls-cert and --kafka-tls-key")
	}
	// The files are read for each connection, so a renewed certificate needs no restart.
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return s.certificate() }
	_, err := s.certificate()
	return config, err
}

func (s Security) certificate() (*tls.Certificate, error) {
	pair, err := tls.LoadX509KeyPair(s.Cert, s.Key)
	if err != nil {
		return nil, fmt.Errorf("read --kafka-tls-cert and --kafka-tls-key: %w", err)
	}
	return &pair, nil
}

func (s Security) mechanism() (sasl.Mechanism, error) {
	if s.SASL+s.User+s.Password == "" {
		return nil, nil
	}
	if s.SASL == "" || s.User == "" || s.Password == "" {
		return nil, errors.New("signing in to Kafka needs all of --kafka-sasl, --kafka-user and --kafka-password")
	}
	var algorithm scram.Algorithm
	switch strings.ToLower(s.SASL) {
	case "plain":
		return plain.Mechanism{Username: s.User, Password: s.Password}, nil
	case "scram-sha-256":
		algorithm = scram.SHA256
	case "scram-sha-512":
		algorithm = scram.SHA512
	default:
		return nil, errors.New("--kafka-sasl must be plain, scram-sha-256 or scram-sha-512")
	}
	mechanism, err := scram.Mechanism(algorithm, s.User, s.Password)
	if err != nil {
		// The library's message repeats the password.
		return nil, errors.New("--kafka-user or --kafka-password holds a character that SCRAM does not allow")
	}
	return mechanism, nil
}
