package dailymed_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	client "github.com/labelwire/labelwire/internal/label/dailymed"
	fake "github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/producers/dailymed"
)

var (
	all  = dailymed.Request{AllGaps: true}
	down = fake.Fault{Reply: fake.Status(http.StatusServiceUnavailable)}
)

func TestFirstPollIsSilentAndLaterOnesCatchUp(t *testing.T) {
	w := newWorld(t)
	w.publish("2026-01-05", 1, 1).publish("2026-01-06", 2, 4).publish("2026-03-01", 2, 5).publish("2026-03-02", 3, 1)
	w.expect(all, "2.5 quiet, 3.1 quiet")
	w.expect(all, "")

	// Two months of downtime. Versions 6 and 9 came and went, set 1 is revised, and set 4 is new.
	w.publish("2026-03-03", 2, 6, 9).publish("2026-03-20", 1, 2).publish("2026-04-01", 4, 1, 2).publish("2026-05-01", 2, 10)
	w.expect(all, "1.1 quiet, 1.2, 2.6, 2.9, 2.10, 4.1, 4.2")

	// A row can be dated before the load that brought it.
	w.publish("2026-04-28", 5, 1)
	w.expect(all, "5.1")
	if got := len(w.server.Requests(fake.VersionZIP, fake.CurrentXML, fake.CurrentZIP)); got != 10 {
		t.Errorf("10 versions took %d downloads", got)
	}
}

func TestSinceCannotOpenAHole(t *testing.T) {
	w := newWorld(t)
	w.publish("2026-01-01", 1, 1).publish("2026-01-10", 2, 1)
	w.expect(dailymed.Request{Since: day("2026-01-10")}, "2.1 quiet")
	w.publish("2026-02-01", 3, 1).publish("2026-03-01", 4, 1)
	w.expect(dailymed.Request{Since: day("2026-03-01")}, "4.1")
	w.expect(all, "3.1")
	w.expect(dailymed.Request{Since: day("2025-01-01")}, "1.1 quiet")
	if scope := w.coverage().Scopes[0]; scope.Since != "2025-01-01" || scope.Through != "2026-03-01" || scope.Good != 4 {
		t.Errorf("coverage is %+v", scope)
	}
}

func TestPollsByDrugAndSetID(t *testing.T) {
	w := newWorld(t)
	w.publish("2020-01-01", 1, 1, 3).publish("2026-01-01", 9, 1)
	w.server.Publish(fake.Version{SetID: fake.SetID(2), Version: 7, Published: "2021-01-01", Title: "Otherol"})
	w.expect(dailymed.Request{SetIDs: []string{strings.ToUpper(fake.SetID(1))}}, "1.3 quiet")
	otherol := dailymed.Request{Drugs: []string{" Otherol "}}
	w.expect(otherol, "2.7 quiet")

	w.server.Publish(fake.Version{SetID: fake.SetID(3), Version: 1, Published: "2026-01-02", Title: "Otherol"})
	w.publish("2026-01-02", 1, 4)
	w.expect(dailymed.Request{Drugs: []string{"OTHEROL HCL 5 MG TAB"}}, "3.1")

	// Version 4 is newer than the stored one, so not even a poll for history may hush it.
	w.server.Ignore("setid")
	w.server.SetPageSize(1)
	w.server.Publish(fake.Version{SetID: fake.SetID(8), Version: 1, Published: "2026-01-03"})
	w.expect(dailymed.Request{SetIDs: []string{fake.SetID(1)}, History: true}, "1.1, 1.4")
}

func TestOneBadScopeDoesNotHoldUpAnother(t *testing.T) {
	w := newWorld(t)
	w.publish("2026-01-01", 1, 1).publish("2026-01-01", 2, 1)
	w.server.Ignore("drug_name")
	report, err := w.poller.Poll(t.Context(), dailymed.Request{Drugs: []string{"otherol"}, SetIDs: []string{fake.SetID(1)}})
	if !errors.Is(err, client.ErrFilterIgnored) || summary(report) != "1.1 quiet" {
		t.Errorf("got %s, %v", summary(report), err)
	}
}

