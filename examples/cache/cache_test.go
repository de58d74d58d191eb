package main

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/segmentio/kafka-go"
	"pgregory.net/rapid"

	"github.com/labelwire/labelwire/schemas"
)

func quote(text string) []schemas.Quote { return []schemas.Quote{{Text: text}} }

func event(value any) kafka.Message {
	topic := "query.replied"
	if _, ok := value.(schemas.Revision); ok {
		topic = "answer.revised"
	}
	data, _ := json.Marshal(value)
	return kafka.Message{Topic: topic, Value: data}
}

func answered(id, text string) kafka.Message {
	return event(schemas.Answer{ID: id, Revision: 1, State: schemas.StateLive, Quotes: quote(text)})
}

// In this history a is reconfirmed, then superseded by b, and b by c; d is withdrawn; e is reconfirmed twice.
var history = []kafka.Message{
	answered("a", "5 mg"), answered("b", "10 mg"), answered("c", "15 mg"), answered("d", "gone"), answered("e", "v1"), answered("f", "as ever"),
	event(schemas.Revision{AnswerID: "a", Revision: 2, State: schemas.StateReconfirmed, NewQuotes: quote("5 mg")}),
	event(schemas.Revision{AnswerID: "a", Revision: 3, State: schemas.StateSuperseded, SupersededBy: "b", NewQuotes: quote("10 mg")}),
	event(schemas.Revision{AnswerID: "b", Revision: 2, State: schemas.StateSuperseded, SupersededBy: "c", NewQuotes: quote("15 mg")}),
	event(schemas.Revision{AnswerID: "d", Revision: 2, State: schemas.StateWithdrawn}),
	event(schemas.Revision{AnswerID: "e", Revision: 2, State: schemas.StateReconfirmed, NewQuotes: quote("v2")}),
	event(schemas.Revision{AnswerID: "e", Revision: 3, State: schemas.StateReconfirmed, NewQuotes: quote("v3")}),
}

var today = map[string]string{"a": "15 mg", "b": "15 mg", "c": "15 mg", "e": "v3", "f": "as ever"}

func served(cache Cache) map[string]string {
	texts := map[string]string{}
	for id := range cache {
		for _, q := range cache.Quotes(id) {
			texts[id] += q.Text
		}
	}
	return texts
}

func TestAnyOrderAndAnyDuplicatesEndTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		duplicates := rapid.SliceOf(rapid.SampledFrom(history)).Draw(t, "duplicates")
		cache := Cache{}
		for _, message := range rapid.Permutation(append(duplicates, history...)).Draw(t, "order") {
			if _, err := apply(cache, message); err != nil {
				t.Fatal(err)
			}
		}
		if got := served(cache); !maps.Equal(got, today) {
			t.Fatalf("the cache serves %v, want %v", got, today)
		}
	})
}
