package model_test

import (
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/labelwire/labelwire/internal/platform/download"
	"github.com/labelwire/labelwire/internal/semantic/model"
)

// serveHub serves testdata as Hugging Face would: small files directly, and weights by a redirect to storage.
// The file named by damage arrives with a byte too many.
func serveHub(t *testing.T, damage string) (requests *atomic.Int32) {
	const commit = "0123456789abcdef0123456789abcdef01234567"
	requests = new(atomic.Int32)
	read := func(path string) ([]byte, []byte, error) {
		data, err := os.ReadFile(filepath.Join("testdata", path))
		if filepath.Base(path) == damage {
			return data, append(data, ' '), err
		}
		return data, data, err
	}
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, sent, _ := read(r.URL.Path)
		w.Header().Set("Etag", `"`+commit+`"`)
		_, _ = w.Write(sent)
	}))
	t.Cleanup(storage.Close)
	mux := http.NewServeMux()
	mux.HandleFunc("/{owner}/{name}/resolve/{revision}/{file...}", func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		file := r.PathValue("file")
		if file != "config.json" && r.PathValue("revision") != commit {
			t.Errorf("%s was not taken from the commit of config.json", r.URL)
		}
		path := r.PathValue("owner") + "/" + r.PathValue("name") + "/" + file
		data, sent, err := read(path)
		w.Header().Set("X-Repo-Commit", commit)
		switch {
		case err != nil:
			http.NotFound(w, r)
		case strings.Contains(file, "model."):
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
			http.Redirect(w, r, storage.URL+"/"+path, http.StatusFound)
		default:
			w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data))))
			_, _ = w.Write(sent)
		}
	})
	hub := httptest.NewServer(mux)
	t.Cleanup(hub.Close)
	t.Setenv("HF_ENDPOINT", hub.URL+"/")
	return requests
}

func expectMissing(t *testing.T, err error, piece string) {
	t.Helper()
	if _, ok := errors.AsType[*model.MissingError](err); !ok || !strings.Contains(err.Error(), piece) || !strings.Contains(err.Error(), "labelwire setup") {
		t.Errorf("got %v, want that %s is missing", err, piece)
	}
}

func TestFetchFromTheHub(t *testing.T) {
	requests, config := serveHub(t, ""), tinyConfig(t)
	set := open(t, config)
	_, err := set.Embedder.Embed(t.Context(), []string{"a"})
	expectMissing(t, err, "the embedder tiny/plain")
	expectMissing(t, set.Missing(), "the reranker tiny/pickled")

	// A process that is already running finds the models once another has fetched them.
	must(t, open(t, config).Fetch(t.Context(), model.Source{}))
	must(t, set.Missing())
	_, err = set.Embedder.Embed(t.Context(), []string{"a"})
	must(t, err)
	if fromFolder := withModel(t, "tiny/plain"); fromFolder.Embedder.ID() != set.Embedder.ID() {
		t.Errorf("one model has two ids: %s and %s", fromFolder.Embedder.ID(), set.Embedder.ID())
	}

	before := requests.Load()
	must(t, set.Fetch(t.Context(), model.Source{}))
	if requests.Load() != before {
		t.Error("installed models were asked for again")
	}
}

func TestFetchRepairsDamage(t *testing.T) {
	for _, pattern := range []string{"model.safetensors", "vocab.txt", "*.onnx", "*.onnx.data"} {
		config := tinyConfig(t)
		must(t, open(t, config).Fetch(t.Context(), model.Source{Folder: "testdata"}))
		files, _ := filepath.Glob(filepath.Join(config.Cache, "models/tiny--plain", pattern))
		must(t, os.WriteFile(files[0], []byte("junk"), 0o644))
		set := open(t, config)
		must(t, set.Fetch(t.Context(), model.Source{Folder: "testdata"}))
		_, err := set.Embedder.Embed(t.Context(), []string{"a"})
		if data, _ := os.ReadFile(files[0]); err != nil || string(data) == "junk" {
			t.Errorf("%s was not repaired (%v)", pattern, err)
		}
	}
}

func TestADamagedDownloadInstallsNothing(t *testing.T) {
	for _, file := range []string{"vocab.txt", "pytorch_model.bin"} {
		serveHub(t, file)
		config := tinyConfig(t)
		if err := open(t, config).Fetch(t.Context(), model.Source{}); !errors.Is(err, download.ErrChecksum) {
			t.Errorf("%s: got %v", file, err)
		}
		if left, _ := filepath.Glob(filepath.Join(config.Cache, "models/*/*")); len(left) > 0 {
			t.Errorf("%s: left behind %v", file, left)
		}
	}
}