func TestEveryObtainableVersionIsStoredOnceAndNoWrongOne(t *testing.T) {
	w := newWorld(t)
	for set := 1; set <= 9; set++ {
		w.publish("2026-01-01", set, 1, 3)
	}
	w.server.Publish(fake.Version{SetID: fake.SetID(9), Version: 4, Published: "2026-01-01", NotInHistory: true})
	w.server.SetPageSize(4)
	w.server.Ignore("published_date")
	id, notFound := fake.SetID, fake.Status(http.StatusNotFound)
	w.server.Break(
		fake.Fault{Route: fake.Listing, Page: 2, Times: 2, Reply: fake.TooManyRequests(0)},
		fake.Fault{SetID: id(1), Times: 3, Reply: fake.BreakOff},
		fake.Fault{SetID: id(2), Route: fake.History, Reply: fake.BlankHistory},
		fake.Fault{SetID: id(3), Version: 3, Reply: fake.Redirect},
		fake.Fault{SetID: id(4), Version: 3, Reply: fake.Status(http.StatusInternalServerError)},
		fake.Fault{SetID: id(4), Route: fake.CurrentXML, Reply: fake.None},
		fake.Fault{SetID: id(5), Version: 1, Reply: fake.Body(fake.Zip(fake.Label(id(5), 3)))},
		fake.Fault{SetID: id(6), Version: 1, Reply: fake.Body(fake.Zip(fake.Label(id(77), 1)))},
		fake.Fault{SetID: id(7), Version: 1, Reply: fake.Body([]byte("PK\x00\xff"))},
		fake.Fault{SetID: id(8), Version: 3, Reply: notFound},
		fake.Fault{SetID: id(8), Route: fake.CurrentXML, Reply: fake.Body(fake.Label(id(8), 1))},
		fake.Fault{SetID: id(8), Route: fake.CurrentZIP, Reply: fake.HomePage},
	)
	report, err := w.poller.Poll(t.Context(), dailymed.Request{History: true})
	got := strings.ReplaceAll(summary(report), " quiet", "")
	if want := "1.1, 1.3, 2.1, 2.3, 3.1, 3.3, 4.1, 4.3, 5.3, 6.3, 7.3, 8.1, 9.1, 9.3, 9.4"; err != nil || got != want {
		t.Fatalf("got %s, %v", got, err)
	}
	w.expectGaps("5.1 6.1 7.1 8.3")

	w.server.Heal()
	w.expect(dailymed.Request{}, "") // not yet due
	w.expect(all, "5.1, 6.1, 7.1, 8.3")
	w.expectGaps("")
}

func TestGapBacksOffBlocksNothingAndCanBeFilledFromAFile(t *testing.T) {
	w := newWorld(t)
	w.publish("2026-01-01", 1, 1).expect(all, "1.1 quiet")
	w.publish("2026-01-02", 1, 2, 3)
	w.server.Break(fake.Fault{Version: 2, Reply: fake.Status(http.StatusNotFound)})
	w.expect(all, "1.3")
	w.exec(`UPDATE poll_items SET retry_at = now()`)
	w.expect(dailymed.Request{}, "")
	if gap := w.coverage().Gaps[0]; gap.Attempts != 2 || time.Until(gap.RetryAt).Round(time.Minute) != 30*time.Minute || !strings.Contains(gap.Error, "404") {
		t.Errorf("the gap is %+v", gap)
	}
	w.ingest(1, 2)
	w.expectGaps("")
	w.server.Heal()
	w.expect(all, "")
}

func TestNoPollIsGoodUntilADownloadWorksOrItsGapIsAcknowledged(t *testing.T) {
	w := newWorld(t)
	w.publish("2026-01-01", 1, 1).expect(all, "1.1 quiet")
	w.publish("2026-01-02", 1, 2)
	w.server.Break(fake.Fault{Version: 2, Reply: fake.None}, fake.Fault{Route: fake.CurrentXML, Reply: fake.None}, fake.Fault{Route: fake.CurrentZIP, Reply: fake.None})
	for range 2 {
		if _, err := w.poller.Poll(t.Context(), dailymed.Request{}); !errors.Is(err, dailymed.ErrNoDownload) {
			t.Fatalf("got %v", err)
		}
	}
	if scope := w.coverage().Scopes[0]; scope.Good != 1 || scope.Failed != 2 {
		t.Errorf("got %+v", scope)
	}
	w.expect(dailymed.Request{Drugs: []string{"otherol"}}, "")
	for _, bad := range []poll.GapAcknowledgement{{SetID: fake.SetID(1), Version: 2, Reason: " "}, {SetID: fake.SetID(1), Version: 1, Reason: "stored"}} {
		if poll.Acknowledge(t.Context(), w.poller.Pool, bad) == nil {
			t.Errorf("%+v was taken", bad)
		}
	}
	w.must(poll.Acknowledge(t.Context(), w.poller.Pool, poll.GapAcknowledgement{SetID: fake.SetID(1), Version: 2, Reason: "the labeler withdrew it"}))
	w.expect(all, "")
	if w.expectGaps(""); !strings.Contains(w.coverage().Acknowledged[0].String(), "the labeler withdrew it") {
		t.Errorf("got %+v", w.coverage())
	}
	w.server.Heal()
	w.expect(all, "1.2")
}

