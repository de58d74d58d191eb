package app

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/change/email"
	"github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/label/rxnav"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/broker"
	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/internal/semantic/llm"
	"github.com/labelwire/labelwire/internal/semantic/model"
	poller "github.com/labelwire/labelwire/producers/dailymed"
	"github.com/labelwire/labelwire/topics"
)

// Config holds the settings that every command takes.
type Config struct {
	DataDir, Cache string
	Postgres       string
	Kafka          []string
	KafkaSecurity  broker.Security
	TopicPrefix    string
	Partitions     int
	Replication    int
	Retention      time.Duration
	SessionTimeout time.Duration
	Workers        int
	LiveFor        time.Duration
	CaseRetention  time.Duration
	Threshold      float64
	// Calibration is the path of a file that `eval --calibrate` wrote.
	Calibration string
	// Offer is how many characters of a label an LLM is offered.
	Offer int

	// Listen and KafkaListen apply to `up` only.
	Listen, KafkaListen string
	CloseBroker         bool

	HTTP   HTTPConfig
	Model  model.Config
	Qdrant index.QdrantConfig
	LLM    llm.Config
	Poll   PollConfig
	Mail   email.Config
}

// Bind declares the settings as flags, and gives them their defaults.
func (c *Config) Bind(flags *pflag.FlagSet) {
	cache, _ := model.DefaultCache()
	flags.StringVar(&c.DataDir, "data", defaultDataDir(), "folder for the embedded database and broker")
	flags.StringVar(&c.Cache, "cache", cache, "folder for models and runtimes")
	flags.StringVar(&c.Postgres, "postgres", "", "URL of an outside Postgres, in place of the managed one")
	flags.StringSliceVar(&c.Kafka, "kafka", nil, "addresses of an outside Kafka cluster, in place of the embedded broker")
	c.KafkaSecurity.Bind(flags)
	flags.StringVar(&c.TopicPrefix, "topic-prefix", topics.DefaultPrefix, "start of the names of topics and consumer groups")
	flags.IntVar(&c.Partitions, "partitions", 6, "partitions of each topic that is created on an outside cluster")
	flags.IntVar(&c.Replication, "replication", -1, "replicas of each such topic; -1 takes the cluster's default")
	flags.DurationVar(&c.Retention, "retention", 7*24*time.Hour, "how long each topic that is created keeps its records")
	flags.DurationVar(&c.SessionTimeout, "session-timeout", 20*time.Second, "how long a killed worker keeps its partitions on an outside cluster")
	flags.IntVar(&c.Workers, "workers", min(runtime.GOMAXPROCS(0), 8), "events that each stage handles at once")
	flags.DurationVar(&c.LiveFor, "live-for", 0, "withdraw answers after this long, such as 2160h; by default they stay live")
	c.HTTP.bind(flags)
	flags.DurationVar(&c.CaseRetention, "case-retention", 24*time.Hour, "erase a guideline conversation this long after its last message")
	c.bindModels(flags)
	bindLLM(&c.LLM, flags)
	flags.IntVar(&c.Offer, "llm-offer", labelqa.DefaultOffer, "characters of a label that the LLM may choose from; a token is about four")
	flags.StringVar(&c.Calibration, "calibration", "", "file from eval --calibrate that makes the confidence a probability for another reranker")
	flags.Float64Var(&c.Threshold, "confidence-threshold", rank.DefaultThreshold, "least confidence at which a label is quoted; below it, the question is refused")
	c.Poll.bind(flags)
	c.Mail.Bind(flags)
}

// HTTPConfig holds the settings of the listener that `up` opens.
type HTTPConfig struct {
	RequireKeys, PublicMetrics bool
	TLSCert, TLSKey            string
}

func (c *HTTPConfig) bind(flags *pflag.FlagSet) {
	flags.BoolVar(&c.RequireKeys, "require-keys", false, "need API keys on loopback too, as behind a proxy; any other address always needs them")
	flags.BoolVar(&c.PublicMetrics, "public-metrics", false, "serve /metrics without a key")
	flags.StringVar(&c.TLSCert, "tls-cert", "", "serve HTTPS with the certificate chain in this PEM file")
	flags.StringVar(&c.TLSKey, "tls-key", "", "PEM file with the private key of --tls-cert")
}

// PollConfig holds the settings for polling.
type PollConfig struct {
	DailyMedURL, RxNavURL string
	Interval              time.Duration

	// On, Enrich and Order apply to `up` only.
	On, Enrich bool
	Order      poller.PollOrder
}

