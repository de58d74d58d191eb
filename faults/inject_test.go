package faults

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/segmentio/kafka-go"
)

// A fault's inject does the harm, and returns what ends it, if it does not end by itself.
type fault struct {
	name string
	// clusterOnly faults have no meaning for one process that holds its own broker.
	clusterOnly bool
	inject      func(r *run, random *rand.Rand) (heal func())
}

// consumed are the topics that stages read.
var consumed = []string{"spl.published", "spl.parsed", "spl.chunked", "spl.embedded", "label.changed", "query.requested", "query.retrieved", "query.extracted"}

const largeCohort = "recall a large cohort"

var catalogue = slices.Concat([]fault{
	{"kill a worker", false, func(r *run, random *rand.Rand) func() {
		pick(random, r.workers).signal(syscall.SIGKILL)
		return nil
	}},
	{"kill the relay", true, func(r *run, _ *rand.Rand) func() {
		r.relay().signal(syscall.SIGKILL)
		return nil
	}},
	{"kill Postgres", false, func(r *run, _ *rand.Rand) func() {
		killPostgres(r.t, r.dataDisk.dir)
		return nil
	}},
	{"kill the broker", true, func(r *run, _ *rand.Rand) func() {
		r.kafka.Restart()
		return nil
	}},
	{"pause a worker past a rebalance", false, func(r *run, random *rand.Rand) func() { return pause(pick(random, r.workers)) }},
	{"pause the relay", true, func(r *run, _ *rand.Rand) func() { return pause(r.relay()) }},
	{"fill the disk", false, func(r *run, _ *rand.Rand) func() { return r.dataDisk.fill(r.t) }},
	{"repeat and reorder records", false, repeatRecords},
	{"send poison", false, sendPoison},
	{"lose the broker's data", true, loseBroker},
	{"lose the Qdrant collection", false, loseCollection},
	{"flood with questions", false, flood},
	{"send a poison label", false, sendPoisonLabel},
	// play forms it before the first version comes.
	{largeCohort, false, func(*run, *rand.Rand) func() { return nil }},
}, connectionFaults())

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func pause(w *worker) func() {
	w.signal(syscall.SIGSTOP)
	wakes := time.Now().Add(2 * sessionTimeout)
	return func() {
		time.Sleep(time.Until(wakes))
		w.signal(syscall.SIGCONT)
	}
}

func connectionFaults() (faults []fault) {
	for _, name := range []string{"Postgres", "Kafka", "Qdrant", "DailyMed", "the LLM", "the webhook receiver"} {
		own := name == "Postgres" || name == "Kafka"
		faults = append(faults, fault{"cut off " + name, own, func(r *run, _ *rand.Rand) func() {
			r.proxies[name].Stop()
			return func() { must(r.t, r.proxies[name].Start()) }
		}}, fault{"slow down " + name, own, func(r *run, _ *rand.Rand) func() {
			toxics := r.proxies[name].Toxics
			_, err := toxics.AddToxicJson(strings.NewReader(`{"name": "slow", "type": "latency", "attributes": {"latency": 600, "jitter": 400}}`))
			must(r.t, err)
			return func() { toxics.ResetToxics(context.Background()) }
		}})
	}
	return faults
}

// relay returns the worker that holds the relay's lock. While none does, any will do.
func (r *run) relay() *worker {
	var name string
	_ = r.sql(r.t.Context(), func(conn *pgx.Conn) error {
		return conn.QueryRow(r.t.Context(), `
			SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
			WHERE locktype = 'advisory' AND granted AND objid = x'6c770001'::int::oid AND datname = current_database()`).Scan(&name)
	})
	at := slices.IndexFunc(r.workers, func(w *worker) bool { return w.name == name })
	if at < 0 {
		r.t.Log("no worker was the relay")
	}
	return r.workers[max(at, 0)]
}

func repeatRecords(r *run, random *rand.Rand) func() {
	var records []kafka.Message
	for _, topic := range consumed {
		// A topic that cannot be read just now is left out.
		read, _ := r.read(r.t.Context(), topic)
		records = append(records, read...)
	}
	random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	r.write(records...)
	return nil
}

func sendPoison(r *run, random *rand.Rand) func() {
	for _, topic := range consumed {
		r.sent.Lock()
		r.sent.poison++
		id := fmt.Sprint("poison-", r.sent.poison)
		r.sent.Unlock()
		r.writeAsOutsider(topic, id, []byte(pick(random, []string{"\x00\xff", `{"question": `, `[`, `{"question": 7, "set_id": []}`})+id))
	}
	return nil
}

func loseBroker(r *run, _ *rand.Rand) func() {
	r.kafka.Wipe()
	r.kafka.Restart()
	// What only the broker held is gone, so the outside client sends its records again, under the same ids.
	return func() {
		r.sent.Lock()
		records := slices.Clone(r.sent.records)
		r.sent.Unlock()
		r.write(records...)
	}
}

func loseCollection(r *run, _ *rand.Rand) func() {
	names, err := r.qdrant.ListCollections(r.t.Context())
	must(r.t, err)
	for _, name := range names {
		if strings.HasPrefix(name, r.name+"-") {
			must(r.t, r.qdrant.DeleteCollection(r.t.Context(), name))
		}
	}
	return nil
}

const faultsInSchedule = 6

// schedule returns the faults for a seed. Consecutive seeds deal from one shuffled deck, so that each fault comes
// up about as often as any other. Kills are the likeliest to find a weak moment, so each schedule has two more.
func schedule(seed int, cluster bool) []fault {
	deck := slices.DeleteFunc(slices.Clone(catalogue), func(f fault) bool { return f.clusterOnly && !cluster })
	var dealt []fault
	for place := (seed - 1) * faultsInSchedule; len(dealt) < faultsInSchedule; place++ {
		order := rand.New(rand.NewPCG(uint64(place/len(deck)), 1)).Perm(len(deck))
		dealt = append(dealt, deck[order[place%len(deck)]])
	}
	dealt = append(dealt, deck[0], deck[0])
	rand.New(rand.NewPCG(uint64(seed), 2)).Shuffle(len(dealt), func(i, j int) { dealt[i], dealt[j] = dealt[j], dealt[i] })
	return dealt
}

// disturb injects the faults across the time of the flow. Each lasts until after the next but one, so they overlap.
func (r *run) disturb(seed int, faults []fault, counts map[string]int) {
	random := rand.New(rand.NewPCG(uint64(seed), 3))
	type harm struct {
		place int
		heal  func()
	}
	open := map[string]harm{}
	end := func(name string) {
		heal := open[name].heal
		delete(open, name)
		heal()
	}
	for i, f := range faults {
		time.Sleep(time.Duration((0.5 + random.Float64()) * float64(flowTime) / float64(len(faults)+2)))
		for _, name := range slices.Sorted(maps.Keys(open)) {
			// These wait until labelwire has topics and a broker to write to, which an open fault may deny it.
			needsQuiet := strings.Contains(f.name, "records") || strings.Contains(f.name, "poison") || strings.Contains(name, "broker")
			if open[name].place < i-1 || name == f.name || needsQuiet {
				end(name)
			}
		}
		r.t.Log(f.name)
		counts[f.name]++
		if heal := f.inject(r, random); heal != nil {
			open[f.name] = harm{i, heal}
		}
	}
	time.Sleep(time.Second)
	for _, name := range slices.Sorted(maps.Keys(open)) {
		end(name)
	}
}
