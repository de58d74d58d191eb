package main

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func (in install) complaints(args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := in.command(args...)
	cmd.Stderr = &stderr
	err := cmd.Run()
	return stderr.String(), err
}

func TestANewDatabaseIsAnnouncedAndACommandTrimsTheBroker(t *testing.T) {
	in := newInstall(t)
	onBroker := func() bool {
		return exec.Command("grep", "-rq", "Quixlebarn", filepath.Join(in.dir, "broker")).Run() == nil
	}
	if said, err := in.complaints("ask", "What is the dose of Quixlebarn?", "--retention", "1s"); err != nil || !strings.Contains(said, "DATABASE IS NEW") || !onBroker() {
		t.Fatalf("the first command said %q (%v), and its question is on the broker: %t", said, err, onBroker())
	}
	time.Sleep(time.Second)
	if said, err := in.complaints("ask", "What is the dose of aspirin?"); err != nil || said != "" || onBroker() {
		t.Errorf("the second command said %q (%v), and the first question is on the broker: %t", said, err, onBroker())
	}
}

func TestAClosedBrokerAndACopyOfTheFolderGiveNoWayToTheServer(t *testing.T) {
	in := newInstall(t)
	in.run("ask", "What is the dose of aspirin?")
	conn, err := kafka.Dial("tcp", in.up("--close-broker"))
	testenv.Must(t, err)
	defer conn.Close()
	testenv.Must(t, conn.SetDeadline(time.Now().Add(20*time.Second)))
	if partitions, err := conn.ReadPartitions(); err == nil {
		t.Errorf("a stranger can list %d partitions", len(partitions))
	}
	in.run("ask", "What is the dose of aspirin?")

	copied := install{t, pgtest.DataDir(t)}
	// It fails if a file goes while it copies, which does no harm here.
	_ = exec.Command("cp", "-a", in.dir+"/.", copied.dir).Run()
	if said, err := copied.complaints("keys", "create", "stray"); err == nil || !strings.Contains(said, "is a copy of "+in.dir) {
		t.Errorf("a command on the copy said %q (%v)", said, err)
	}
	output(t, copied.command("keys", "create", "stray", "--postgres", pgtest.URL(t)))
	if keys := in.run("keys", "list"); len(keys) > 0 {
		t.Errorf("the original got %s", keys)
	}
}
