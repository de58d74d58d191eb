package faults

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/jackc/pgx/v5"
	"github.com/qdrant/go-client/qdrant"
	"github.com/rs/zerolog"

	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/kafkatest"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/index/qdranttest"
	"github.com/labelwire/labelwire/internal/semantic/llm/llmtest"
)

// services outlast a run. Workers reach each through a proxy, and the suite reaches it directly.
type services struct {
	kafka    *kafkatest.Broker
	postgres *postgres.Server
	disk     *disk
	qdrant   *qdrant.Client
	proxies  map[string]*toxiproxy.Proxy
	runs     int
}

func startServices(t *testing.T) *services {
	s := &services{proxies: map[string]*toxiproxy.Proxy{}}
	proxied := kafkatest.FreeAddr(t)
	s.proxies["Kafka"] = proxy(t, proxied)
	s.kafka = kafkatest.Start(t, kafkatest.Options{Listeners: []kafkatest.Listener{
		{Name: "PROXIED", Protocol: "PLAINTEXT", Addr: proxied, Advertised: s.proxies["Kafka"].Listen},
	}})

	config, client := qdranttest.Open(t)
	s.qdrant, s.proxies["Qdrant"] = client, proxy(t, hostOf(t, config.URL))
	s.proxies["the LLM"] = proxy(t, hostOf(t, llmtest.New(t, chooseFirstUnit).URL))

	// The managed server's port is fixed, so it gets a loopback address of its own.
	host := fmt.Sprintf("127.%d.%d.%d", 1+rand.N(250), rand.N(250), 1+rand.N(250))
	hba := filepath.Join(pgtest.DataDir(t), "hba")
	must(t, os.WriteFile(hba, []byte("local all all trust\nhost all all 127.0.0.0/8 trust\n"), 0o644))
	s.disk = newDisk(t)
	var err error
	s.postgres, err = postgres.Start(t.Context(), s.disk.dir, pgtest.Cache(), "listen_addresses="+host, "hba_file="+hba, "max_connections=300")
	must(t, err)
	t.Cleanup(s.postgres.Stop)
	s.proxies["Postgres"] = proxy(t, host+":5432")
	return s
}

// chooseFirstUnit is an LLM whose choice depends on the prompt alone.
func chooseFirstUnit(w http.ResponseWriter, r llmtest.Request) {
	var prompt struct{ Units []struct{ Number int } }
	if json.Unmarshal([]byte(r.User), &prompt) != nil || len(prompt.Units) == 0 {
		llmtest.Say(`{"units": [], "passages": []}`)(w, r)
		return
	}
	llmtest.Say(fmt.Sprintf(`{"units": [%d], "passages": []}`, prompt.Units[0].Number))(w, r)
}

// newDatabase returns a name that no run has had, for a database, a topic prefix and a Qdrant alias.
func (s *services) newDatabase(t *testing.T) string {
	s.runs++
	name := fmt.Sprint("run", s.runs)
	admin := func(statement string) {
		conn, err := pgx.Connect(context.Background(), s.postgres.URL("postgres"))
		must(t, err)
		defer conn.Close(context.Background())
		_, err = conn.Exec(context.Background(), statement)
		must(t, err)
	}
	admin("CREATE DATABASE " + name)
	t.Cleanup(func() { admin("DROP DATABASE " + name + " WITH (FORCE)") })
	return name
}

func proxy(t *testing.T, upstream string) *toxiproxy.Proxy {
	p := toxiproxy.NewProxy(toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop()), upstream, kafkatest.FreeAddr(t), upstream)
	must(t, p.Start())
	t.Cleanup(p.Stop)
	return p
}

func hostOf(t *testing.T, address string) string {
	u, err := url.Parse(address)
	must(t, err)
	return u.Host
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// disk is a small file system that can be filled. Mounting it takes root.
type disk struct{ dir string }

func newDisk(t *testing.T) *disk {
	d := &disk{dir: pgtest.DataDir(t)}
	if err := syscall.Mount("tmpfs", d.dir, "tmpfs", 0, "size=1g,mode=0711"); err != nil {
		testenv.Missing(t, "cannot mount a disk to fill, which takes root: "+err.Error())
	}
	t.Cleanup(func() { must(t, syscall.Unmount(d.dir, syscall.MNT_DETACH)) })
	return d
}

// fill leaves no room until the returned function is called, by shrinking the disk to what is in use.
func (d *disk) fill(t *testing.T) (free func()) {
	resize := func(size string) error { return syscall.Mount("", d.dir, "", syscall.MS_REMOUNT, "size="+size) }
	testenv.Eventually(t, "the disk is full", func() bool {
		var usage syscall.Statfs_t
		must(t, syscall.Statfs(d.dir, &usage))
		return resize(fmt.Sprint((usage.Blocks-usage.Bfree)*uint64(usage.Bsize))) == nil
	})
	return func() { must(t, resize("1g")) }
}

// killPostgres kills the managed server under dataDir, which its owner then starts again.
func killPostgres(t *testing.T, dataDir string) {
	files, err := filepath.Glob(filepath.Join(dataDir, "*", "postmaster.pid"))
	must(t, err)
	for _, file := range files {
		content, _ := os.ReadFile(file)
		first, _, _ := strings.Cut(string(content), "\n")
		// The file may name a server that has died, whose id another process could have by now.
		if command, _ := os.ReadFile("/proc/" + first + "/cmdline"); strings.Contains(string(command), dataDir) {
			pid, err := strconv.Atoi(first)
			must(t, err)
			must(t, syscall.Kill(pid, syscall.SIGKILL))
			return
		}
	}
	t.Log("Postgres was down already")
}