func (c *PollConfig) bind(flags *pflag.FlagSet) {
	flags.StringVar(&c.DailyMedURL, "dailymed-url", dailymed.DefaultURL, "base address of DailyMed")
	flags.StringVar(&c.RxNavURL, "rxnav-url", rxnav.DefaultURL, `base address of RxNav, which gives names and classes, or "off"`)
	flags.DurationVar(&c.Interval, "poll-interval", time.Hour, "time between polls")
}

func (c *Config) bindModels(flags *pflag.FlagSet) {
	m := &c.Model
	flags.StringVar(&m.Preset, "model-preset", "default", "embedder and reranker: default, or biomedical (for non-commercial use only)")
	flags.StringVar(&m.Embedder, "embedder", "", "BERT model on Hugging Face, or model at --embeddings-url, in place of the preset's")
	flags.StringVar(&m.Reranker, "reranker", "", "BERT cross-encoder on Hugging Face, in place of the preset's")
	flags.StringVar(&m.Precision, "precision", model.Int8, "int8, or fp32, which is slower and matches the models' reference to five places")
	flags.IntVar(&m.Threads, "model-threads", 0, "cores that the models and backfills may use; 0 is all")
	flags.StringVar(&m.Runtime, "onnxruntime", "", "ONNX Runtime library, in place of the one that setup fetches")
	flags.StringVar(&m.API.URL, "embeddings-url", "", "base URL of an OpenAI-compatible API that serves --embedder")
	flags.StringVar(&m.API.Key, "embeddings-key", "", "API key for --embeddings-url")
	flags.StringVar(&c.Qdrant.URL, "qdrant", "", "gRPC address of Qdrant, such as http://localhost:6334; https:// for TLS")
	flags.StringVar(&c.Qdrant.Key, "qdrant-key", "", "API key for --qdrant")
	flags.StringVar(&c.Qdrant.Alias, "qdrant-alias", "labelwire", "alias of the collection in Qdrant, and the start of its name")
}

// OpenModels returns the models that the settings choose. It loads nothing.
func (c Config) OpenModels() (*model.Set, error) {
	c.Model.Cache, c.Model.Encoder = c.Cache, model.DefaultEmbedder
	return model.Open(c.Model)
}

// calibration reads --calibration. A reranker has only its name until it is fetched, so it cannot be checked before.
func (c Config) calibration(reranker *model.Reranker) (by rank.Calibration, err error) {
	if c.Calibration == "" {
		return by, nil
	}
	data, err := os.ReadFile(c.Calibration)
	if err == nil {
		by, err = rank.ReadCalibration(data)
	}
	if id := reranker.ID(); err == nil && strings.Contains(id, ":") && !by.Suits(id) {
		err = fmt.Errorf("it was fitted to %s, and the reranker is %s", by.Reranker, id)
	}
	if err != nil {
		return by, apierr.Invalid("--calibration %s: %v", c.Calibration, err)
	}
	return by, nil
}

// The key is not read from OPENAI_API_KEY, which could then travel to whatever server --llm-url names.
func bindLLM(c *llm.Config, flags *pflag.FlagSet) {
	flags.StringVar(&c.Model, "llm-model", "", "LLM, or Azure deployment, that chooses the evidence in place of the local extractor")
	flags.StringVar(&c.URL, "llm-url", "", "base address of its server (default OpenAI's)")
	flags.StringVar(&c.Key, "llm-key", "", "key or token for that server")
	flags.StringVar(&c.KeyCommand, "llm-key-command", "", "shell command that prints the key or token, run again whenever that has expired")
	flags.StringVar(&c.API, "llm-api", llm.OpenAI, "openai, azure or azure-ad")
	flags.StringVar(&c.APIVersion, "llm-api-version", "", "version of Azure's API (default 2024-10-21)")
	flags.DurationVar(&c.Timeout, "llm-timeout", time.Minute, "how long one request to the LLM may take")
}

func (c Config) check() error {
	switch {
	case c.Workers < 1:
		return apierr.Invalid("--workers must be 1 or more")
	case c.LLM.URL != "" && c.LLM.Model == "":
		return apierr.Invalid("--llm-url needs --llm-model")
	case c.Offer < 1000:
		return apierr.Invalid("--llm-offer must be 1000 characters or more")
	case !(c.Threshold > 0 && c.Threshold <= 1):
		return apierr.Invalid("--confidence-threshold must be above 0 and at most 1")
	case c.CaseRetention < time.Second:
		return apierr.Invalid("--case-retention must be a second or more")
	case c.Poll.Interval <= 0:
		return apierr.Invalid("--poll-interval must be more than zero")
	}
	return c.Mail.Check()
}

// defaultDataDir is outside root's home, which the user that Postgres runs as cannot enter.
func defaultDataDir() string {
	if os.Geteuid() == 0 {
		return "/var/lib/labelwire"
	}
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" {
		return filepath.Join(dir, "labelwire")
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "labelwire")
}
