package faults

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv/kafkatest"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

const (
	// sessionTimeout is short, so that a paused worker soon loses its partitions.
	sessionTimeout = 3 * time.Second
	patience       = 4 * time.Minute
)

// run is one installation of labelwire, from empty until it is checked.
type run struct {
	*services
	t *testing.T
	// name is that of its database and its Qdrant alias. prefix starts its topics.
	name, prefix string
	// broker and database are reached directly.
	broker, database string
	dataDisk         *disk

	apiURL   string
	api      *apiclient.Client
	workers  []*worker
	dailymed *dailymedtest.Server
	proxies  map[string]*toxiproxy.Proxy

	sent sent
	// endFlood is nil unless there is one. calm is when the last version was sent and the last other fault ended.
	endFlood    func()
	calm        time.Time
	cohort      int
	poisonLabel bool

	mu sync.Mutex
	// hooks holds the bodies that the receiver got, by webhook-id.
	hooks map[string][]string
}

// newRun starts what the two kinds of installation have in common, and returns the flags that they share.
func newRun(t *testing.T, s *services) (*run, []string) {
	r := &run{services: s, t: t, name: s.newDatabase(t), dailymed: dailymedtest.New(t), hooks: map[string][]string{}}
	r.prefix, r.apiURL = r.name+".", "http://"+kafkatest.FreeAddr(t)
	r.api = apiclient.Remote(r.apiURL, "", &http.Transport{DisableKeepAlives: true})
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		id := request.Header.Get("webhook-id")
		r.hooks[id] = append(r.hooks[id], string(body))
	}))
	t.Cleanup(receiver.Close)
	r.proxies = map[string]*toxiproxy.Proxy{
		"Qdrant": s.proxies["Qdrant"], "the LLM": s.proxies["the LLM"],
		"DailyMed": proxy(t, hostOf(t, r.dailymed.URL)), "the webhook receiver": proxy(t, hostOf(t, receiver.URL)),
	}
	return r, []string{
		"up", "--topic-prefix", r.prefix, "--workers", "2", "--model-threads", "1",
		"--qdrant", "http://" + r.proxies["Qdrant"].Listen, "--qdrant-alias", r.name,
		"--llm-url", "http://" + r.proxies["the LLM"].Listen + "/v1", "--llm-model", "first-unit",
		"--dailymed-url", "http://" + r.proxies["DailyMed"].Listen + "/dailymed", "--rxnav-url", "off",
		"--poll-interval", "2s", "--poll-since", yesterday(),
	}
}

// startCluster runs each stage in two processes, and two pollers, on Apache Kafka.
func startCluster(t *testing.T, s *services, binary string) *run {
	r, flags := newRun(t, s)
	r.broker, r.dataDisk = s.kafka.Addr, s.disk
	r.database = s.postgres.URL(r.name)
	r.proxies["Kafka"], r.proxies["Postgres"] = s.proxies["Kafka"], s.proxies["Postgres"]
	const labels, queries = "parse,chunk,detect,recheck,notify,poll", "retrieve,extract,validate,embed,upsert"
	for _, w := range [][3]string{
		{"api", "api", hostOf(t, r.apiURL)},
		{"labels-1", labels, "127.0.0.1:0"}, {"labels-2", labels, "127.0.0.1:0"},
		{"queries-1", queries, "127.0.0.1:0"}, {"queries-2", queries, "127.0.0.1:0"},
	} {
		r.workers = append(r.workers, startWorker(t, w[0], binary, append(flags[:len(flags):len(flags)],
			"--only", w[1], "--listen", w[2], "--data", pgtest.DataDir(t),
			"--kafka", r.proxies["Kafka"].Listen, "--partitions", "2", "--session-timeout", sessionTimeout.String(),
			"--postgres", "postgres://labelwire@"+r.proxies["Postgres"].Listen+"/"+r.name+"?sslmode=disable&application_name="+w[0],
		)...))
	}
	return r
}

// startEmbedded runs one process, on its own broker and Postgres.
func startEmbedded(t *testing.T, s *services, binary string) *run {
	r, flags := newRun(t, s)
	r.broker, r.dataDisk = kafkatest.FreeAddr(t), newDisk(t)
	r.database = "postgres://labelwire@/postgres?port=5432&host=" + r.dataDisk.dir + "/postgres-socket"
	r.workers = []*worker{startWorker(t, "all", binary, append(flags,
		"--poll", "--data", r.dataDisk.dir, "--listen", hostOf(t, r.apiURL), "--kafka-listen", r.broker)...)}
	return r
}

func yesterday() string { return time.Now().AddDate(0, 0, -1).Format(time.DateOnly) }

// insist tries until it succeeds, as a client must.
func (r *run) insist(what string, try func(context.Context) error) bool {
	for deadline := time.Now().Add(patience); r.t.Context().Err() == nil; time.Sleep(200 * time.Millisecond) {
		ctx, cancel := context.WithTimeout(r.t.Context(), 30*time.Second)
		err := try(ctx)
		cancel()
		if err == nil {
			return true
		}
		if time.Now().After(deadline) {
			r.t.Errorf("could not %s: %v", what, err)
			break
		}
	}
	return false
}

func (r *run) sql(ctx context.Context, use func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(ctx, r.database)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return use(conn)
}

// skipWaits brings forward the timers that are minutes long: webhook retries and leases, and the check on Qdrant.
func (r *run) skipWaits(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `
		UPDATE webhooks SET busy_until = least(busy_until, now() + interval '3 s');
		UPDATE webhook_deliveries SET due_at = now() WHERE state = 'pending' AND due_at > now()`)
	if err == nil {
		_, err = conn.Exec(ctx, postgres.SignalSQL, "reindex")
	}
	return err
}

// backlog names the work that is not done, or is empty.
func backlog(ctx context.Context, conn *pgx.Conn) (string, error) {
	rows, _ := conn.Query(ctx, `
		SELECT stage || ' ' || state || coalesce(': ' || error, '') FROM tasks WHERE state <> 'dead'
		UNION SELECT 'outbox' FROM outbox
		UNION SELECT 'audit' FROM audit WHERE seq IS NULL
		UNION SELECT 'webhooks' FROM webhook_deliveries WHERE state = 'pending'`)
	waiting, err := pgx.CollectRows(rows, pgx.RowTo[string])
	return strings.Join(waiting, "; "), err
}
