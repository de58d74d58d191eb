package bench

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"
)

// report gathers the tables of docs/benchmarks.md.
type report struct {
	setting, results, figures []string
}

// target is a bound on a ratio.
type target struct {
	bound float64
	most  bool
}

func atMost(bound float64) target  { return target{bound, true} }
func atLeast(bound float64) target { return target{bound, false} }

// result adds a line whose ratio is ours/theirs. Nothing was measured to compare with if theirs is zero.
func (r *report) result(work string, ours, theirs amount, against string, t target) {
	if theirs.value == 0 {
		r.results = append(r.results, line(work, ours.text, "not measured", "", "", ""))
		return
	}
	ratio := ours.value / theirs.value
	bound, met := fmt.Sprint("≥ ", t.bound), ratio >= t.bound
	if t.most {
		bound, met = fmt.Sprint("≤ ", t.bound), ratio <= t.bound
	}
	verdict := "**no**"
	if met {
		verdict = "yes"
	}
	r.results = append(r.results, line(work, ours.text, against+": "+theirs.text, fmt.Sprintf("%.2f", ratio), bound, verdict))
}

func (r *report) figure(name, format string, args ...any) {
	r.figures = append(r.figures, line(name, fmt.Sprintf(format, args...)))
}

func line(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func (r *report) String() string {
	text := strings.Join(r.setting, " ") + "\n\n" +
		line("work", "labelwire", "against", "ratio", "target", "met") + "|---|---|---|---|---|---|\n" + strings.Join(r.results, "")
	if len(r.figures) > 0 {
		text += "\n" + line("figure", "value") + "|---|---|\n" + strings.Join(r.figures, "")
	}
	return text
}

func (r *report) describeMachine(b *testing.B) {
	proc, err := procfs.NewDefaultFS()
	must(b, err)
	processors, err := proc.CPUInfo()
	must(b, err)
	load, err := proc.LoadAvg()
	must(b, err)
	r.setting = append(r.setting, fmt.Sprintf("Size %s, on %d cores of %s, with a load of %.1f beforehand. labelwire's models run in %s.",
		*sizeName, runtime.NumCPU(), processors[0].ModelName, load.Load1, settings(b).Model.Precision))
}

// amount is a measurement and how it is printed.
type amount struct {
	value float64
	text  string
}

func duration(d time.Duration) amount {
	switch {
	case d >= 2*time.Hour:
		return amount{d.Seconds(), fmt.Sprintf("%.0f h", d.Hours())}
	case d >= 10*time.Minute:
		return amount{d.Seconds(), fmt.Sprintf("%.0f min", d.Minutes())}
	case d >= time.Second:
		return amount{d.Seconds(), fmt.Sprintf("%.1f s", d.Seconds())}
	case d >= 20*time.Millisecond:
		return amount{d.Seconds(), fmt.Sprintf("%.0f ms", 1000*d.Seconds())}
	}
	return amount{d.Seconds(), fmt.Sprintf("%.1f ms", 1000*d.Seconds())}
}

func rate(n int, took time.Duration, unit string) amount {
	if took == 0 {
		return amount{}
	}
	perSecond := float64(n) / took.Seconds()
	return amount{perSecond, fmt.Sprintf("%.3g %s/s", perSecond, unit)}
}

func memory(bytes uint64) amount { return amount{float64(bytes), fmt.Sprintf("%d MiB", bytes>>20)} }

func (a amount) String() string { return a.text }

// timings are repeated measurements of one thing.
type timings []time.Duration

// percentile is by nearest rank.
func (t timings) percentile(p float64) amount {
	if len(t) == 0 {
		return amount{}
	}
	return duration(slices.Sorted(slices.Values(t))[int(math.Ceil(p/100*float64(len(t))))-1])
}

func (t timings) total() (sum time.Duration) {
	for _, one := range t {
		sum += one
	}
	return sum
}

func (t timings) mean() time.Duration { return t.total() / time.Duration(max(len(t), 1)) }

func TestAResultIsJudgedByItsTarget(t *testing.T) {
	var r report
	times := timings{4 * time.Second, time.Second, 3 * time.Second, 2 * time.Second}
	r.result("a", times.percentile(50), times.percentile(95), "peer", atMost(0.5))
	r.result("b", rate(4, 2*time.Second, "labels"), rate(1, time.Second, "labels"), "peer", atLeast(2.5))
	r.result("c", memory(1<<20), timings{}.percentile(50), "peer", atMost(1))
	want := []string{
		"| a | 2.0 s | peer: 4.0 s | 0.50 | ≤ 0.5 | yes |\n",
		"| b | 2 labels/s | peer: 1 labels/s | 2.00 | ≥ 2.5 | **no** |\n",
		"| c | 1 MiB | not measured |  |  |  |\n",
	}
	if !slices.Equal(r.results, want) {
		t.Errorf("got %q", r.results)
	}
}
