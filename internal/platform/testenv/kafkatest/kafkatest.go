// Package kafkatest runs a real Apache Kafka broker on loopback, from the jars that `make kafka` fetches.
package kafkatest

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

// Broker is a cluster of one node in KRaft mode.
type Broker struct {
	// Addr is its plain listener.
	Addr string

	tb      testing.TB
	dir     string
	process *exec.Cmd
	ended   chan struct{}
}

// Listener is a further listener of a broker.
type Listener struct {
	// Name is as in server.properties, and Protocol is PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.
	Name, Protocol string
	// Advertised, if set, is the address of a proxy in front of Addr.
	Addr, Advertised string
}

// Options adds to a broker's configuration.
type Options struct {
	Listeners []Listener
	// Properties are lines of server.properties.
	Properties []string
}

// Start starts a broker, which ends with the test. It takes several seconds, so under -short the test is skipped.
func Start(tb testing.TB, options Options) *Broker {
	tb.Helper()
	if testing.Short() {
		tb.Skip("Apache Kafka is not started under -short")
	}
	if _, err := os.Stat(jars()); err != nil {
		testenv.Missing(tb, "Apache Kafka is not installed: run `make kafka`")
	}
	b := &Broker{Addr: FreeAddr(tb), tb: tb, dir: tb.TempDir()}
	testenv.Must(tb, os.WriteFile(b.path("server.properties"), []byte(b.properties(options)), 0o600))
	tb.Cleanup(b.Kill)
	b.Wipe()
	b.Restart()
	return b
}

// FreeAddr returns a loopback address on which nothing listens.
func FreeAddr(tb testing.TB) string {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(tb, err)
	defer listener.Close()
	return listener.Addr().String()
}

func jars() string { return filepath.Join(pgtest.Cache(), "test-kafka") }

func (b *Broker) path(name string) string { return filepath.Join(b.dir, name) }

func (b *Broker) properties(options Options) string {
	controller := FreeAddr(b.tb)
	bound, protocols := []string{"CONTROLLER://" + controller}, []string{"CONTROLLER:PLAINTEXT"}
	var advertised []string
	for _, l := range append([]Listener{{Name: "DIRECT", Protocol: "PLAINTEXT", Addr: b.Addr}}, options.Listeners...) {
		bound = append(bound, l.Name+"://"+l.Addr)
		advertised = append(advertised, l.Name+"://"+cmp.Or(l.Advertised, l.Addr))
		protocols = append(protocols, l.Name+":"+l.Protocol)
	}
	return strings.Join(append([]string{
		"process.roles=broker,controller",
		"node.id=1",
		"controller.quorum.voters=1@" + controller,
		"controller.listener.names=CONTROLLER",
		"inter.broker.listener.name=DIRECT",
		"listeners=" + strings.Join(bound, ","),
		"advertised.listeners=" + strings.Join(advertised, ","),
		"listener.security.protocol.map=" + strings.Join(protocols, ","),
		"log.dirs=" + b.path("data"),
		"auto.create.topics.enable=false",
		"offsets.topic.replication.factor=1",
		"offsets.topic.num.partitions=1",
		"group.initial.rebalance.delay.ms=0",
		"group.min.session.timeout.ms=1000",
		"log.cleaner.dedupe.buffer.size=4194304",
		// After a kill, the broker cannot register again until its old session has run out.
		"broker.heartbeat.interval.ms=500",
		"broker.session.timeout.ms=4000",
	}, options.Properties...), "\n") + "\n"
}

func (b *Broker) java(class string, args ...string) *exec.Cmd {
	cmd := exec.Command("java", append([]string{
		"-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
		"-cp", filepath.Join(jars(), "*"), class,
	}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// Kill ends the broker as kill -9 does.
func (b *Broker) Kill() {
	if b.process != nil {
		_ = b.process.Process.Kill()
		<-b.ended
		b.process = nil
	}
}

// Wipe kills the broker and leaves it with no topics and no offsets.
func (b *Broker) Wipe() {
	b.tb.Helper()
	b.Kill()
	testenv.Must(b.tb, os.RemoveAll(b.path("data")))
	format := b.java("kafka.tools.StorageTool", "format", "--cluster-id", "bGFiZWx3aXJlLXRlc3RzMA", "--config", b.path("server.properties"))
	if output, err := format.CombinedOutput(); err != nil {
		b.tb.Fatalf("format Kafka's storage: %v\n%s", err, output)
	}
}

// Restart kills the broker if it is running, starts it, and waits until it answers.
func (b *Broker) Restart() {
	b.tb.Helper()
	b.Kill()
	log, err := os.Create(b.path("log"))
	testenv.Must(b.tb, err)
	defer log.Close()
	process, ended := b.java("kafka.Kafka", b.path("server.properties")), make(chan struct{})
	process.Stdout, process.Stderr = log, log
	testenv.Must(b.tb, process.Start())
	b.process, b.ended = process, ended
	go func() { _ = process.Wait(); close(ended) }()
	testenv.Eventually(b.tb, "Kafka answers", func() bool {
		select {
		case <-ended:
			output, _ := os.ReadFile(b.path("log"))
			b.tb.Fatalf("Kafka ended:\n%s", output)
		default:
		}
		return b.ping() == nil
	})
}

func (b *Broker) ping() error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	transport := &kafka.Transport{}
	defer transport.CloseIdleConnections()
	client := kafka.Client{Addr: kafka.TCP(b.Addr), Transport: transport}
	metadata, err := client.Metadata(ctx, &kafka.MetadataRequest{})
	if err == nil && len(metadata.Brokers) == 0 {
		return fmt.Errorf("%s has not joined its cluster", b.Addr)
	}
	return err
}
