package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/producers/files"
	"github.com/labelwire/labelwire/schemas"
)

// settings returns labelwire's defaults, and the precision that is measured.
func settings(b *testing.B) (config app.Config) {
	flags := pflag.NewFlagSet("bench", pflag.ContinueOnError)
	config.Bind(flags)
	must(b, flags.Parse(nil))
	config.Model.Precision = cmp.Or(*precision, config.Model.Precision)
	return config
}

// command returns a labelwire command. It gets none of the user's settings, which could name their own database.
func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, *binary, append(args, "--data", dir, "--log-level", "warn")...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "LABELWIRE_") && name != "LABELWIRE_CACHE" && name != "LABELWIRE_ONNXRUNTIME"
	})
	cmd.Env = append(cmd.Env, "LABELWIRE_PRECISION="+*precision, "LABELWIRE_RXNAV_URL=off")
	cmd.Stderr = os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// server is `labelwire up`.
type server struct {
	b     *testing.B
	dir   string
	pid   int
	kafka string
	api   *apiclient.Client
	stop  func()
}

func upCommand(dir string, flags ...string) *exec.Cmd {
	return command(context.Background(), dir, append([]string{"up", "--json", "--listen", "127.0.0.1:0", "--kafka-listen", "127.0.0.1:0"}, flags...)...)
}

// up starts a server, which lasts until stop or the end of the row.
func up(b *testing.B, dir string, flags ...string) *server {
	return launch(b, dir, upCommand(dir, flags...))
}

func upEmpty(b *testing.B, flags ...string) *server { return up(b, pgtest.DataDir(b), flags...) }

func launch(b *testing.B, dir string, cmd *exec.Cmd) *server {
	stdout, err := cmd.StdoutPipe()
	must(b, err)
	must(b, cmd.Start())
	s := &server{b: b, dir: dir, pid: cmd.Process.Pid}
	s.stop = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	b.Cleanup(s.stop)
	var addresses struct{ Kafka string }
	if err := json.NewDecoder(stdout).Decode(&addresses); err != nil {
		b.Fatalf("labelwire did not come up: %v", err)
	}
	socket, err := os.ReadFile(filepath.Join(dir, "server"))
	must(b, err)
	s.kafka, s.api = addresses.Kafka, apiclient.Socket(string(socket))
	return s
}

// ingest does what the command does, and waits until the labels are "answerable" or "indexed".
func (s *server) ingest(until string, paths ...string) time.Duration {
	ingest := files.Ingest{Client: s.api, Until: until, Report: func(r files.Result) error {
		if r.Failed() {
			return fmt.Errorf("%s: %s", r.File, r.Detail)
		}
		return nil
	}}
	return timed(func() { must(s.b, ingest.Run(s.b.Context(), paths)) })
}

func (s *server) ask(request schemas.Request) (answer schemas.Answer, took time.Duration) {
	took = timed(func() { must(s.b, s.api.Post(s.b.Context(), "/questions", request, &answer)) })
	if answer.Status == schemas.StatusError {
		s.b.Fatalf("%q: %s", request.Question, answer.Answer)
	}
	return answer, took
}

// warm has the models loaded, by a question on an invented label.
func (s *server) warm() {
	s.ingest("indexed", writeFile(s.b, s.b.TempDir(), "warm.xml", invent(warmLabel, 1, 1).XML()))
	s.ask(inventedQuestion(warmLabel, 0))
}

func writeFile(b *testing.B, dir, name string, content []byte) string {
	path := filepath.Join(dir, name)
	must(b, os.MkdirAll(dir, 0o755))
	must(b, os.WriteFile(path, content, 0o644))
	return path
}
