package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/kafkatest"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
	"github.com/labelwire/labelwire/schemas"
)

// install is a data directory, on which the real commands are run.
type install struct {
	t   *testing.T
	dir string
}

func newInstall(t *testing.T) install {
	modeltest.Open(t)
	return install{t, pgtest.DataDir(t)}
}

func (in install) command(args ...string) *exec.Cmd {
	cmd := exec.Command("labelwire", append(args, "--json", "--data", in.dir, "--log-level", "warn")...)
	cmd.Stderr = in.t.Output()
	return cmd
}

func (in install) run(args ...string) []byte {
	in.t.Helper()
	return output(in.t, in.command(args...))
}

// up starts a server, and returns its broker's address.
func (in install) up(flags ...string) string {
	in.t.Helper()
	server := in.command(append([]string{"up", "--listen", "127.0.0.1:0", "--kafka-listen", "127.0.0.1:0"}, flags...)...)
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		in.t.Fatal(err)
	}
	in.t.Cleanup(func() {
		if err := server.Process.Signal(syscall.SIGTERM); err != nil || server.Wait() != nil {
			in.t.Errorf("the server did not stop cleanly: %v", server.ProcessState)
		}
	})
	var addresses struct{ Kafka string }
	if err := json.NewDecoder(stdout).Decode(&addresses); err != nil {
		in.t.Fatal(err)
	}
	return addresses.Kafka
}

func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", cmd, err)
	}
	return out
}

func lines[T any](t *testing.T, data []byte) (values []T) {
	t.Helper()
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var value T
		if err := decoder.Decode(&value); err == io.EOF {
			return values
		} else if err != nil {
			t.Fatalf("%v in %.200s", err, data)
		}
		values = append(values, value)
	}
}

func TestQuestionTypedIntoKcat(t *testing.T) {
	labels := testenv.Shared(t, "spl/labels")
	if _, err := exec.LookPath("kcat"); err != nil {
		testenv.Missing(t, "kcat is not installed")
	}
	t.Run("embedded broker", func(t *testing.T) { askThroughKcat(t, labels) })
	t.Run("Apache Kafka", func(t *testing.T) {
		askThroughKcat(t, labels, "--kafka", kafkatest.Start(t, kafkatest.Options{}).Addr)
	})
}

func askThroughKcat(t *testing.T, labels string, flags ...string) {
	in := newInstall(t)
	broker := in.up(flags...)
	in.run("ingest", labels)
	kcat := func(topic, input string, args ...string) []byte {
		cmd := exec.Command("timeout", append([]string{"120", "kcat", "-q", "-b", broker, "-t", "labelwire." + topic}, args...)...)
		cmd.Stdin, cmd.Stderr = strings.NewReader(input), t.Output()
		return output(t, cmd)
	}
	kcat("query.requested", "junk\n"+`{"question": "What are the contraindications of lisinopril?", "ref": "typed"}`+"\n", "-P", "-p", "0")

	replied := lines[schemas.Answer](t, kcat("query.replied", "", "-C", "-c", "1"))[0]
	if replied.Status != schemas.StatusValidated || replied.Ref != "typed" || replied.Metadata.LOINCCode != "34070-3" ||
		!strings.EqualFold(replied.Metadata.DrugName, "lisinopril") || !strings.Contains(replied.Answer, "angioedema") {
		t.Errorf("the reply is %+v", replied)
	}
	if diff := cmp.Diff(replied, lines[schemas.Answer](t, kcat("answer.validated", "", "-C", "-c", "1"))[0]); diff != "" {
		t.Errorf("the two topics differ:\n%s", diff)
	}
	var steps []string
	for _, step := range lines[struct{ Kind string }](t, in.run("audit", "show", replied.ID)) {
		steps = append(steps, step.Kind)
	}
	if !slices.Equal(steps, []string{"retrieve", "extract", "validate"}) {
		t.Errorf("the audit steps are %v", steps)
	}

	dead := string(kcat("dead-letter", "", "-C", "-c", "1", "-f", "%s %h"))
	if !strings.HasPrefix(dead, "junk ") || !strings.Contains(dead, "__connect.errors.topic=labelwire.query.requested") {
		t.Errorf("the dead letter is %q", dead)
	}
	if listed := lines[any](t, in.run("dlq", "list")); len(listed) != 1 {
		t.Errorf("dlq lists %v", listed)
	}
}

func TestOrderAndRepeatsOfIngestLeaveTheSameState(t *testing.T) {
	if testing.Short() {
		t.Skip("loads 202 labels three times")
	}
	labels, err := filepath.Glob(filepath.Join(testenv.Shared(t, "spl/labels"), "*.xml"))
	if err != nil {
		t.Fatal(err)
	}
	state := func(in install) string {
		type change struct {
			ID, Category string
			Sections     any
		}
		changes := lines[change](t, in.run("changes"))
		slices.SortFunc(changes, func(a, b change) int { return strings.Compare(a.ID, b.ID) })
		described, err := json.MarshalIndent([]any{lines[any](t, in.run("labels")), changes}, "", " ")
		if err != nil || len(changes) < 20 {
			t.Fatalf("%d changes (%v)", len(changes), err)
		}
		return string(described)
	}
	forward, backward := newInstall(t), newInstall(t)
	forward.run(append([]string{"ingest"}, labels...)...)
	once := state(forward)
	slices.Reverse(labels)
	for name, in := range map[string]install{"twice": forward, "in reverse": backward} {
		in.run(append([]string{"ingest"}, labels...)...)
		if diff := cmp.Diff(once, state(in)); diff != "" {
			t.Errorf("ingested %s, the state differs:\n%s", name, diff)
		}
	}
}

func TestReleaseBecomesAnswerableInLittleMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("loads 2,517 labels")
	}
	release := testenv.Shared(t, "spl/release.zip")
	in := newInstall(t)
	ingest := in.command("ingest", release)
	versions := 0
	for _, result := range lines[struct{ Version int }](t, output(t, ingest)) {
		versions += min(result.Version, 1)
	}
	if versions != 2517 {
		t.Errorf("%d labels went in", versions)
	}
	if peak := ingest.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; peak > 1<<20 {
		t.Errorf("it took %d MiB", peak>>10)
	}
	if answer := lines[schemas.Answer](t, in.run("ask", "What are the contraindications of meloxicam?"))[0]; answer.Status != schemas.StatusValidated {
		t.Errorf("the answer is %q", answer.Answer)
	}
}
