package broker_test

import (
	"bytes"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/segmentio/kafka-go"
	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/broker"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/kafkatest"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/platform/testenv/tlstest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const user, password = "pipeline", "open-sesame,=1"

func TestSecuredApacheKafka(t *testing.T) {
	authority, stranger := tlstest.New(t), tlstest.New(t)
	encrypted, mutual, signIn, bare := kafkatest.FreeAddr(t), kafkatest.FreeAddr(t), kafkatest.FreeAddr(t), kafkatest.FreeAddr(t)
	const scramModule = "org.apache.kafka.common.security.scram.ScramLoginModule required;"
	cluster := kafkatest.Start(t, kafkatest.Options{
		Listeners: []kafkatest.Listener{
			{Name: "ENCRYPTED", Protocol: "SSL", Addr: encrypted},
			{Name: "MUTUAL", Protocol: "SSL", Addr: mutual},
			{Name: "SIGNIN", Protocol: "SASL_SSL", Addr: signIn},
			{Name: "BARE", Protocol: "SASL_PLAINTEXT", Addr: bare},
		},
		Properties: []string{
			"ssl.keystore.type=PEM", "ssl.keystore.location=" + authority.Issue("broker"),
			"ssl.truststore.type=PEM", "ssl.truststore.location=" + authority.File,
			"listener.name.mutual.ssl.client.auth=required",
			"listener.name.signin.sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
			`listener.name.signin.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_` + user + `="` + password + `";`,
			"listener.name.signin.scram-sha-256.sasl.jaas.config=" + scramModule,
			"listener.name.signin.scram-sha-512.sasl.jaas.config=" + scramModule,
			"listener.name.bare.sasl.enabled.mechanisms=SCRAM-SHA-512",
			"listener.name.bare.scram-sha-512.sasl.jaas.config=" + scramModule,
		},
	})
	addSCRAMUser(t, cluster.Addr, kafka.ScramMechanismSha256, sha256.New)
	addSCRAMUser(t, cluster.Addr, kafka.ScramMechanismSha512, sha512.New)

	trust := " --kafka-tls-ca " + authority.File
	certificate := func(file string) string { return " --kafka-tls-cert " + file + " --kafka-tls-key " + file }
	as := func(mechanism, password string) string {
		return " --kafka-sasl " + mechanism + " --kafka-user " + user + " --kafka-password " + password
	}
	for _, c := range []struct{ name, settings, refusal string }{
		{"TLS", encrypted + trust, ""},
		{"client certificate", mutual + trust + certificate(authority.Issue("client")), ""},
		{"PLAIN", signIn + trust + as("plain", password), ""},
		{"SCRAM-SHA-256", signIn + trust + as("SCRAM-SHA-256", password), ""},
		{"SCRAM-SHA-512", signIn + trust + as("scram-sha-512", password), ""},
		{"SCRAM without TLS", bare + as("scram-sha-512", password), ""},

		{"no TLS", encrypted, "--kafka-tls"},
		{"the system's authorities", encrypted + " --kafka-tls", "--kafka-tls-ca"},
		{"another authority", encrypted + " --kafka-tls-ca " + stranger.File, "--kafka-tls-ca"},
		{"no client certificate", mutual + trust, "--kafka-tls-cert"},
		{"a stranger's certificate", mutual + trust + certificate(stranger.Issue("client")), "--kafka-tls-cert"},
		{"no sign-in", signIn + trust, "--kafka-sasl"},
		{"wrong PLAIN password", signIn + trust + as("plain", password+"x"), "--kafka-password"},
		{"wrong SCRAM password", signIn + trust + as("scram-sha-256", password+"x"), "--kafka-password"},
		{"another mechanism", bare + as("scram-sha-256", password), "--kafka-sasl"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var log bytes.Buffer
			err := passOneDocument(t, "--kafka "+c.settings, slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})))
			if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("want a refusal that names %q, got %v", c.refusal, err)
			}
			if err != nil {
				t.Log(err)
				log.WriteString(err.Error())
			}
			if strings.Contains(log.String(), "sesame") {
				t.Errorf("the password is in:\n%s", &log)
			}
		})
	}
}

