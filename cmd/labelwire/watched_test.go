package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	fake "github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/schemas"
)

func TestWatchlistDrivesPollingAndBulk(t *testing.T) {
	dailyMed := fake.New(t)
	watched := fake.Version{SetID: fake.SetID(1), Version: 1, Published: "2026-01-01", Title: "EXAMPLOL TABLET [INVENTED LABS]"}
	dailyMed.Publish(watched, fake.Version{
		SetID: fake.SetID(2), Version: 1, Published: "2026-01-01", Title: "OTHEROL TABLET [INVENTED LABS]", XML: samples.Build(fake.SetID(2), 1, "Otherol"),
	})
	in := newInstall(t)
	in.up("--poll", "--poll-watched", "--poll-interval", "1s", "--dailymed-url", dailyMed.URL, "--rxnav-url", "off")

	// The list is made while the server runs, since each round must read it afresh.
	in.run("watch", "add", "ours", "examplol")
	testenv.Eventually(t, "the watched label is loaded", func() bool { return bytes.Contains(in.run("labels"), []byte(watched.SetID)) })
	watched.Version = 2
	dailyMed.Publish(watched)
	var changes []schemas.Change
	testenv.Eventually(t, "its change is listed", func() bool {
		changes = lines[schemas.Change](t, in.run("changes", "--watchlist", "ours"))
		return len(changes) > 0
	})
	if len(changes) != 1 || !changes[0].Alerted || changes[0].Category != schemas.CategoryUse {
		t.Errorf("the changes are %+v", changes)
	}
	if bytes.Contains(in.run("labels"), []byte(fake.SetID(2))) {
		t.Error("a label that nobody watches was fetched")
	}

	checklist, answers := filepath.Join(t.TempDir(), "checklist.txt"), filepath.Join(t.TempDir(), "answers.csv")
	if err := os.WriteFile(checklist, []byte("What is the recommended dose?\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	in.run("bulk", checklist, "--watchlist", "ours", "-o", answers)
	if sheet, err := os.ReadFile(answers); err != nil || !bytes.Contains(sheet, []byte("2 mg once daily")) {
		t.Errorf("%v: the answers are %s", err, sheet)
	}
}
