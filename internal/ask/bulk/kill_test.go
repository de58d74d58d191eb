package bulk_test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/ask/bulk"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
	"github.com/labelwire/labelwire/schemas"
)

var killRows = flag.Int("rows", 10_000, "the size of the job that is killed twice")

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		serve(os.Args[2:])
		return
	}
	pgtest.Main(m)
}

// serve is the process that gets killed. It prints its address, and otherwise ends when its parent does.
func serve(args []string) {
	config := app.Config{Listen: "127.0.0.1:0", KafkaListen: "127.0.0.1:0"}
	flags := pflag.NewFlagSet("serve", pflag.ExitOnError)
	config.Bind(flags)
	_ = flags.Parse(args)
	logger := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	running, err := app.Start(context.Background(), config, app.Serving(nil), logger)
	if err != nil {
		log.Fatal(err)
	}
	defer running.Close()
	fmt.Println(running.URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func startServer(t *testing.T, args ...string) (api *apiclient.Client, pid int, kill func()) {
	t.Helper()
	cmd := exec.Command(os.Args[0], append([]string{"serve"}, args...)...)
	cmd.Stderr = t.Output()
	_, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	kill = sync.OnceFunc(func() {
		t.Logf("peak memory: %d MiB", peakMiB(cmd.Process.Pid))
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	t.Cleanup(kill)
	address, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	return apiclient.Remote(strings.TrimSpace(address), "", http.DefaultTransport), cmd.Process.Pid, kill
}

func TestAJobKilledTwiceHasOneAnswerForEachRow(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes minutes")
	}
	modeltest.Open(t)
	database := pgtest.URL(t)
	args := []string{"--data", pgtest.DataDir(t), "--postgres", database}
	api, _, kill := startServer(t, args...)
	j := submit(t, api, cheapSheet(*killRows), nil)
	// Asking without waiting leaves the feeding to the server.
	reach := func(settled int) {
		for moved, last := time.Now(), j.Settled; j.Settled < settled; time.Sleep(20 * time.Millisecond) {
			check(t, api.Get(t.Context(), "/jobs/"+j.ID, nil, &j))
			if j.Settled != last {
				moved, last = time.Now(), j.Settled
			}
			if time.Since(moved) > time.Minute {
				t.Fatalf("the job is stuck at %+v", j)
			}
		}
	}
	for third := 1; third <= 2; third++ {
		reach(third * j.Rows / 3)
		kill()
		if t.Logf("killed at %d of %d", j.Settled, j.Rows); j.State != bulk.Running {
			t.Fatal("the job ended before it could be killed")
		}
		api, _, kill = startServer(t, args...)
	}
	reach(j.Rows)

	ids := map[string]bool{}
	for i, r := range fetch(t, api, await(t, api, j), nil) {
		if r.Ref != strconv.Itoa(i) || r.Status != schemas.StatusRefused || !strings.Contains(r.Question, " "+r.Ref+" ") || ids[r.ID] {
			t.Fatalf("row %d has %+v", i, r)
		}
		ids[r.ID] = true
	}
	pool, err := postgres.Connect(t.Context(), database)
	check(t, err)
	defer pool.Close()
	for _, from := range []string{"questions", "answers", "audit WHERE body::json->>'kind' = 'validate'"} {
		if n := count(t, pool, from); n != *killRows {
			t.Errorf("%s: %d for %d rows", from, n, *killRows)
		}
	}
}