func TestUnusableCheckpointsAreNamed(t *testing.T) {
	for _, c := range []struct{ repo, file, old, new, want string }{
		{"plain", "config.json", `"bert"`, `"mpnet"`, "mpnet model"},
		{"plain", "config.json", `"gelu"`, `"swish"`, "swish activation"},
		{"plain", "config.json", `"intermediate_size": 24`, `"intermediate_size": 32`, "intermediate.dense.weight has the shape"},
		{"plain", "config.json", `"num_hidden_layers": 2`, `"num_hidden_layers": 3`, "no encoder.layer.2"},
		{"plain", "config.json", `"BertModel"`, `"BertForSequenceClassification"`, "cannot embed"},
		{"plain", "config.json", "", "<html>", "config.json: invalid"},
		{"plain", "vocab.txt", "[CLS]", "[cls]", "no [CLS]"},
		{"plain", "vocab.txt", "[CLS]", "[CLS]\nextra", "the model knows"},
		{"plain", "model.safetensors", "", "version 1\noid sha256:0\nsize 1\n", "Git LFS"},
		{"first-token", "modules.json", "models.Pooling", "models.Dense", "models.Dense is not supported"},
		{"first-token", "1_Pooling/config.json", "cls_token", "max_tokens", "max_tokens"},
		{"pickled", "config.json", "BertForSequenceClassification", "BertModel", "cannot rerank"},
		{"pickled", "pytorch_model.bin", "", "junk", "pytorch_model.bin"},
	} {
		folder, config := t.TempDir(), tinyConfig(t)
		must(t, os.CopyFS(folder, os.DirFS("testdata/tiny")))
		if c.repo != "pickled" {
			config.Embedder = "tiny/" + c.repo
		}
		path := filepath.Join(folder, c.repo, c.file)
		content := c.new
		if data, _ := os.ReadFile(path); c.old != "" {
			content = strings.Replace(string(data), c.old, c.new, 1)
		}
		must(t, os.WriteFile(path, []byte(content), 0o644))
		err := open(t, config).Fetch(t.Context(), model.Source{Folder: folder})
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "tiny/"+c.repo) {
			t.Errorf("%s with %q: got %v, want %q", c.file, c.new, err, c.want)
		}
	}
}

func TestOtherWeightsCannotPassForADefaultModel(t *testing.T) {
	folder, config := t.TempDir(), tinyConfig(t)
	must(t, os.CopyFS(filepath.Join(folder, miniReranker), os.DirFS("testdata/tiny/pickled")))
	config.Reranker = ""
	if err := open(t, config).Fetch(t.Context(), model.Source{Folder: folder}); !errors.Is(err, download.ErrChecksum) {
		t.Errorf("got %v", err)
	}
}

func TestTheWindowNeedsNoRuntime(t *testing.T) {
	config := tinyConfig(t)
	config.Runtime = filepath.Join(config.Cache, "absent.so")
	set := open(t, config)
	must(t, set.Fetch(t.Context(), model.Source{Folder: "testdata"}))
	if window, err := set.Window(); err != nil || window.Limit() != 94 {
		t.Errorf("got %v, %v", window, err)
	}
	_, err := set.Reranker.Score(t.Context(), "a", []string{"b"})
	expectMissing(t, err, "ONNX Runtime")
}

func TestTheBiomedicalPresetNamesItsLicence(t *testing.T) {
	config := tinyConfig(t)
	config.Preset, config.Embedder = "biomedical", ""
	var said strings.Builder
	err := open(t, config).Fetch(t.Context(), model.Source{Folder: "testdata", Progress: &said})
	if err == nil || !strings.Contains(err.Error(), "S-PubMedBert") || !strings.Contains(said.String(), "non-commercial") {
		t.Errorf("got %v, after %q", err, &said)
	}
}

func TestBadSettings(t *testing.T) {
	for _, config := range []model.Config{
		{Preset: "large"}, {Precision: "fp16"}, {Threads: -1}, {Embedder: "../elsewhere"}, {Reranker: "no-owner"},
		{API: model.API{URL: "http://127.0.0.1:1/v1"}}, {Embedder: "m", API: model.API{URL: "127.0.0.1"}},
	} {
		if _, err := model.Open(config); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
}
