// Package tlstest makes certificates for servers on loopback and for their clients.
package tlstest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

// Authority is a certificate authority that nothing trusts unless it is told to.
type Authority struct {
	// File holds its certificate.
	File string

	tb   testing.TB
	dir  string
	cert *x509.Certificate
	key  *ecdsa.PrivateKey
}

// New makes an authority, whose files go when the test ends.
func New(tb testing.TB) *Authority {
	tb.Helper()
	a := &Authority{tb: tb, dir: pgtest.DataDir(tb)}
	a.File = a.sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: "authority"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	})
	return a
}

// Issue returns a PEM file with a key and its certificate, which serves a server on 127.0.0.1 or a client of that name.
func (a *Authority) Issue(name string) string {
	a.tb.Helper()
	return a.sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, KeyUsage: x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	})
}

func (a *Authority) sign(cert *x509.Certificate) string {
	a.tb.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testenv.Must(a.tb, err)
	cert.NotBefore, cert.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	if cert.IsCA {
		a.cert, a.key = cert, key
	}
	signed, err := x509.CreateCertificate(rand.Reader, cert, a.cert, key.Public(), a.key)
	testenv.Must(a.tb, err)
	content := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})
	if cert.IsCA {
		a.cert, err = x509.ParseCertificate(signed)
	} else {
		var private []byte
		private, err = x509.MarshalPKCS8PrivateKey(key)
		content = append(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), content...)
	}
	testenv.Must(a.tb, err)
	path := filepath.Join(a.dir, cert.Subject.CommonName+".pem")
	testenv.Must(a.tb, os.WriteFile(path, content, 0o600))
	return path
}
