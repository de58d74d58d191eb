package rxnav_test

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/label/rxnav"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func related(concepts ...string) string {
	var rows []string
	for _, c := range concepts {
		f := strings.Fields(c)
		rows = append(rows, fmt.Sprintf(`{"rxcui":%q,"tty":%q,"name":%q}`, f[0], f[1], f[2]))
	}
	return `{"relatedGroup":{"rxcui":null,"conceptGroup":[{"tty":"MIN"},{"conceptProperties":[` + strings.Join(rows, ",") + `]}]}}`
}

func class(rxcui, relation, name string) string {
	return fmt.Sprintf(`{"minConcept":{"rxcui":%q},"rxclassMinConceptItem":{"className":%q},"rela":%q}`, rxcui, name, relation)
}

// replies is an invented RxNorm, in which testamol has a brand and a combination's brand, and doubleparin is two concepts.
var replies = map[string]string{
	"/version.json":                         `{"version":"01-Jan-2026"}`,
	"/rxcui.json?name=testamol&search=0":    `{"idGroup":{"rxnormId":["10"]}}`,
	"/rxcui.json?name=doubleparin&search=0": `{"idGroup":{"rxnormId":["20","21"]}}`,
	"/rxcui/10/properties.json":             `{"properties":{"tty":"IN"}}`,
	"/rxcui/20/properties.json":             `{"properties":{"tty":"IN"}}`,
	"/rxcui/21/properties.json":             `{"properties":{"tty":"IN"}}`,
	"/rxcui/10/related.json?tty=BN+PIN":     related("11 BN Solovex", "12 BN Duovex"),
	"/rxcui/11/related.json?tty=IN":         related("10 IN testamol"),
	"/rxcui/12/related.json?tty=IN":         related("10 IN testamol", "30 IN otherol"),
	"/ndcstatus.json":                       `{"ndcStatus":{"ndc11":"NDC","status":"ACTIVE","rxcui":"15"}}`,
	"/rxclass/class/byRxcui.json": `{"rxclassDrugInfoList":{"rxclassDrugInfo":[` + class("10", "has_epc", "Omega Blocker") + "," +
		class("13", "has_epc", "Sigma Blocker") + "," + class("10", "ci_with", "Tau Blocker") + `]}}`,
}

type service struct {
	url      string
	requests atomic.Int32
	fault    atomic.Pointer[http.HandlerFunc]
}

func newService(t *testing.T) *service {
	s := &service{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		if fault := s.fault.Load(); fault != nil {
			(*fault)(w, r)
			return
		}
		ndc := r.URL.Query().Get("ndc")
		reply := cmp.Or(replies[r.URL.RequestURI()], replies[r.URL.Path], "{}")
		if strings.HasPrefix(ndc, "000000001") {
			reply = strings.Replace(reply, "NDC", ndc, 1)
		}
		fmt.Fprint(w, reply)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func labels() [][]byte {
	text := []samples.Section{{Code: samples.Dosage, Title: "DOSAGE", Text: strings.Repeat("Take one. ", 200)}}
	return [][]byte{samples.Spec{Sections: text}.XML(), samples.Spec{Drug: "Doubleparin", NDC: "00000-002", Sections: text}.XML()}
}

func planOf(t *testing.T, system *apptest.System, text string) plan.Plan {
	t.Helper()
	planned, err := plan.NewPlanner(catalog.New(system.Pool), nil).Plan(t.Context(), schemas.Request{Question: text})
	if err != nil {
		t.Fatal(err)
	}
	return planned
}

func TestEnrichment(t *testing.T) {
	service, system := newService(t), apptest.Start(t)
	system.Ingest(labels()...)
	enricher, err := rxnav.New(system.Pool, service.url, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	enricher.Hurry()

	for name, fault := range map[string]http.HandlerFunc{
		"down":             func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"throttled":        func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
		"throttled as 200": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"error":"too many requests"}`) },
		"a web page":       func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `<html>`) },
	} {
		service.fault.Store(&fault)
		if done, err := enricher.Once(t.Context()); done != 0 || !errors.Is(err, rxnav.ErrUnavailable) {
			t.Errorf("%s: got %d, %v", name, done, err)
		}
		if len(planOf(t, system, "testamol dose").Targets) != 1 {
			t.Errorf("%s: the outage hid the label", name)
		}
	}

	service.fault.Store(nil)
	if _, err := enricher.Once(t.Context()); err != nil {
		t.Fatal(err)
	}
	for text, found := range map[string]bool{
		"dose of RxCUI 10": true, "dose of RxCUI 11": true, "dose of RxCUI 15": true, "Solovex dose": true, "omega blockers dose": true,
		"dose of RxCUI 12": false, "Duovex dose": false, "sigma blockers dose": false, "tau blockers dose": false, "dose of RxCUI 20": false,
	} {
		targets := planOf(t, system, text).Targets
		if found != (len(targets) == 1) || found && (targets[0].Choice.SetID != samples.SetID("Testamol") || targets[0].RxCUI != "10") {
			t.Errorf("%s: got %+v", text, targets)
		}
	}
	if preface := planOf(t, system, "Solovex dose").Preface; !strings.Contains(preface, "brand of testamol") {
		t.Errorf("a brand was swapped for its generic with only %q", preface)
	}
	if targets := planOf(t, system, "doubleparin dose").Targets; len(targets) != 1 || targets[0].RxCUI != "" {
		t.Errorf("one of two concepts was guessed: %+v", targets)
	}
	before := service.requests.Load()
	if _, err := enricher.Once(t.Context()); err != nil || service.requests.Load() != before {
		t.Errorf("it asked again: %v", err)
	}

	t.Run("up --enrich", func(t *testing.T) {
		if _, err := system.Pool.Exec(t.Context(), `TRUNCATE rxnav_lookups, catalog_links`); err != nil {
			t.Fatal(err)
		}
		config := system.Config
		config.DataDir, config.Poll.Enrich, config.Poll.RxNavURL = pgtest.DataDir(t), true, service.url
		second, err := app.Start(t.Context(), config, app.Serving([]string{"api"}), slog.New(slog.DiscardHandler))
		if err != nil {
			t.Fatal(err)
		}
		defer second.Close()
		testenv.Eventually(t, "the brand is known", func() bool { return len(planOf(t, system, "Solovex dose").Targets) == 1 })
	})
}
