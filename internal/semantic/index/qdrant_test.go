package index_test

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/qdrant/go-client/qdrant"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/internal/semantic/index/qdranttest"
)

func openQdrant(t *testing.T, config index.QdrantConfig, embedder scatter) *index.Qdrant {
	x, err := index.NewQdrant(config, embedder.ID)
	must(t, err)
	t.Cleanup(func() { x.Close() })
	return x
}

func expectPoints(t *testing.T, client *qdrant.Client, collection string, want uint64, conditions ...*qdrant.Condition) {
	t.Helper()
	got, err := client.Count(t.Context(), &qdrant.CountPoints{CollectionName: collection, Exact: new(true), Filter: &qdrant.Filter{Must: conditions}})
	if err != nil || got != want {
		t.Errorf("%d points match %v (%v), want %d", got, conditions, err, want)
	}
}

func TestQdrantPoints(t *testing.T) {
	config, client := qdranttest.Open(t)
	x := openQdrant(t, config, model)
	current := model.version("set", 2, append(numbered("passage %d", 9), "Pancreatitis has been reported.", "—"))
	other := model.version("other", 1, numbered("other %d", 3))
	other.RxCUI, other.Label.EffectiveDate, other.Label.GenericName, other.Label.Sections[0].TopLOINCCode = "", "", "", ""
	for _, v := range []index.Version{model.version("set", 1, numbered("old %d", 20)), other, current, current} {
		must(t, x.Put(t.Context(), v))
	}

	t.Run("are written once, and old ones removed", func(t *testing.T) {
		expectPoints(t, client, x.Collection(), 14)
	})
	t.Run("are found by each indexed field", func(t *testing.T) {
		info, err := client.GetCollectionInfo(t.Context(), x.Collection())
		must(t, err)
		for _, condition := range []*qdrant.Condition{
			qdrant.NewMatch("set_id", "set"), qdrant.NewMatch("drug", "zelvaprant"), qdrant.NewMatch("rxcui", "9001"), qdrant.NewMatch("loinc_code", "34068-7"),
			qdrant.NewDatetimeRange("effective_date", &qdrant.DatetimeRange{Gte: timestamppb.New(time.Date(2024, 3, 9, 0, 0, 0, 0, time.UTC))}),
		} {
			expectPoints(t, client, x.Collection(), 11, condition)
			if field := condition.GetField().GetKey(); info.GetPayloadSchema()[field].GetPoints() < 11 {
				t.Errorf("the index on %s is %v", field, info.GetPayloadSchema()[field])
			}
		}
	})
	t.Run("serve a hybrid query", func(t *testing.T) {
		points, err := client.Query(t.Context(), &qdrant.QueryPoints{
			CollectionName: x.Collection(), Query: qdrant.NewQueryRRF(&qdrant.Rrf{K: new(uint32(61))}), WithPayload: qdrant.NewWithPayload(true),
			Prefetch: []*qdrant.PrefetchQuery{
				{Query: qdrant.NewQueryDense(model.vector("passage 3")), Using: new("dense"), Limit: new(uint64(1))},
				{Query: qdrant.NewQuerySparse(index.Sparse("passages on pancreatitis")), Using: new("sparse"), Limit: new(uint64(1))},
			},
		})
		must(t, err)
		found := map[string]bool{}
		for _, point := range points {
			found[point.GetPayload()["text"].GetStringValue()] = true
		}
		if len(found) != 2 || !found["passage 3"] || !found["Pancreatitis has been reported."] {
			t.Errorf("found %v", found)
		}
	})
	t.Run("are made again after the collection is lost", func(t *testing.T) {
		holds := func() bool {
			ok, err := x.Holds(t.Context(), 11)
			must(t, err)
			return ok
		}
		must(t, client.DeleteCollection(t.Context(), x.Collection()))
		if name := model.search(t, x, current, "passage 3", 2); name != "in-process" || holds() {
			t.Errorf("the loss went unseen: served by %s", name)
		}
		must(t, x.Put(t.Context(), current))
		if name := model.search(t, x, current, "passage 3", 2); name != "qdrant" || !holds() {
			t.Errorf("not repaired: served by %s", name)
		}
	})
}

