package model_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/semantic/model"
)

func withAPI(t *testing.T, handler http.HandlerFunc) *model.Set {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return open(t, model.Config{Cache: t.TempDir(), Embedder: "embed-1.5", Reranker: "tiny/pickled", API: model.API{URL: server.URL + "/v1/", Key: "sesame"}})
}

func TestEmbeddingsAPI(t *testing.T) {
	set := withAPI(t, func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Model string
			Input []string
		}
		err := json.NewDecoder(r.Body).Decode(&request)
		if err != nil || r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer sesame" ||
			request.Model != "embed-1.5" || len(request.Input) > 32 || slices.Contains(request.Input, "") {
			t.Errorf("%s with %+v (%v)", r.URL, request, err)
		}
		// Not normalised, and not in order.
		var data []any
		for i, text := range slices.Backward(request.Input) {
			data = append(data, map[string]any{"index": i, "embedding": []int{len(text), 1}})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	})
	texts := make([]string, 70)
	for i := range texts {
		texts[i] = strings.Repeat("x", i)
	}
	vectors, err := set.Embedder.Embed(t.Context(), texts)
	must(t, err)
	for i := range texts {
		x, y := float64(vectors[i][0]), float64(vectors[i][1])
		if math.Abs(math.Hypot(x, y)-1) > 1e-6 || math.Round(x/y) != float64(max(i, 1)) {
			t.Errorf("text %d has the vector %v", i, vectors[i])
		}
	}

	must(t, set.Fetch(t.Context(), model.Source{Folder: "testdata"}))
	if window, err := set.Window(); err != nil || window.Limit() != 46 {
		t.Errorf("the window is %v (%v), want half of the reranker's", window, err)
	}
	if other := withAPI(t, nil); other.Embedder.ID() == set.Embedder.ID() {
		t.Errorf("two servers share the id %s", set.Embedder.ID())
	}
}

func TestABadReplyGivesNoVectors(t *testing.T) {
	const first = `{"data":[{"index":0,"embedding":[1,0]}`
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{429, `{"error":{"message":"slow down"}}`, "slow down"},
		{200, `<html>`, "invalid character"},
		{200, first + `]}`, "1 vectors for 2 texts"},
		{200, first + `,{"index":0,"embedding":[0,1]}]}`, "repeated"},
		{200, first + `,{"index":2,"embedding":[0,1]}]}`, "out of range"},
		{200, first + `,{"index":1,"embedding":[0,0]}]}`, "length 0"},
		{200, first + `,{"index":1,"embedding":[0,1,0]}]}`, "of 2 and of 3"},
	} {
		set := withAPI(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		_, err := set.Embedder.Embed(t.Context(), []string{"a", "b"})
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "embed-1.5") {
			t.Errorf("%s gave %v", c.body, err)
		}
	}
}
