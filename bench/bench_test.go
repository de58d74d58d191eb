package bench

import (
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

var (
	binary    = flag.String("labelwire", "../bin/labelwire", "the binary to measure")
	python    = flag.String("python", "", "a Python that has peer/requirements.txt; without one the peer is left out")
	sizeName  = flag.String("size", "normal", "tiny, normal, or full, in which the peer indexes every label and all gold questions are asked")
	precision = flag.String("precision", "", "fp32 or int8, in place of labelwire's default")
	kept      = flag.String("library", "", "a data directory in which to keep labels/ indexed from run to run")
	out       = flag.String("out", "", "a file that gets the tables after each row")
)

// size says how much work each row does.
type size struct {
	// tiny puts a few invented labels in the place of the real ones.
	tiny bool
	// cold is how many prescription labels are indexed, and the peer indexes one in peerEvery of them.
	cold, peerEvery int
	// asked is how many labels have their gold questions asked. The peer indexes those.
	asked int
	// everyStep takes each version of a label, and not only its last.
	everyStep      bool
	trips, polls   int
	few, many      int
	window, idling time.Duration
}

var sizes = map[string]size{
	"tiny":   {tiny: true, cold: 4, peerEvery: 2, asked: 2, trips: 5, polls: 2, few: 10, many: 100, window: time.Second, idling: time.Second},
	"normal": {cold: 300, peerEvery: 25, asked: 20, trips: 200, polls: 20, few: 2500, many: 25000, window: 15 * time.Second, idling: 10 * time.Second},
	"full":   {cold: 300, peerEvery: 1, asked: 1000, everyStep: true, trips: 1000, polls: 60, few: 2500, many: 25000, window: 30 * time.Second, idling: time.Minute},
}

// rows are run in this order. Each makes what it needs, unless an earlier one has.
var rows = []struct {
	name    string
	measure func(*run, *testing.B)
}{
	{"release", (*run).release},
	{"cold", (*run).cold},
	{"labels", (*run).labels},
	{"update", (*run).update},
	{"question", (*run).question},
	{"bulk", (*run).bulk},
	{"trip", (*run).trip},
	{"busy", (*run).busy},
	{"recall", (*run).recall},
	{"scale", (*run).scale},
	{"workers", (*run).workers},
	{"idle", (*run).idle},
}

// run is what the rows share.
type run struct {
	size
	report
	// dir lasts until all rows have ended.
	dir string

	data    *corpus
	library *library
	peer    *peer
	basis   basis
}

func BenchmarkRows(b *testing.B) {
	chosen, ok := sizes[*sizeName]
	if !ok {
		b.Fatalf("-size is tiny, normal or full, not %q", *sizeName)
	}
	r := &run{size: chosen, dir: pgtest.DataDir(b)}
	r.describeMachine(b)
	defer func() { r.peer.stop() }()
	for _, row := range rows {
		b.Run(row.name, func(b *testing.B) {
			if b.N > 1 {
				b.Fatal("a row is measured once: pass -benchtime 1x")
			}
			row.measure(r, b)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(b.Elapsed().Seconds(), "s")
			r.save(b)
		})
	}
	r.estimate()
	r.save(b)
	fmt.Printf("\n%s\n", &r.report)
}

func (r *run) save(b *testing.B) {
	if *out != "" {
		must(b, os.WriteFile(*out, []byte(r.String()), 0o644))
	}
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}
