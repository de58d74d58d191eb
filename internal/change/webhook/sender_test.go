package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus/testutil"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type rig struct {
	*testing.T
	pool   *pgxpool.Pool
	sender *Sender
	logged bytes.Buffer
}

func start(t *testing.T) *rig {
	r := &rig{T: t, pool: pgtest.Pool(t)}
	r.sender = NewSender(r.pool, slog.New(slog.NewTextHandler(&r.logged, nil)))
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// hook adds a webhook with a receiver of its own, and queues changes for it. Each is queued twice.
func (r *rig) hook(name string, changes int, receive http.HandlerFunc) Webhook {
	server := httptest.NewServer(receive)
	r.Cleanup(server.Close)
	hook, err := Add(r.Context(), r.pool, NewWebhook{Name: name, URL: server.URL + "/hush?token=hush"})
	r.must(err)
	for i := range 2 * changes {
		change := schemas.Change{ID: strconv.Itoa(i / 2), Event: schemas.EventChanged}
		r.must(Queue(r.Context(), r.pool, hook, change, change, nil))
	}
	return hook
}

func (r *rig) counts(name string) DeliveryCounts {
	hook, err := Get(r.Context(), r.pool, name)
	r.must(err)
	return hook.DeliveryCounts
}

func (r *rig) expect(name string, want DeliveryCounts) {
	r.Helper()
	if got := r.counts(name); got != want {
		r.Fatalf("%s has %+v, want %+v", name, got, want)
	}
}

func (r *rig) log(name string) []Delivery {
	log, err := Log(r.Context(), r.pool, name, "", 0, 100)
	r.must(err)
	return log
}

func answering(status *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) }
}

func TestRetriesEndAndRedeliveryStartsAfresh(t *testing.T) {
	r := start(t)
	var status atomic.Int32
	status.Store(500)
	r.hook("a", 1, answering(&status))
	for range 2 {
		r.must(r.sender.Once(t.Context()))
	}
	for try, wait := range schedule {
		d := r.log("a")[0]
		if left := d.DueAt.Sub(d.Attempts[try].Time); len(d.Attempts) != try+1 || left < wait || left > wait+wait/10+time.Minute {
			t.Fatalf("after try %d: %d attempts, and the next in %s", try, len(d.Attempts), left)
		}
		_, err := r.pool.Exec(t.Context(), `UPDATE webhook_deliveries SET due_at = now()`)
		r.must(errors.Join(err, r.sender.Once(t.Context()), r.sender.drain(t.Context(), "a", false)))
	}
	r.expect("a", DeliveryCounts{Failed: 1})
	r.must(testutil.CollectAndCompare(r.sender, strings.NewReader(`
# HELP labelwire_webhook_deliveries Changes that are not delivered: waiting, retrying or failed.
# TYPE labelwire_webhook_deliveries gauge
labelwire_webhook_deliveries{state="failed",webhook="a"} 1
labelwire_webhook_deliveries{state="retrying",webhook="a"} 0
labelwire_webhook_deliveries{state="waiting",webhook="a"} 0
# HELP labelwire_webhook_failures_total Attempts by this process at a delivery that failed.
# TYPE labelwire_webhook_failures_total counter
labelwire_webhook_failures_total{webhook="a"} 14
`)))

	status.Store(204)
	if _, err := Redeliver(t.Context(), r.pool, "a", []int64{99}); !errors.Is(err, apierr.ErrNotFound) {
		t.Errorf("an unknown delivery gave %v", err)
	}
	_, err := Redeliver(t.Context(), r.pool, "a", nil)
	r.must(errors.Join(err, r.sender.Once(t.Context())))
	if d := r.log("a")[0]; d.State != Delivered || len(d.Attempts) != len(schedule)+2 {
		t.Errorf("got %+v", d)
	}
}

func TestAHungEndpointHoldsUpNoOther(t *testing.T) {
	r := start(t)
	hanging := make(chan struct{}, 10)
	r.hook("hung", 3, func(_ http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(io.Discard, request.Body)
		hanging <- struct{}{}
		<-request.Context().Done()
	})
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	for range 2 {
		running.Go(func() { NewSender(r.pool, slog.New(slog.DiscardHandler)).Run(ctx, postgres.NewSignals()) })
	}
	<-hanging
	var order []string
	var mu sync.Mutex
	r.hook("well", 5, func(_ http.ResponseWriter, request *http.Request) {
		var p struct{ Data schemas.Change }
		_ = json.NewDecoder(request.Body).Decode(&p)
		mu.Lock()
		defer mu.Unlock()
		order = append(order, p.Data.ID)
	})
	testenv.Eventually(t, "the well one has all", func() bool { return r.counts("well") == DeliveryCounts{} })
	stop()
	running.Wait()
	if !slices.Equal(order, []string{"0", "1", "2", "3", "4"}) || len(hanging) > 0 {
		t.Errorf("two senders delivered %v, and called the hung endpoint %d more times", order, len(hanging))
	}
	// The attempt that the shutdown cut short does not count.
	r.expect("hung", DeliveryCounts{Waiting: 3})
}