func TestBrokenHistoryStaysAGapWhereGuessesCannotCoverIt(t *testing.T) {
	w := newWorld(t)
	w.publish("2026-01-01", 1, 1).expect(all, "1.1 quiet")
	w.publish("2026-01-02", 1, 2, 99, 100)
	w.server.Break(fake.Fault{Route: fake.History, Reply: fake.BlankHistory})
	w.expect(all, "1.99, 1.100")
	w.expectGaps("1.100")
	downloads := len(w.server.Requests(fake.VersionZIP))
	w.expect(all, "")
	w.server.Heal()
	w.expect(all, "1.2")
	w.expectGaps("")
	if more := len(w.server.Requests(fake.VersionZIP)) - downloads; more != 1 {
		t.Errorf("%d more downloads", more)
	}
}

func TestOutageInTheMiddleLosesNothingAndMakesNoGaps(t *testing.T) {
	w := newWorld(t)
	w.publish("2026-01-01", 1, 1).publish("2026-01-01", 2, 1).publish("2026-01-01", 3, 1)
	w.server.Break(fake.Fault{SetID: fake.SetID(1), Times: 1, Reply: fake.After(func() { w.server.Break(down) })})
	report, err := w.poller.Poll(t.Context(), all)
	if !errors.Is(err, client.ErrUnavailable) || summary(report) != "1.1 quiet" {
		t.Fatalf("got %s, %v", summary(report), err)
	}
	if c := w.coverage(); c.GapCount != 0 || c.Waiting != 2 || c.Scopes[0].LastGood != nil || !strings.Contains(c.Scopes[0].LastError, "503") {
		t.Errorf("coverage is %+v", c)
	}
	w.server.Heal()
	w.expect(all, "2.1 quiet, 3.1 quiet")
}

func TestVersionThatWasNotPublishedIsFetchedAgain(t *testing.T) {
	w := newWorld(t)
	w.publish("2026-01-01", 1, 1)
	ctx, stop := context.WithCancel(t.Context())
	w.server.Break(fake.Fault{Route: fake.VersionZIP, Times: 1, Reply: fake.After(stop)})
	if _, err := w.poller.Poll(ctx, all); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	w.expect(all, "1.1 quiet")
}

func TestPollersAtOnceDownloadNothingTwice(t *testing.T) {
	w := newWorld(t)
	for set := 1; set <= 10; set++ {
		w.publish("2026-01-01", set, 1)
	}
	var pollers sync.WaitGroup
	for range 3 {
		poller := *w.poller
		poller.Client = w.server.Client(t)
		pollers.Go(func() {
			if _, err := poller.Poll(t.Context(), all); err != nil {
				t.Error(err)
			}
		})
	}
	pollers.Wait()
	if got := len(w.server.Requests(fake.VersionZIP)); got != 10 {
		t.Errorf("10 versions took %d downloads", got)
	}
}

func TestRemovalNeedsTwoPollsAndCanBeUndone(t *testing.T) {
	for name, request := range map[string]dailymed.Request{
		"all":  all,
		"drug": {Drugs: []string{"examplol"}},
		"set":  {SetIDs: []string{fake.SetID(1)}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.publish("2026-01-01", 1, 1).publish("2026-01-02", 2, 1)
			w.ingest(3, 1) // never on DailyMed
			w.poll(request)
			w.server.Remove(fake.SetID(1))
			w.server.Break(down)
			_, _ = w.poller.Poll(t.Context(), request)
			w.server.Heal()

			for i, want := range []string{"[]", "[1 false]", "[1 false]"} {
				if w.poll(request); fmt.Sprint(w.listings) != want {
					t.Fatalf("after poll %d: %v", i+1, w.listings)
				}
			}
			w.publish("2026-01-01", 1, 1).expect(request, "")
			if fmt.Sprint(w.listings) != "[1 false 1 true]" {
				t.Error(w.listings)
			}
		})
	}
}