func TestQdrantKeepsModelsApartBehindAnAlias(t *testing.T) {
	config, client := qdranttest.Open(t)
	const next scatter = "model-b"
	a, b := openQdrant(t, config, model), openQdrant(t, config, next)
	texts := numbered("passage %d", 30)
	must(t, a.Put(t.Context(), model.version("set", 1, texts)))
	must(t, a.Put(t.Context(), model.version("more", 1, texts)))
	if name := next.search(t, b, next.version("set", 1, texts), "question", 3); name != "in-process" {
		t.Errorf("another model's collection served the question")
	}

	rewritten := next.version("set", 1, texts)
	rewritten.Pass = 2
	must(t, b.Put(t.Context(), next.version("stray", 1, texts[:4])))
	must(t, b.Put(t.Context(), rewritten))
	expectPoints(t, client, config.Alias, 60)
	must(t, b.Promote(t.Context(), 2))
	expectPoints(t, client, config.Alias, 30)
	if name := model.search(t, a, model.version("set", 1, texts), "question", 3); name != "qdrant" {
		t.Errorf("the first model lost its collection")
	}
}

func TestQdrantOverTLSWithAKey(t *testing.T) {
	// httptest has a certificate for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	must(t, err)
	file := filepath.Join(t.TempDir(), "tls.pem")
	must(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	url := "https://" + qdranttest.StandIn(t, "--tls", file, "--api-key", "sesame")
	v := model.version("set", 1, numbered("passage %d", 5))

	put := func(key string) error {
		return openQdrant(t, index.QdrantConfig{URL: url, Key: key}, model).Put(t.Context(), v)
	}
	if err := put("sesame"); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("with an unknown certificate: %v", err)
	}
	t.Setenv("CURL_CA_BUNDLE", file)
	if err := put("wrong"); err == nil || !strings.Contains(err.Error(), "LABELWIRE_QDRANT_KEY") {
		t.Errorf("with the wrong key: %v", err)
	}
	must(t, put("sesame"))
}

func TestQuestionsOutliveAnOutageOfQdrant(t *testing.T) {
	// An HTTP server is what a user reaches by naming the REST port.
	rest := httptest.NewServer(nil)
	defer rest.Close()
	var log bytes.Buffer
	x := openQdrant(t, index.QdrantConfig{URL: rest.URL, Log: slog.New(slog.NewTextHandler(&log, nil))}, model)
	v := model.version("set", 1, numbered("passage %d", 5))
	for range 3 {
		model.search(t, x, v, "question", 2)
	}
	if warnings := strings.Count(log.String(), "WARN"); warnings != 1 {
		t.Errorf("want one warning, got:\n%s", &log)
	}
	if err := x.Put(t.Context(), v); err == nil || !strings.Contains(err.Error(), "gRPC port") || !strings.Contains(err.Error(), "label set version 1") {
		t.Errorf("a write gave %v", err)
	}
}

func TestQdrantSettings(t *testing.T) {
	for _, url := range []string{"127.0.0.1", "127.0.0.1:7000", "http://[::1]:6334/", "https://localhost"} {
		openQdrant(t, index.QdrantConfig{URL: url}, model)
	}
	for _, config := range []index.QdrantConfig{
		{URL: "ftp://localhost"}, {URL: "http://"}, {URL: "localhost:99999"}, {URL: "http://localhost/dashboard"},
		{URL: "https://me:secret@localhost"}, {URL: "localhost", Alias: "a/b"},
	} {
		if _, err := index.NewQdrant(config, model.ID); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v gave %v", config, err)
		}
	}
}
