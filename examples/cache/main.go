// Command cache follows labelwire's answers, and prints the words that hold for each as events come in.
//
//	go run ./examples/cache -broker 127.0.0.1:9092
package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/schemas"
)

func main() {
	broker := flag.String("broker", "127.0.0.1:9092", "the address of a broker")
	prefix := flag.String("prefix", "labelwire.", "what the names of the topics start with")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	cache := Cache{}
	err := follow(ctx, *broker, *prefix, cache, func(id string) {
		fmt.Println(id)
		for _, quote := range cache.Quotes(id) {
			fmt.Printf("  %s (version %d)\n", quote.Text, quote.Metadata.Version)
		}
	})
	if ctx.Err() == nil {
		log.Fatal(err)
	}
}

// follow fills the cache until ctx ends, and calls changed after each event.
func follow(ctx context.Context, broker, prefix string, cache Cache, changed func(id string)) error {
	// The cache lives in memory, so each start replays the topics: a new group, which commits nothing.
	reader := kafka.NewReader(kafka.ReaderConfig{
		Brokers:     []string{broker},
		GroupID:     "answer-cache-" + rand.Text(),
		GroupTopics: []string{prefix + "query.replied", prefix + "answer.revised"},
		StartOffset: kafka.FirstOffset,
		MaxWait:     250 * time.Millisecond,
	})
	defer reader.Close()
	for {
		message, err := reader.FetchMessage(ctx)
		if err != nil {
			return err
		}
		id, err := apply(cache, message)
		if err != nil {
			return fmt.Errorf("%s, partition %d, offset %d: %w", message.Topic, message.Partition, message.Offset, err)
		}
		changed(id)
	}
}

func apply(cache Cache, message kafka.Message) (id string, err error) {
	if strings.HasSuffix(message.Topic, "answer.revised") {
		var revision schemas.Revision
		if err := json.Unmarshal(message.Value, &revision); err != nil {
			return "", err
		}
		cache.Revised(revision)
		return revision.AnswerID, nil
	}
	var answer schemas.Answer
	if err := json.Unmarshal(message.Value, &answer); err != nil {
		return "", err
	}
	cache.Answered(answer)
	return answer.ID, nil
}
