package postgres_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/kafkatest"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/platform/testenv/tlstest"
)

func TestOutsideServerWithTLSAndCredentials(t *testing.T) {
	dir, authority, addr := pgtest.DataDir(t), tlstest.New(t), kafkatest.FreeAddr(t)
	rules, pair := filepath.Join(dir, "hba.conf"), authority.Issue("server")
	err := os.WriteFile(rules, []byte(`
		hostssl all labelwire 127.0.0.1/32 cert
		hostssl all pipeline 127.0.0.1/32 scram-sha-256`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	_, port, _ := net.SplitHostPort(addr)
	server, err := postgres.Command(t.Context(), dir, pgtest.Cache(), []string{rules, pair, authority.File},
		"-F", "-l", "-h", "127.0.0.1", "-p", port, "-k", "", "--hba_file="+rules,
		"--ssl_cert_file="+pair, "--ssl_key_file="+pair, "--ssl_ca_file="+authority.File)
	if err != nil {
		t.Fatal(err)
	}
	server.Stderr = t.Output()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })

	verified := "sslmode=verify-full&sslrootcert=" + authority.File
	byCertificate := fmt.Sprintf("postgres://labelwire@%s/postgres?%s&sslcert=%s&sslkey=%[3]s", addr, verified, authority.Issue("labelwire"))
	testenv.Eventually(t, "a client certificate is taken", func() bool {
		admin, err := postgres.Open(t.Context(), byCertificate)
		if err != nil {
			return false
		}
		defer admin.Close()
		for _, sql := range []string{`CREATE ROLE pipeline LOGIN PASSWORD 'open/sesame'`, `CREATE DATABASE labels OWNER pipeline`} {
			if _, err := admin.Exec(t.Context(), sql); err != nil {
				t.Fatal(err)
			}
		}
		return true
	})

	byPassword := func(password, options string) string {
		return fmt.Sprintf("postgres://pipeline:%s@%s/labels?%s", password, addr, options)
	}
	// The role is no superuser, and migrates all the same.
	pool, err := postgres.Connect(t.Context(), byPassword("open%2Fsesame", verified))
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	var encrypted bool
	if err := pool.QueryRow(t.Context(), `SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()`).Scan(&encrypted); err != nil || !encrypted {
		t.Errorf("encrypted: %t, %v", encrypted, err)
	}

	for want, url := range map[string]string{
		"password authentication failed": byPassword("shut-sesame", verified),
		"no encryption":                  byPassword("open%2Fsesame", "sslmode=disable"),
		"unknown authority":              byPassword("open%2Fsesame", "sslmode=verify-full&sslrootcert="+tlstest.New(t).File),
		"missing.pem":                    byPassword("open%2Fsesame", "sslmode=verify-full&sslrootcert="+filepath.Join(dir, "missing.pem")),
		"is not valid":                   byPassword("open%sesame", verified),
	} {
		if _, err := postgres.Connect(t.Context(), url); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("want %q and no password, got %v", want, err)
		}
	}
}
