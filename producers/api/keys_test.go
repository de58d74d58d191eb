package api_test

import (
	"crypto/ed25519"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func TestEveryRouteNeedsItsScope(t *testing.T) {
	s := start(t, pgtest.URL(t), apiOnly, "--require-keys")
	headers := map[access.Scope]string{}
	for _, scope := range []access.Scope{access.Read, access.Ask, access.Admin} {
		_, headers[scope] = s.newKey(t, string(scope), scope, 10_000)
	}
	spec := decode[struct {
		Paths map[string]map[string]struct{ Security []map[string][]access.Scope }
	}](s.call(t, "GET /v1/openapi.json", "", headers[access.Read]), 200)

	needed := map[string]access.Scope{}
	for path, methods := range spec.Paths {
		for method, operation := range methods {
			route, scope := strings.ToUpper(method)+" "+path, operation.Security[0]["key"][0]
			needed[route] = scope
			// The unknown parameter stops a request that has been let in before it can do anything.
			line := regexp.MustCompile(`{.*?}`).ReplaceAllString(route, "x") + "?unknown=1"
			if got := s.call(t, line, "").status; got != 401 {
				t.Errorf("%s without a key: got %d", route, got)
			}
			for held, header := range headers {
				if got, want := s.call(t, line, "", header).status, map[bool]int{true: 422, false: 403}[held.Allows(scope)]; got != want {
					t.Errorf("%s with the scope %s: got %d, want %d", route, held, got, want)
				}
			}
			if method != "get" && scope == access.Read {
				t.Errorf("%s lets a read key write", route)
			}
		}
	}
	for route, want := range map[string]access.Scope{
		"GET /v1/labels": access.Read, "GET /v1/feed": access.Read, "POST /v1/questions": access.Ask, "GET /v1/jobs/{id}/results": access.Ask,
		"POST /v1/documents": access.Admin, "POST /v1/polls": access.Admin, "GET /v1/keys": access.Admin, "GET /v1/audit/export": access.Admin,
		"GET /v1/dead-letters": access.Admin,
	} {
		if needed[route] != want {
			t.Errorf("%s needs %q, want %q", route, needed[route], want)
		}
	}
	s.call(t, "GET /readyz", "").text(200)
	s.call(t, "GET /metrics", "").text(401)
	s.call(t, "GET /metrics", "", headers[access.Read]).text(200)

	t.Run("a command waits out its rate limit", func(t *testing.T) {
		key, header := s.newKey(t, "slow", access.Admin, 60)
		testenv.Eventually(t, "the limit is met", func() bool { return s.call(t, "GET /v1/keys", "", header).status == 429 })
		var made access.IssuedKey
		must(t, apiclient.Remote(s.URL, key.Secret, s.http.Transport).Post(t.Context(), "/keys", access.KeyOrder{Name: "made", Scope: access.Read}, &made))
		if record := s.call(t, "GET /v1/audit/subjects/"+made.ID, "", headers[access.Admin]).text(200); !strings.Contains(record, `"actor":"key:slow:`+key.ID) {
			t.Errorf("the trail does not name the key: %s", record)
		}
	})
}

// certify writes a new self-signed certificate for loopback, and returns a client's settings that trust only it.
func certify(t *testing.T, certFile, keyFile string) *tls.Config {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(nil, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	encoded := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	must(t, os.WriteFile(certFile, encoded, 0o600))
	must(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(encoded)
	return &tls.Config{RootCAs: roots}
}

func TestHTTPS(t *testing.T) {
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	trust := certify(t, certFile, keyFile)
	s := start(t, pgtest.URL(t), apiOnly, "--tls-cert", certFile, "--tls-key", keyFile, "--require-keys", "--public-metrics")
	s.http.Transport = &http.Transport{TLSClientConfig: trust, ForceAttemptHTTP2: true}
	if !strings.HasPrefix(s.URL, "https://") {
		t.Fatalf("it serves %s", s.URL)
	}
	s.call(t, "GET /metrics", "").text(200)
	_, header := s.newKey(t, "reader", access.Read, 100)
	if name, _ := s.call(t, "GET /v1/feed/events", "", header).event(new(any)); name != "start" {
		t.Errorf("a stream over HTTP/2 began with %q", name)
	}

	renewed := certify(t, certFile, keyFile)
	testenv.Eventually(t, "the renewed certificate is served", func() bool {
		conn, err := tls.Dial("tcp", strings.TrimPrefix(s.URL, "https://"), renewed)
		return err == nil && conn.Close() == nil
	})
}