// passOneDocument needs each kind of connection: to create topics, to write, to join a group and to fetch.
func passOneDocument(t *testing.T, settings string, log *slog.Logger) error {
	t.Helper()
	config, flags := app.Config{Listen: "127.0.0.1:0"}, pflag.NewFlagSet("test", pflag.ContinueOnError)
	config.Bind(flags)
	if err := flags.Parse(append(strings.Fields(settings), "--data", t.TempDir(), "--postgres", pgtest.URL(t), "--partitions", "1")); err != nil {
		t.Fatal(err)
	}
	running, err := app.Start(t.Context(), config, app.Serving([]string{"parse"}), log)
	if err != nil {
		return err
	}
	defer running.Close()
	api := running.Client()
	defer api.Close()
	reply, err := api.Do(t.Context(), http.MethodPost, "/documents", nil, "application/xml", strings.NewReader("<note>"+rand.Text()+"</note>"))
	if err != nil {
		t.Fatal(err)
	}
	reply.Close()
	testenv.Eventually(t, "the document is read", func() (read bool) {
		if err := running.Pool.QueryRow(t.Context(), `SELECT state <> 'pending' FROM sources`).Scan(&read); err != nil {
			t.Fatal(err)
		}
		return read
	})
	return nil
}

func addSCRAMUser(t *testing.T, addr string, mechanism kafka.ScramMechanism, digest func() hash.Hash) {
	t.Helper()
	const iterations = 4096
	salt := []byte(rand.Text())
	salted, err := pbkdf2.Key(digest, password, salt, iterations, digest().Size())
	if err != nil {
		t.Fatal(err)
	}
	transport := &kafka.Transport{}
	defer transport.CloseIdleConnections()
	client := kafka.Client{Addr: kafka.TCP(addr), Transport: transport}
	reply, err := client.AlterUserScramCredentials(t.Context(), &kafka.AlterUserScramCredentialsRequest{
		Upsertions: []kafka.UserScramCredentialsUpsertion{{Name: user, Mechanism: mechanism, Iterations: iterations, Salt: salt, SaltedPassword: salted}},
	})
	if err != nil || reply.Results[0].Error != nil {
		t.Fatalf("add the user: %v, %+v", err, reply)
	}
}

func TestFaultySecuritySettings(t *testing.T) {
	pair := tlstest.New(t).Issue("client")
	for want, settings := range map[string]broker.Security{
		"read --kafka-tls-ca":         {CA: pair + ".missing"},
		"holds no PEM certificate":    {CA: os.DevNull},
		"needs both":                  {Cert: pair},
		"read --kafka-tls-cert":       {Cert: pair, Key: os.DevNull},
		"needs all of":                {User: user, Password: password},
		"must be plain":               {SASL: "gssapi", User: user, Password: password},
		"that SCRAM does not allow":   {SASL: "scram-sha-256", User: user, Password: password + "\a"},
		"embedded broker has neither": {TLS: true},
	} {
		var config broker.Config
		if !settings.TLS {
			config.Brokers = []string{"127.0.0.1:0"}
		}
		if err := settings.Configure(&config); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("want %q and no password, got %v", want, err)
		}
	}
}

func TestPlainWithoutTLSIsWarnedOf(t *testing.T) {
	for encrypted, warnings := range map[bool]int{false: 1, true: 0} {
		var log bytes.Buffer
		config := broker.Config{Brokers: []string{"127.0.0.1:0"}, Log: slog.New(slog.NewTextHandler(&log, nil))}
		err := broker.Security{TLS: encrypted, SASL: "plain", User: user, Password: password}.Configure(&config)
		if err != nil || strings.Count(log.String(), "unencrypted") != warnings {
			t.Errorf("with TLS %t: %v, and the log has %q", encrypted, err, &log)
		}
	}
}