func TestLabelThatIsBackByTheNextPollWasNotRemoved(t *testing.T) {
	w := newWorld(t)
	w.publish("2026-01-02", 2, 1)
	for range 2 {
		w.publish("2026-01-01", 1, 1).poll(all)
		w.server.Remove(fake.SetID(1))
		if report := w.poll(all); len(report.Missing) != 1 || len(w.listings) > 0 {
			t.Fatalf("got %+v, %v", report, w.listings)
		}
	}
}

func TestLabelsFromFilesAreCheckedDaily(t *testing.T) {
	// With few stored labels each is looked up; with more than the listing has pages, that is read instead.
	for stored, lookups := range map[int]int{2: 2, 9: 0} {
		w := newWorld(t)
		w.server.SetPageSize(2)
		w.publish("2026-06-01", 99, 1)
		for set := 1; set <= 12; set++ {
			w.publish("2020-01-01", set, 1)
			if set <= stored {
				w.ingest(set, 1)
			}
		}
		w.publish("2021-01-01", 2, 2, 3)
		w.expect(all, "99.1 quiet, 2.2, 2.3")
		w.expect(all, "")
		if got := w.lookups(); got != lookups {
			t.Errorf("%d stored labels took %d lookups", stored, got)
		}
		w.server.Remove(fake.SetID(1))
		w.exec(`UPDATE poll_sets SET checked_at = now() - interval '25 hours'`)
		w.poll(all)
		if w.poll(all); fmt.Sprint(w.listings) != "[1 false]" {
			t.Errorf("with %d stored labels: %v", stored, w.listings)
		}
	}
}

func TestAgeMetricCountsOnlyGoodPolls(t *testing.T) {
	w := newWorld(t)
	registry := prometheus.NewRegistry()
	registry.MustRegister(dailymed.Metrics(w.poller.Pool))
	age := func() float64 {
		families, err := registry.Gather()
		if err != nil || len(families) == 0 {
			return -1
		}
		return families[0].Metric[0].Gauge.GetValue()
	}
	never := age()
	w.publish("2026-01-01", 1, 1).poll(all)
	w.exec(`UPDATE polls SET finished_at = finished_at - interval '1 hour'`)
	w.server.Break(down)
	_, _ = w.poller.Poll(t.Context(), all)
	stale := age()
	w.server.Heal()
	w.poll(all)
	if fresh := age(); never != -1 || stale < 3600 || fresh < 0 || fresh > 60 {
		t.Errorf("ages: %v, %v, %v", never, stale, fresh)
	}
}

func TestEveryOutlastsFailuresAndKeepsToWhatIsAskedFor(t *testing.T) {
	w := newWorld(t)
	w.publish("2026-01-01", 1, 1).publish("2026-01-01", 2, 1).ingest(2, 1)
	w.server.Break(fake.Fault{Times: 1, Reply: fake.HomePage})
	ctx, stop := context.WithCancel(t.Context())
	var loop sync.WaitGroup
	loop.Go(func() {
		round := 0
		w.poller.Every(ctx, time.Millisecond, func(context.Context) (dailymed.Request, bool, error) {
			if round++; round == 1 {
				return all, false, nil
			}
			return dailymed.Request{SetIDs: []string{fake.SetID(2)}}, true, nil
		}, slog.New(slog.DiscardHandler))
	})
	testenv.Eventually(t, "two good polls", func() bool { c := w.coverage(); return len(c.Scopes) > 0 && c.Scopes[0].Good >= 2 })
	stop()
	loop.Wait()
	if downloads := w.server.Requests(fake.VersionZIP); len(downloads) != 0 || len(w.coverage().Scopes) != 1 {
		t.Errorf("downloaded %v for %+v", downloads, w.coverage().Scopes)
	}
}

func TestBadOrdersAreRefused(t *testing.T) {
	for _, order := range []dailymed.PollOrder{
		{Drugs: []string{" "}}, {Labelers: []string{"a\x00b"}}, {SetIDs: []string{"../x"}}, {Since: "2999-01-01"}, {Since: "today"},
	} {
		if _, err := order.Request(); err == nil {
			t.Errorf("%+v passed", order)
		}
	}
}

func TestAWithdrawnDraftIsFetchedFromDailyMed(t *testing.T) {
	w := newWorld(t)
	w.ingest(1, 2)
	w.publish("2026-01-01", 1, 2).expect(all, "")
	w.exec(`DELETE FROM label_versions`)
	w.exec(`DELETE FROM label_texts`)
	w.exec(`DELETE FROM sources`)
	w.must(poll.WantAgain(t.Context(), w.poller.Pool, fake.SetID(1), 2, "the draft's hash"))
	w.expect(dailymed.Request{}, "1.2")
}