func TestAnEndpointThatComesBackGetsEverything(t *testing.T) {
	r := start(t)
	var status atomic.Int32
	status.Store(503)
	r.hook("a", 3, answering(&status))
	r.must(r.sender.Once(t.Context()))
	r.expect("a", DeliveryCounts{Waiting: 2, Retrying: 1})
	status.Store(200)
	r.must(r.sender.drain(t.Context(), "a", false))
	r.expect("a", DeliveryCounts{})
}

func TestWhatEndpointsAskFor(t *testing.T) {
	r := start(t)
	var gone atomic.Int32
	var followed atomic.Bool
	gone.Store(410)
	r.hook("gone", 2, answering(&gone))
	r.hook("busy", 2, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(429)
	})
	r.hook("moved", 1, func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/elsewhere" {
			followed.Store(true)
			return
		}
		http.Redirect(w, request, "/elsewhere", http.StatusTemporaryRedirect)
	})
	for range 2 {
		r.must(r.sender.Once(t.Context()))
	}
	r.expect("gone", DeliveryCounts{Waiting: 1, Retrying: 1})
	r.expect("busy", DeliveryCounts{Waiting: 1, Retrying: 1})
	r.expect("moved", DeliveryCounts{Retrying: 1})
	if left := time.Until(*r.log("busy")[1].DueAt); left < 9*time.Minute || followed.Load() {
		t.Errorf("the retry is due in %s; a redirect was followed: %v", left, followed.Load())
	}

	gone.Store(200)
	_, err := Edit(t.Context(), r.pool, "gone", WebhookEdit{Paused: new(false)})
	r.must(errors.Join(err, r.sender.drain(t.Context(), "gone", false)))
	r.expect("gone", DeliveryCounts{})
}

func TestSecrets(t *testing.T) {
	r := start(t)
	var trusted atomic.Value
	first := r.hook("a", 0, func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if verifier, err := standardwebhooks.NewWebhook(trusted.Load().(string)); err != nil || verifier.Verify(body, request.Header) != nil {
			panic(http.ErrAbortHandler)
		}
	})
	accepts := func(secret string, want bool) {
		t.Helper()
		trusted.Store(secret)
		if d, err := r.sender.Test(t.Context(), "a"); err != nil || (d.State == Delivered) != want {
			t.Errorf("got %+v, %v; want delivered: %v", d, err, want)
		}
	}
	accepts(first.Secret, true)
	accepts(newSecret(), false)
	second, err := Edit(t.Context(), r.pool, "a", WebhookEdit{RotateSecret: true})
	r.must(err)
	accepts(first.Secret, true)
	accepts(second.Secret, true)
	_, err = r.pool.Exec(t.Context(), `UPDATE webhooks SET old_secret_end = now()`)
	r.must(err)
	accepts(first.Secret, false)
	r.expect("a", DeliveryCounts{})

	hooks, err := List(t.Context(), r.pool, "", 0)
	r.must(err)
	steps, err := audit.Steps(t.Context(), r.pool, "webhook:a")
	r.must(err)
	shown, err := json.Marshal([]any{hooks, steps, r.log("a"), r.logged.String()})
	r.must(err)
	if text := string(shown); len(steps) != 7 || r.logged.Len() == 0 || strings.Contains(text, "hush") || strings.Contains(text, "whsec_") {
		t.Errorf("a secret shows, or a record is missing, in %s", text)
	}
}

func TestSlackGetsOneMessageASecond(t *testing.T) {
	r := start(t)
	var times []time.Time
	r.hook("chat", 2, func(http.ResponseWriter, *http.Request) { times = append(times, time.Now()) })
	_, err := r.pool.Exec(t.Context(), `UPDATE webhooks SET format = 'slack'`)
	r.must(errors.Join(err, r.sender.Once(t.Context())))
	if r.expect("chat", DeliveryCounts{}); times[1].Sub(times[0]) < time.Second {
		t.Errorf("the messages came at %v", times)
	}
}

func TestDigestsCoverEachDayOnce(t *testing.T) {
	r := start(t)
	for _, every := range []string{Daily, Weekly} {
		_, err := Add(t.Context(), r.pool, NewWebhook{Name: every, URL: "mailto:desk@example.com", Digest: every})
		r.must(err)
	}
	_, err := r.pool.Exec(t.Context(), `UPDATE webhooks SET digest_through = '2026-03-04'`)
	r.must(err)
	// The 9th is a Monday, and nothing runs on the 7th or 8th.
	for _, day := range []int{5, 6, 6, 9, 10} {
		r.must(QueueDigests(t.Context(), r.pool, time.Date(2026, 3, day, 0, 1, 0, 0, time.UTC)))
	}
	for name, want := range map[string][]string{Daily: {"2026-03-09", "2026-03-06 to 2026-03-08", "2026-03-05"}, Weekly: {"2026-03-05 to 2026-03-08"}} {
		if log := r.log(name); !slices.EqualFunc(log, want, func(d Delivery, days string) bool { return d.Title == "Label changes, "+days+": 0 major of 0" }) {
			t.Errorf("%s: got %+v", name, log)
		}
	}
	// With no mail server, each is kept and tried again.
	r.must(r.sender.Once(t.Context()))
	if r.expect(Weekly, DeliveryCounts{Retrying: 1}); !strings.Contains(r.log(Weekly)[0].Attempts[0].Error, "--smtp-url") {
		t.Errorf("got %+v", r.log(Weekly))
	}
}
