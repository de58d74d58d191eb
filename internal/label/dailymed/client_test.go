package dailymed_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/label/dailymed"
	fake "github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

var first = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// catalogue serves sets 1 to n, published a day apart.
func catalogue(t *testing.T, n int) *fake.Server {
	server := fake.New(t)
	for i := 1; i <= n; i++ {
		server.Publish(fake.Version{SetID: fake.SetID(i), Version: 2, Published: first.AddDate(0, 0, i).Format(time.DateOnly)})
	}
	return server
}

func TestAtMostThreeRequestsASecond(t *testing.T) {
	t.Parallel()
	server := catalogue(t, 1)
	client, err := dailymed.New(dailymed.Config{URL: server.URL + "/services/v2/"})
	if err != nil {
		t.Fatal(err)
	}
	start := time.Now()
	var callers sync.WaitGroup
	for range 7 {
		callers.Go(func() {
			if _, err := client.Catalogue(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	for i, request := range server.Requests() {
		if after := request.At.Sub(start); after < time.Duration(i)*time.Second/3 {
			t.Errorf("request %d came after %s", i+1, after)
		}
	}
}

func TestRetryAfterHoldsBackEveryRequest(t *testing.T) {
	t.Parallel()
	server := catalogue(t, 1)
	client, start := server.Client(t), time.Now()
	server.Break(fake.Fault{Times: 1, Reply: fake.TooManyRequests(1)})
	if _, err := client.Catalogue(t.Context()); err != nil || time.Since(start) < time.Second {
		t.Errorf("got %v after %s", err, time.Since(start))
	}

	server.Break(fake.Fault{Times: 1, Reply: fake.TooManyRequests(600)})
	for range 2 {
		if _, err := client.Catalogue(t.Context()); !errors.Is(err, dailymed.ErrUnavailable) {
			t.Error(err)
		}
	}
	if n := len(server.Requests()); n != 3 {
		t.Errorf("made %d requests", n)
	}
}

func TestListingSurvivesALoadBetweenPages(t *testing.T) {
	server := catalogue(t, 7)
	server.SetPageSize(2)
	// Set 1 jumps from the last page to the first, which has been read already. The total stays the same.
	load := func() { server.Publish(fake.Version{SetID: fake.SetID(1), Version: 3, Published: "2026-02-01"}) }
	server.Break(fake.Fault{Page: 2, Times: 1, Reply: fake.After(load)}, fake.Fault{Page: 3, Times: 2, Reply: fake.Status(500)})
	listing, err := server.Client(t).List(t.Context(), dailymed.Filter{})
	if err != nil || len(listing.Entries) != 7 || listing.Entries[0].Version != 3 {
		t.Errorf("got %+v, %v", listing, err)
	}
}

func TestPartOfAListingIsAnError(t *testing.T) {
	replace := func(old, with string) fake.Reply {
		return fake.Rewrite(func(body []byte) []byte { return bytes.ReplaceAll(body, []byte(old), []byte(with)) })
	}
	for name, fault := range map[string]fake.Fault{
		"home page":       {Page: 2, Reply: fake.HomePage},
		"cut short":       {Page: 2, Reply: fake.CutShort},
		"other JSON":      {Page: 1, Reply: fake.Body([]byte(`{"error":"busy"}`))},
		"empty page":      {Page: 2, Reply: fake.EmptyListing},
		"too few pages":   {Reply: replace(`"total_pages":3`, `"total_pages":1`)},
		"row moved pages": {Page: 2, Reply: replace(fake.SetID(3), fake.SetID(5))},
		"too large":       {Reply: replace(`"data"`, strings.Repeat(" ", 5<<20)+`"data"`)},
	} {
		server := catalogue(t, 5)
		server.SetPageSize(2)
		server.Break(fault)
		if listing, err := server.Client(t).List(t.Context(), dailymed.Filter{}); !errors.Is(err, dailymed.ErrBadReply) {
			t.Errorf("%s: got %v, %v", name, listing, err)
		}
	}
}

func TestOddRowsSpoilOnlyThemselves(t *testing.T) {
	server := catalogue(t, 1)
	server.Publish(fake.Version{SetID: "../../other", Version: 1}, fake.Version{SetID: strings.ToUpper(fake.SetID(2)), Version: 1111777777})
	quote := func(body []byte) []byte {
		return regexp.MustCompile(`":(\d+)`).ReplaceAll(body, []byte(`":"$1"`))
	}
	server.Break(fake.Fault{Reply: fake.Rewrite(quote)})
	listing, err := server.Client(t).List(t.Context(), dailymed.Filter{})
	if err != nil || len(listing.Entries) != 2 || len(listing.Notes) != 1 {
		t.Fatalf("got %+v, %v", listing, err)
	}
	if got := listing.Entries[1]; got.SetID != fake.SetID(2) || got.Version != 1111777777 {
		t.Errorf("got %+v", got)
	}
}

func TestIgnoredFiltersAreNoticed(t *testing.T) {
	server := catalogue(t, 600)
	client, recent := server.Client(t), dailymed.Filter{Since: first.AddDate(0, 0, 598)}
	if listing, err := client.List(t.Context(), recent); err != nil || len(listing.Entries) != 3 || len(listing.Notes) != 0 {
		t.Fatalf("got %+v, %v", listing, err)
	}

	server.Ignore("published_date", "drug_name", "labeler", "ndc", "setid")
	listing, err := client.List(t.Context(), recent)
	if err != nil || len(listing.Entries) != 3 || len(listing.Notes) != 1 || len(server.Requests()) != 3 {
		t.Errorf("got %+v, %v in %d requests", listing, err, len(server.Requests()))
	}
	for _, filter := range []dailymed.Filter{{Drug: "examplol"}, {Labeler: "invented"}, {NDC: "1-2"}} {
		if _, err := client.List(t.Context(), filter); !errors.Is(err, dailymed.ErrFilterIgnored) {
			t.Errorf("%+v: got %v", filter, err)
		}
	}
	if _, _, err := client.Lookup(t.Context(), fake.SetID(1)); !errors.Is(err, dailymed.ErrFilterIgnored) {
		t.Error(err)
	}
}

func TestHistoryIsPagedSortedAndChecked(t *testing.T) {
	id, server := fake.SetID(1), catalogue(t, 1)
	server.SetPageSize(2)
	server.Publish(fake.Version{SetID: id, Version: 2, Published: "2026-03-01"}, fake.Version{SetID: id, Version: 100})
	client := server.Client(t)
	history, err := client.History(t.Context(), id)
	if err != nil || len(history) != 2 || history[0].Published.Month() != time.March || history[1].Version != 100 {
		t.Errorf("got %+v, %v", history, err)
	}
	another := fake.Rewrite(func(body []byte) []byte { return bytes.ReplaceAll(body, []byte(id), []byte(fake.SetID(2))) })
	for _, reply := range []fake.Reply{fake.BlankHistory, fake.None, another} {
		server.Break(fake.Fault{Times: 1, Reply: reply})
		if _, err := client.History(t.Context(), id); !errors.Is(err, dailymed.ErrBadReply) {
			t.Error(err)
		}
	}
}

func TestOnlyTheVersionAskedForIsReturned(t *testing.T) {
	id := fake.SetID(1)
	label := fake.Label(id, 2)
	for name, test := range map[string]struct {
		reply fake.Reply
		want  error
	}{
		"None":          {fake.None, dailymed.ErrBadReply},
		"redirect":      {fake.Redirect, dailymed.ErrBadReply},
		"home page":     {fake.HomePage, dailymed.ErrBadReply},
		"half a ZIP":    {fake.CutShort, dailymed.ErrBadReply},
		"half the XML":  {fake.Body(fake.Zip(label[:len(label)-30])), dailymed.ErrBadReply},
		"other set":     {fake.Body(fake.Zip(fake.Label(fake.SetID(2), 2))), dailymed.ErrBadReply},
		"other version": {fake.Body(fake.Zip(fake.Label(id, 3))), dailymed.ErrBadReply},
		"huge XML":      {fake.Body(fake.Zip(append(make([]byte, 65<<20), label...))), dailymed.ErrBadReply},
		"404":           {fake.Status(http.StatusNotFound), dailymed.ErrNotFound},
		"500":           {fake.Status(http.StatusInternalServerError), dailymed.ErrUnavailable},
		"broken off":    {fake.BreakOff, dailymed.ErrUnavailable},
		"hung up":       {fake.HangUp, dailymed.ErrUnavailable},
	} {
		server := catalogue(t, 1)
		client := server.Client(t)
		server.Break(fake.Fault{Reply: test.reply})
		if xml, err := client.Version(t.Context(), id, 2); !errors.Is(err, test.want) || xml != nil {
			t.Errorf("%s: got %v", name, err)
		}
		server.Heal()
		if xml, err := client.Version(t.Context(), id, 2); err != nil || !bytes.Equal(xml, label) {
			t.Errorf("after %s: got %v", name, err)
		}
	}
}

func TestAnOutageNeverLooksLikeARemoval(t *testing.T) {
	id, notFound := fake.SetID(1), fake.Status(http.StatusNotFound)
	unlisted := fake.Fault{Route: fake.Listing, SetID: id, Reply: fake.EmptyListing}
	for name, faults := range map[string][]fake.Fault{
		"healthy":           nil,
		"all 503":           {{Reply: fake.Status(http.StatusServiceUnavailable)}},
		"all 404":           {{Reply: notFound}},
		"only unlisted":     {unlisted},
		"only unserved":     {{Route: fake.CurrentXML, SetID: id, Reply: notFound}},
		"unlisted and None": {unlisted, {Route: fake.CurrentXML, SetID: id, Reply: fake.None}},
		"no files at all":   {unlisted, {Route: fake.CurrentXML, Reply: notFound}},
		"empty database":    {{Route: fake.Listing, Reply: fake.EmptyListing}, {Reply: notFound}},
	} {
		server := catalogue(t, 2)
		server.Break(faults...)
		if gone, _ := server.Client(t).Gone(t.Context(), id); gone {
			t.Errorf("%s counts as a removal", name)
		}
	}
	server := catalogue(t, 2)
	server.Remove(id)
	if gone, err := server.Client(t).Gone(t.Context(), id); !gone || err != nil {
		t.Errorf("a removed set: got %v, %v", gone, err)
	}
}

func TestRecordedReplies(t *testing.T) {
	replay := func(name string) *dailymed.Client {
		body, err := os.ReadFile(testenv.Shared(t, "services/dailymed/"+name))
		if err != nil {
			t.Fatal(err)
		}
		server := fake.New(t)
		server.Break(fake.Fault{Reply: fake.Body(body)})
		return server.Client(t)
	}
	for name, want := range map[string]int{"spls_phenylephrine_otc_nda.json": 6, "spls_empty.json": 0} {
		if listing, err := replay(name).List(t.Context(), dailymed.Filter{}); err != nil || len(listing.Entries) != want {
			t.Errorf("%s: got %+v, %v", name, listing, err)
		}
	}
	history, err := replay("history_eliquis.json").History(t.Context(), "e9481622-7cc6-418a-acb6-c5450daae9b0")
	if err != nil || len(history) != 28 || fmt.Sprint(history[27].Version, " ", history[27].Published.Format(time.DateOnly)) != "30 2025-05-05" {
		t.Errorf("got %+v, %v", history, err)
	}
	if _, err := replay("getfile_rogaine_v1.zip").Version(t.Context(), "1b5e2860-6855-4a65-8bbc-e064172a1adf", 1); err != nil {
		t.Error(err)
	}
}
