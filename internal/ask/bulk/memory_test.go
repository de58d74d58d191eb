package bulk_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
)

// peakMiB is the most memory that a process has held, or 0 where the system does not say.
func peakMiB(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	found := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if found == nil {
		return 0
	}
	kiB, _ := strconv.Atoi(string(found[1]))
	return kiB >> 10
}

// The rows are wide, so that keeping them would show above what the collector leaves lying.
func TestMemoryDoesNotGrowWithTheRows(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("it moves hundreds of megabytes, and reads /proc")
	}
	modeltest.Open(t)
	api, pid, _ := startServer(t, "--data", pgtest.DataDir(t), "--postgres", pgtest.URL(t))
	const width = 8 << 10
	peakAfter := func(rows int) int {
		var sheet strings.Builder
		sheet.WriteString("question,remarks\n")
		for i := range rows {
			fmt.Fprintf(&sheet, "Should I stop taking my %d tablets?,%d%s\n", i%20, i, strings.Repeat("x", width))
		}
		j := await(t, api, submit(t, api, sheet.String(), nil))
		for _, format := range []string{"jsonl", "csv"} {
			body, err := api.Do(t.Context(), http.MethodGet, "/jobs/"+j.ID+"/results", url.Values{"format": {format}}, "", nil)
			check(t, err)
			size, err := io.Copy(io.Discard, body)
			if body.Close(); err != nil || size < int64(rows*width) {
				t.Fatalf("%s: %d bytes for %d rows: %v", format, size, rows, err)
			}
		}
		return peakMiB(pid)
	}
	const few, many = 2_000, 20_000
	small, large := peakAfter(few), peakAfter(many)
	t.Logf("peak memory: %d MiB after %d rows, %d MiB after %d", small, few, large, many)
	if added := (many - few) * width >> 20; small == 0 || large-small > added/2 {
		t.Errorf("%d MiB more of rows took the peak from %d to %d MiB", added, small, large)
	}
}
