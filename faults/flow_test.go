package faults

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/schemas"
)

// flowTime is how long versions and questions keep coming.
const flowTime = 16 * time.Second

// The first two drugs are published on DailyMed. The others are uploaded, with versions late and repeated.
var (
	drugs       = []string{"Abrelix", "Corvadine", "Dexolam", "Fenturax", "Galvorin", "Hexapril"}
	uploadOrder = []int{2, 4, 3, 4, 6, 5, 2}
	phrasings   = []string{"What is the recommended dosage of %s?", "What are the contraindications of %s?", "Does %s cause pancreatitis?"}
)

const (
	polledDrugs = 2
	lastVersion = 6
	questions   = 60
)

// label changes its dose in most versions, has no dosage section in one, and gains a warning in a later one.
func label(drug, version int) []byte {
	name := drugs[drug]
	sections := []samples.Section{
		{Code: "34067-9", Title: "INDICATIONS AND USAGE", Text: name + " is indicated for the treatment of zeta fever in adults."},
		{Code: "34070-3", Title: "CONTRAINDICATIONS", Text: name + " is contraindicated in severe hepatic impairment."},
		{Code: "34084-4", Title: "ADVERSE REACTIONS", Text: fmt.Sprintf("Headache occurred in %d%% of patients.", version)},
	}
	if version != drug+2 {
		sections = append(sections, samples.Section{
			Code: "34068-7", Title: "DOSAGE AND ADMINISTRATION", Text: fmt.Sprintf("The recommended dosage of %s is %d mg once daily.", name, 10*((version+1)/2)),
		})
	}
	if version > drug {
		sections = append(sections, samples.Section{Code: "34071-1", Title: "WARNINGS", Text: name + " can cause acute pancreatitis."})
	}
	return samples.Spec{Drug: name, Version: version, NDC: fmt.Sprintf("00000-%03d", drug), Sections: sections}.XML()
}

// sent is what labelwire, or its broker, has acknowledged.
type sent struct {
	sync.Mutex
	requests []schemas.Request
	// records are those that were written to Kafka by the suite as an outside client.
	records []kafka.Message
	poison  int
}

// prepare loads the first version of each label, and adds the webhook.
func (r *run) prepare() {
	r.insist("add the webhook", func(ctx context.Context) error {
		return r.api.Post(ctx, "/webhooks", map[string]string{"name": "all", "category": "none", "url": "http://" + r.proxies["the webhook receiver"].Listen}, nil)
	})
	for drug := range drugs {
		r.supply(drug, 1)
	}
	r.insist("load the first versions", func(ctx context.Context) error {
		if sets, err := r.readSets(ctx); err != nil || len(sets) == len(drugs) {
			return err
		}
		return fmt.Errorf("not all are there")
	})
	r.insist("get a first answer", func(ctx context.Context) error {
		_, err := r.freshQuotes(ctx, fmt.Sprintf(phrasings[0], drugs[0]), 1)
		return err
	})
	if r.t.Failed() {
		r.t.FailNow()
	}
}

// flow sends the same versions and questions in every run, and returns when all are acknowledged.
func (r *run) flow() {
	var acts sync.WaitGroup
	at := func(share float64, act func()) {
		acts.Go(func() { time.Sleep(time.Duration(share * float64(flowTime))); act() })
	}
	random := rand.New(rand.NewPCG(0, 0))
	for drug := range drugs {
		order := uploadOrder
		if drug < polledDrugs {
			order = []int{2, 3, 4, 5, 6}
		}
		for i, version := range order {
			at((float64(i)+0.9*random.Float64())/float64(len(order)), func() { r.supply(drug, version) })
		}
	}
	for i := range questions {
		request := schemas.Request{
			Question: fmt.Sprintf(phrasings[random.IntN(len(phrasings))], drugs[random.IntN(len(drugs))]),
			Ref:      fmt.Sprint("q", i), Standing: random.IntN(2) == 0,
		}
		at(float64(i)/questions, func() { r.ask(request, i%2 == 0) })
	}
	acts.Wait()
}

func (r *run) supply(drug, version int) {
	xml := label(drug, version)
	if drug < polledDrugs {
		r.dailymed.Publish(dailymedtest.Version{
			SetID: samples.SetID(drugs[drug]), Version: version, Title: drugs[drug], XML: xml, Published: yesterday(),
		})
		return
	}
	r.upload(xml)
}

func (r *run) upload(xml []byte) {
	r.insist("upload a version", func(ctx context.Context) error {
		name := url.Values{"name": {fmt.Sprintf("%x.xml", sha256.Sum256(xml))}}
		body, err := r.api.Do(ctx, http.MethodPost, "/documents", name, "application/xml", bytes.NewReader(xml))
		if err == nil {
			body.Close()
		}
		return err
	})
}

// ask gives each question an id, as a client that may have to repeat it should.
func (r *run) ask(request schemas.Request, throughKafka bool) {
	body, err := json.Marshal(request)
	if err != nil {
		r.t.Error(err)
	}
	if throughKafka {
		r.writeAsOutsider("query.requested", request.Ref, body)
	} else {
		r.insist("submit a question", func(ctx context.Context) error { return r.submit(ctx, request.Ref, body) })
	}
	r.sent.Lock()
	defer r.sent.Unlock()
	r.sent.requests = append(r.sent.requests, request)
}

func (r *run) submit(ctx context.Context, key string, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.apiURL+"/v1/questions?wait=0", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Close, request.Header = true, http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": {key}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusAccepted {
		return fmt.Errorf("the API answered %s", response.Status)
	}
	return nil
}

func (r *run) writeAsOutsider(topic, id string, value []byte) {
	record := kafka.Message{Topic: r.prefix + topic, Key: []byte(id), Value: value, Headers: []kafka.Header{
		{Key: "ce_id", Value: []byte(id)}, {Key: "ce_source", Value: []byte("/faults")},
	}}
	r.write(record)
	r.sent.Lock()
	defer r.sent.Unlock()
	r.sent.records = append(r.sent.records, record)
}
