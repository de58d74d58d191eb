package app

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"
)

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
