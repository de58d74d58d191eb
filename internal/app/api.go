package app

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/producers/api"
)

// HTTPConfig holds the settings of the listener that `up` opens.
type HTTPConfig struct {
	RequireKeys, PublicMetrics bool
	TLSCert, TLSKey            string
}

func (c *HTTPConfig) bind(flags *pflag.FlagSet) {
	flags.BoolVar(&c.RequireKeys, "require-keys", false, "need API keys on loopback too, as behind a proxy; any other address always needs them")
	flags.BoolVar(&c.PublicMetrics, "public-metrics", false, "serve /metrics without a key")
	flags.StringVar(&c.TLSCert, "tls-cert", "", "serve HTTPS with the certificate chain in this PEM file")
	flags.StringVar(&c.TLSKey, "tls-key", "", "PEM file with the private key of --tls-cert")
}

// wireAPI makes the API to which the other features add their routes, and the guard that stands before it.
func (a *App) wireAPI() error {
	a.api = api.New(a.mux, Version(), a.Pool, a.log)
	a.guard = &access.Guard{Pool: a.Pool}
	a.guard.Open("/healthz", "/readyz")
	if a.Config.HTTP.PublicMetrics {
		a.guard.Open("/metrics")
	}
	api.Keys(a.api, a.Pool)
	api.Feed(a.api, a.Pool, a.Signals)
	return nil
}

// rereadAfter is how soon a renewed certificate is served, without a restart.
const rereadAfter = time.Second

// tls returns nil if HTTPS is not configured.
func (c HTTPConfig) tls(log *slog.Logger) (*tls.Config, error) {
	if c.TLSCert == "" && c.TLSKey == "" {
		return nil, nil
	}
	if c.TLSCert == "" || c.TLSKey == "" {
		return nil, errors.New("HTTPS needs both --tls-cert and --tls-key")
	}
	first, err := tls.LoadX509KeyPair(c.TLSCert, c.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("read --tls-cert and --tls-key: %w", err)
	}
	var mu sync.Mutex
	current, readAt := &first, time.Now()
	return &tls.Config{
		MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"},
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			mu.Lock()
			defer mu.Unlock()
			if time.Since(readAt) > rereadAfter {
				readAt = time.Now()
				if renewed, err := tls.LoadX509KeyPair(c.TLSCert, c.TLSKey); err == nil {
					current = &renewed
				} else {
					log.Warn("the certificate files cannot be used; serving the certificate that was read before", "error", err)
				}
			}
			return current, nil
		},
	}, nil
}
