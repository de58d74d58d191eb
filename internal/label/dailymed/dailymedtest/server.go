// Package dailymedtest is a DailyMed on loopback, which can be given each fault that the real one is known for.
package dailymedtest

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

// Version is one published version of a label.
type Version struct {
	SetID   string
	Version int
	// Published is a day, as YYYY-MM-DD.
	Published string
	// Title is what the drug_name and labeler filters search.
	Title string
	// XML is served as it is, so it may belie the fields above. The default is Label(SetID, Version).
	XML []byte
	// NotInHistory leaves the version out of its set's history.
	NotInHistory bool
}

// Route names a kind of request.
type Route string

// The routes that are served.
const (
	Listing    Route = "listing"
	History    Route = "history"
	CurrentXML Route = "current XML"
	CurrentZIP Route = "current ZIP"
	VersionZIP Route = "version ZIP"
)

// Request is one request, as understood.
type Request struct {
	Route   Route
	SetID   string
	Version int
	Query   url.Values
	At      time.Time
}

// Fault replaces the reply to the requests that it matches. A zero field matches anything.
type Fault struct {
	Route   Route
	SetID   string
	Version int
	Page    int
	// Times is how often it strikes. Zero means until Heal.
	Times int
	Reply Reply
}

// Server is safe to change while it is being polled.
type Server struct {
	URL string

	mu       sync.Mutex
	sets     map[string][]Version // ascending
	loads    int
	pageSize int
	ignored  []string
	faults   []*Fault
	requests []Request
}

// New starts an empty DailyMed that lasts as long as the test.
func New(tb testing.TB) *Server {
	s := &Server{sets: map[string][]Version{}, pageSize: 100}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	tb.Cleanup(server.Close)
	s.URL = server.URL + "/dailymed"
	return s
}

// Client returns a client that does not keep to the rate limit.
func (s *Server) Client(tb testing.TB) *dailymed.Client {
	tb.Helper()
	client, err := dailymed.New(dailymed.Config{URL: s.URL, Spacing: 100 * time.Microsecond})
	testenv.Must(tb, err)
	return client
}

// Publish adds versions in one load of the database.
func (s *Server) Publish(versions ...Version) {
	s.change(func() {
		s.loads++
		for _, v := range versions {
			id := strings.ToLower(v.SetID)
			s.sets[id] = append(s.sets[id], v)
			slices.SortStableFunc(s.sets[id], func(a, b Version) int { return cmp.Compare(a.Version, b.Version) })
		}
	})
}

// Remove takes a set out of the listing, and makes its files answer 404.
func (s *Server) Remove(setID string) {
	s.change(func() {
		s.loads++
		delete(s.sets, setID)
	})
}

// SetPageSize lowers the most rows that a page holds.
func (s *Server) SetPageSize(n int) { s.change(func() { s.pageSize = n }) }

// Ignore makes the listing pass over these parameters in silence, until Heal.
func (s *Server) Ignore(parameters ...string) { s.change(func() { s.ignored = parameters }) }

// Break adds faults. The first that matches a request strikes.
func (s *Server) Break(faults ...Fault) {
	s.change(func() {
		for _, fault := range faults {
			s.faults = append(s.faults, &fault)
		}
	})
}

// Heal ends all faults.
func (s *Server) Heal() { s.change(func() { s.faults, s.ignored = nil, nil }) }

// Requests returns the requests so far on the given routes, or on all.
func (s *Server) Requests(routes ...Route) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool {
		return len(routes) > 0 && !slices.Contains(routes, r.Route)
	})
}

func (s *Server) change(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	request := understand(r.URL)
	var reply Reply
	s.change(func() {
		s.requests = append(s.requests, request)
		reply = s.strike(request)
	})
	proper := func(w http.ResponseWriter) { s.answer(w, r, request) }
	if reply == nil {
		proper(w)
		return
	}
	reply(w, r, proper)
}

func understand(address *url.URL) Request {
	query := address.Query()
	request := Request{Query: query, At: time.Now(), SetID: cmp.Or(query.Get("setid"), query.Get("setId"))}
	label, ofLabel := strings.CutPrefix(address.Path, "/dailymed/services/v2/spls/")
	switch {
	case address.Path == "/dailymed/services/v2/spls.json":
		request.Route = Listing
	case address.Path == "/dailymed/getFile.cfm":
		request.Route = VersionZIP
		request.Version, _ = strconv.Atoi(query.Get("version"))
	case address.Path == "/dailymed/downloadzipfile.cfm":
		request.Route = CurrentZIP
	case ofLabel && strings.HasSuffix(label, "/history.json"):
		request.Route, request.SetID = History, strings.TrimSuffix(label, "/history.json")
	case ofLabel && strings.HasSuffix(label, ".xml"):
		request.Route, request.SetID = CurrentXML, strings.TrimSuffix(label, ".xml")
	}
	request.SetID = strings.ToLower(request.SetID)
	return request
}

func (s *Server) strike(r Request) Reply {
	for i, f := range s.faults {
		if cmp.Or(f.Route, r.Route) != r.Route || cmp.Or(f.SetID, r.SetID) != r.SetID ||
			cmp.Or(f.Version, r.Version) != r.Version || f.Page != 0 && r.Query.Get("page") != strconv.Itoa(f.Page) {
			continue
		}
		if f.Times == 1 {
			s.faults = slices.Delete(s.faults, i, i+1)
		}
		f.Times--
		return f.Reply
	}
	return nil
}

// SetID returns the n-th of a series of invented set ids.
func SetID(n int) string { return fmt.Sprintf("d0000000-0000-4000-8000-%012d", n) }

// Label returns an invented label whose dose changes with each version.
func Label(setID string, version int) []byte {
	dose := fmt.Sprintf("The recommended dose is %d mg once daily.", version)
	return samples.Build(setID, version, "Examplol", samples.Section{Code: samples.Dosage, Title: "DOSAGE AND ADMINISTRATION", Text: dose})
}
