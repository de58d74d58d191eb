package schemas_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func label(drug string, version int, dose string) []byte {
	return samples.Spec{Drug: drug, Version: version, Sections: []samples.Section{
		{Code: samples.Indications, Title: "1 INDICATIONS AND USAGE", Text: drug + " is indicated for the treatment of night cramps in adults."},
		{Code: samples.Dosage, Title: "2 DOSAGE AND ADMINISTRATION", Text: "The recommended dosage of " + drug + " is " + dose + " once daily."},
		{Code: samples.Contraindications, Title: "4 CONTRAINDICATIONS", Text: drug + " is contraindicated in patients with porphyria."},
	}}.XML()
}

// TestEmittedEventsKeepTheContract makes each public topic carry events, and checks them as a subscriber would:
// by the published files alone.
func TestEmittedEventsKeepTheContract(t *testing.T) {
	s := apptest.Start(t)
	s.Ingest(label("Zentrafen", 1, "5 mg"), label("Borvatin", 1, "20 mg"))
	for _, question := range []string{
		"What is the recommended dosage of Zentrafen?", "What are the contraindications of Zentrafen?",
		"Compare the contraindications of Zentrafen and Borvatin", "What is the dosage of Quorbimycin?",
		"What are the contraindications?", "Should I stop taking Zentrafen?",
	} {
		s.Ask(schemas.Request{Question: question})
	}
	s.Ingest(label("Zentrafen", 2, "10 mg"), label("Quilomab", 1, "1 mg"))
	transport := &kafka.Transport{}
	defer transport.CloseIdleConnections()
	broker := &kafka.Client{Addr: kafka.TCP(s.Brokers...), Transport: transport}
	outside := &kafka.Writer{Addr: broker.Addr, Transport: transport, Topic: s.Config.TopicPrefix + "query.requested", BatchTimeout: time.Millisecond, RequiredAcks: kafka.RequireAll}
	defer outside.Close()
	const junk = "not JSON"
	check(t, outside.WriteMessages(t.Context(), kafka.Message{Value: []byte(junk)}, kafka.Message{Value: []byte(`{"question":"Dose of Borvatin?","as_of":"soon"}`)}))
	testenv.Eventually(t, "the outside records are handled", func() (handled bool) {
		check(t, s.Pool.QueryRow(t.Context(), `
			SELECT EXISTS (SELECT FROM tasks WHERE state = 'dead') AND EXISTS (SELECT FROM questions WHERE origin = 'kafka')`).Scan(&handled))
		return handled
	})
	s.Settle()

	for name, c := range contracts(t) {
		messages := readTopic(t, broker, s.Brokers, s.Config.TopicPrefix+name)
		if len(messages) == 0 {
			t.Errorf("nothing came on %s, so its contract is untested", name)
		}
		for _, m := range messages {
			headers := map[string]any{}
			for _, h := range m.Headers {
				headers[h.Key] = string(h.Value)
			}
			err := c.headers.Validate(headers)
			if c.payload != nil && string(m.Value) != junk {
				value, syntax := jsonschema.UnmarshalJSON(bytes.NewReader(m.Value))
				err = errors.Join(err, syntax, c.payload.Validate(value))
			}
			if err != nil {
				t.Errorf("%s: %v\n%s", name, err, m.Value)
			}
		}
	}
}

type contract struct{ headers, payload *jsonschema.Schema }

func contracts(t *testing.T) map[string]contract {
	t.Helper()
	type ref struct {
		To string `json:"$ref"`
	}
	var api struct {
		Channels map[string]struct {
			Messages struct {
				Event struct{ Headers, Payload ref }
			}
		}
	}
	data, err := os.ReadFile("asyncapi.json")
	check(t, err)
	check(t, json.Unmarshal(data, &api))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	all := map[string]contract{}
	for name, channel := range api.Channels {
		event := channel.Messages.Event
		c := contract{headers: compiler.MustCompile("asyncapi.json" + event.Headers.To)}
		if event.Payload.To != "" {
			c.payload = compiler.MustCompile(event.Payload.To)
		}
		all[name] = c
	}
	return all
}

func readTopic(t *testing.T, broker *kafka.Client, brokers []string, topic string) (messages []kafka.Message) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	meta, err := broker.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{topic}})
	check(t, err)
	for _, partition := range meta.Topics[0].Partitions {
		conn, err := kafka.DialLeader(ctx, "tcp", brokers[0], topic, partition.ID)
		check(t, err)
		check(t, conn.SetDeadline(time.Now().Add(30*time.Second)))
		first, end, err := conn.ReadOffsets()
		check(t, err)
		for range end - first {
			m, err := conn.ReadMessage(2 << 20)
			check(t, err)
			messages = append(messages, m)
		}
		conn.Close()
	}
	return messages
}

func TestTheKcatExample(t *testing.T) {
	for _, tool := range []string{"kcat", "jq"} {
		if _, err := exec.LookPath(tool); err != nil {
			testenv.Missing(t, tool+" is not installed")
		}
	}
	s := apptest.Start(t)
	s.Ingest(label("Zentrafen", 1, "5 mg"))
	cmd := exec.CommandContext(t.Context(), "../examples/ask-with-kcat.sh", `What is the recommended dosage of "Zentrafen"?`)
	cmd.Env = append(os.Environ(), "BROKER="+s.Brokers[0], "PREFIX="+s.Config.TopicPrefix)
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	check(t, err)
	var answer schemas.Answer
	check(t, json.Unmarshal(out, &answer))
	if answer.Status != schemas.StatusValidated || !strings.Contains(answer.Answer, "is 5 mg once daily") {
		t.Errorf("the script printed %s", out)
	}
}
