package notify_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/spf13/pflag"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/app/status"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/change/webhook"
	"github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
	"github.com/labelwire/labelwire/producers/dailymed"
	"github.com/labelwire/labelwire/producers/files"
	"github.com/labelwire/labelwire/schemas"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type message struct {
	Type, Text string
	Data       schemas.Change
}

// receiver keeps the messages that the standard's own library accepts. While it is down, it drops each connection.
type receiver struct {
	down atomic.Bool
	mu   sync.Mutex
	hook webhook.Webhook
	got  []message
}

func subscribe(t *testing.T, api *apiclient.Client, order webhook.NewWebhook) *receiver {
	r := new(receiver)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		if r.down.Load() {
			panic(http.ErrAbortHandler)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		var m message
		body, _ := io.ReadAll(request.Body)
		verifier, err := standardwebhooks.NewWebhook(r.hook.Secret)
		if err == nil {
			err = errors.Join(verifier.Verify(body, request.Header), json.Unmarshal(body, &m))
		}
		if err != nil {
			t.Errorf("%s refused a message: %v", order.Name, err)
		}
		r.got = append(r.got, m)
	}))
	t.Cleanup(server.Close)
	r.mu.Lock()
	defer r.mu.Unlock()
	order.URL = server.URL
	must(t, api.Post(t.Context(), "/webhooks", order, &r.hook))
	return r
}

func (r *receiver) messages() []message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.got)
}

func undelivered(t *testing.T, api *apiclient.Client) webhook.DeliveryCounts {
	var report status.Report
	must(t, api.Get(t.Context(), "/status", nil, &report))
	return report.Deliveries
}

func addWatchlist(t *testing.T, api *apiclient.Client, name, kind, value string, edit watchlist.WatchEdit) {
	edit.Add = []watchlist.WatchItem{{Kind: kind, Value: value}}
	must(t, api.Call(t.Context(), http.MethodPatch, "/watchlists/"+name, nil, edit, nil))
}

