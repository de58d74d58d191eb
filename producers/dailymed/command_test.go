package dailymed_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	fake "github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
)

func TestCommandAgainstAFaultyDailyMed(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds labelwire, and keeps to the real rate limit")
	}
	modeltest.Open(t)
	binary, data := filepath.Join(t.TempDir(), "labelwire"), pgtest.DataDir(t)
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, filepath.Join(testenv.Root(t), "cmd", "labelwire")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	run := func(args []string, wants ...string) {
		t.Helper()
		out, err := exec.CommandContext(t.Context(), binary, append(args, "--data", data)...).CombinedOutput()
		for _, want := range wants {
			if err != nil || !strings.Contains(string(out), want) {
				t.Fatalf("%v: %v, and the output must hold %q:\n%s", args, err, want, out)
			}
		}
	}

	server, id := fake.New(t), fake.SetID
	for set := 1; set <= 5; set++ {
		for _, version := range []int{1, 3} {
			server.Publish(fake.Version{SetID: id(set), Version: version, Published: "2026-01-01", Title: "EXAMPLOL TABLET [INVENTED LABS]"})
		}
	}
	server.SetPageSize(3)
	server.Ignore("published_date")
	server.Break(
		fake.Fault{Route: fake.Listing, Page: 2, Times: 1, Reply: fake.TooManyRequests(1)},
		fake.Fault{SetID: id(1), Times: 1, Reply: fake.BreakOff},
		fake.Fault{SetID: id(2), Route: fake.History, Reply: fake.BlankHistory},
		fake.Fault{SetID: id(3), Version: 3, Reply: fake.Redirect},
		fake.Fault{SetID: id(3), Route: fake.CurrentXML, Reply: fake.None},
		fake.Fault{SetID: id(4), Version: 1, Reply: fake.Body(fake.Zip(fake.Label(id(77), 1)))},
		fake.Fault{SetID: id(5), Version: 1, Reply: fake.Status(http.StatusNotFound)},
	)
	// The same server stands for an RxNav that is not there.
	poll := []string{"poll", "--once", "--history", "--dailymed-url", server.URL, "--rxnav-url", server.URL + "/rxnav"}
	run(poll, "new versions: 8, gaps: 2", "RxNav")
	requests := server.Requests(fake.Listing, fake.History, fake.VersionZIP, fake.CurrentXML, fake.CurrentZIP)
	if took := requests[len(requests)-1].At.Sub(requests[0].At); took < time.Duration(len(requests)-3)*time.Second/3 {
		t.Errorf("%d requests in %s", len(requests), took)
	}
	run([]string{"status"}, "5, in 8 versions", id(4), id(5))
	run([]string{"ask", "What is the recommended dose of Examplol?"}, "3 mg once daily")

	server.Heal()
	run(poll, "new versions: 2, gaps: 0")
	downloads := len(server.Requests(fake.VersionZIP, fake.CurrentXML, fake.CurrentZIP))
	run(poll, "new versions: 0, gaps: 0")
	run([]string{"status"}, "5, in 10 versions")
	if again := len(server.Requests(fake.VersionZIP, fake.CurrentXML, fake.CurrentZIP)) - downloads; again != 0 {
		t.Errorf("%d downloads were repeated", again)
	}
}
