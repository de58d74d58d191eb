package app

import (
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/platform/broker"
	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/internal/semantic/llm"
	"github.com/labelwire/labelwire/internal/semantic/model"
	"github.com/labelwire/labelwire/topics"
)

// Config holds the settings that every command takes. A feature's own are declared in its file in this package.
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

	// Listen and KafkaListen apply to `up` only.
	Listen, KafkaListen string

	HTTP   HTTPConfig
	Model  model.Config
	Qdrant index.QdrantConfig
	LLM    llm.Config
	Poll   PollConfig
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
	c.bindLabelQA(flags)
	c.Poll.bind(flags)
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