func TestUnderAServer(t *testing.T) {
	source := dailymedtest.New(t)
	s := apptest.Start(t, "--dailymed-url", source.URL, "--rxnav-url", "off")
	quiet := func() {
		s.Settle()
		testenv.Eventually(t, "all is delivered", func() bool { return undelivered(t, s.API) == webhook.DeliveryCounts{} })
	}
	addWatchlist(t, s.API, "set", watchlist.SetID, samples.VeltrazorSetID, watchlist.WatchEdit{})
	addWatchlist(t, s.API, "term", watchlist.Drug, "zelvaprant", watchlist.WatchEdit{Terms: []string{"hiccups"}})
	desk := subscribe(t, s.API, webhook.NewWebhook{Name: "desk", Watchlist: "set"})
	term := subscribe(t, s.API, webhook.NewWebhook{Name: "term", Watchlist: "term"})
	chat := subscribe(t, s.API, webhook.NewWebhook{Name: "chat", Format: webhook.Slack, Category: schemas.CategoryPackaging})
	s.Ingest(samples.Veltrazor(1))

	t.Run("a receiver that was down gets the signed change", func(t *testing.T) {
		desk.down.Store(true)
		s.Ingest(samples.Veltrazor(2))
		s.Ingest(samples.Veltrazor(3))
		testenv.Eventually(t, "one has failed and the other has both", func() bool {
			return undelivered(t, s.API).Retrying == 1 && len(chat.messages()) == 2
		})
		desk.down.Store(false)
		quiet()
		got := desk.messages()
		if len(got) != 1 || got[0].Type != "labelwire.label.changed" || got[0].Data.ToVersion != 2 || got[0].Data.Category != schemas.CategorySafety {
			t.Errorf("got %+v", got)
		}
		var log paging.Page[webhook.Delivery]
		must(t, s.API.Get(t.Context(), "/webhooks/desk/deliveries", nil, &log))
		if attempts := log.Items[0].Attempts; attempts[0].Error == "" || attempts[len(attempts)-1].Status != http.StatusOK {
			t.Errorf("the log has %+v", log.Items)
		}
		if text := chat.messages()[0].Text; !strings.Contains(strings.ToLower(text), "pancreatitis") || len(term.messages()) > 0 {
			t.Errorf("the chat got %q, and the list of other terms %+v", text, term.messages())
		}
	})

	t.Run("a watch follows the replacement, and finds terms in a change too large for its event", func(t *testing.T) {
		heir := samples.Spec{Drug: "Zelvaprant", SetID: samples.SetID("heir"), Replaces: samples.VeltrazorSetID}
		heir.Sections = []samples.Section{{Code: samples.Warnings, Title: "WARNINGS", Text: "Falls occur."}}
		s.Ingest(heir.XML())
		heir.Version = 2
		heir.Sections[0].Text = "Hiccups occur" + strings.Repeat(" "+strings.Repeat("very", 200), 400) + "."
		s.Ingest(heir.XML())
		quiet()
		got := term.messages()
		if last := got[len(got)-1].Data; last.SetID != heir.SetID || !last.Truncated {
			t.Errorf("the last message is of %s, truncated: %v", last.ID, last.Truncated)
		}
		if got := desk.messages(); got[len(got)-1].Data.SetID != heir.SetID {
			t.Errorf("the last message is of %s", got[len(got)-1].Data.ID)
		}
	})

	t.Run("the feed has what the webhook got", func(t *testing.T) {
		body, err := s.API.Do(t.Context(), http.MethodGet, "/changes.atom", url.Values{"watchlist": {"set"}}, "", nil)
		must(t, err)
		defer body.Close()
		var feed struct {
			Titles []string `xml:"http://www.w3.org/2005/Atom entry>title"`
		}
		must(t, xml.NewDecoder(body).Decode(&feed))
		if n := len(feed.Titles); n != len(desk.messages()) || !strings.HasSuffix(feed.Titles[n-1], "safety change, v1 to v2") {
			t.Errorf("got %q", feed.Titles)
		}
	})

	t.Run("a watchlist that a webhook follows stays", func(t *testing.T) {
		err := s.API.Call(t.Context(), http.MethodDelete, "/watchlists/set", nil, nil, nil)
		if problem, ok := errors.AsType[*apiclient.Error](err); !ok || problem.Status != http.StatusConflict {
			t.Errorf("got %v", err)
		}
	})

	t.Run("a poll keeps to its watchlists", func(t *testing.T) {
		today := time.Now().UTC().Format(time.DateOnly)
		source.Publish(dailymedtest.Version{SetID: dailymedtest.SetID(1), Version: 1, Published: today, Title: "ORVEXA TABLET [ALDER]"},
			dailymedtest.Version{SetID: dailymedtest.SetID(2), Version: 1, Published: today, Title: "PELMIDONE TABLET [ALDER]"})
		addWatchlist(t, s.API, "unknown", watchlist.Class, "no such blockers", watchlist.WatchEdit{})
		if err := s.API.Post(t.Context(), "/polls", dailymed.PollOrder{Watchlists: []string{"unknown"}}, nil); err == nil || len(source.Requests()) > 0 {
			t.Errorf("a list that names nothing gave %v, and %d requests", err, len(source.Requests()))
		}
		addWatchlist(t, s.API, "polled", watchlist.Drug, "Orvexa 5 mg", watchlist.WatchEdit{})
		must(t, s.API.Post(t.Context(), "/polls", dailymed.PollOrder{Watchlists: []string{"polled"}}, nil))
		for n, want := range map[int]bool{1: true, 2: false} {
			if err := s.API.Get(t.Context(), "/labels/"+dailymedtest.SetID(n), nil, nil); (err == nil) != want {
				t.Errorf("label %d: %v", n, err)
			}
		}
	})
}

func TestACommandTriesEachWebhookOnce(t *testing.T) {
	modeltest.Open(t)
	var config app.Config
	flags := pflag.NewFlagSet("test", pflag.ContinueOnError)
	config.Bind(flags)
	must(t, flags.Parse([]string{"--data", pgtest.DataDir(t), "--postgres", pgtest.URL(t)}))
	own, err := app.Start(t.Context(), config, app.Ingesting, slog.New(slog.DiscardHandler))
	must(t, err)
	defer own.Close()
	api := own.Client()
	defer api.Close()

	well, dead := subscribe(t, api, webhook.NewWebhook{Name: "well"}), subscribe(t, api, webhook.NewWebhook{Name: "dead"})
	dead.down.Store(true)
	for version := 1; version <= 2; version++ {
		path := filepath.Join(t.TempDir(), "label.xml")
		must(t, os.WriteFile(path, samples.Veltrazor(version), 0o600))
		ingest := files.Ingest{Client: api, Report: func(files.Result) error { return nil }}
		must(t, errors.Join(ingest.Run(t.Context(), []string{path}), api.Finish(t.Context())))
	}
	if counts := undelivered(t, api); len(well.messages()) != 1 || counts != (webhook.DeliveryCounts{Retrying: 1}) {
		t.Errorf("delivered %d, and left %+v", len(well.messages()), counts)
	}
	dead.down.Store(false)
	must(t, api.Post(t.Context(), "/webhooks/dead/redeliver", struct{}{}, nil))
	if len(dead.messages()) != 1 {
		t.Error("the redelivery waits for a server")
	}
}
