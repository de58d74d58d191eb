package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/kafkatest"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

func sampleFile(t *testing.T, document []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "label.xml")
	if err := os.WriteFile(path, document, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestMovingARunningInstallToOutsideServices(t *testing.T) {
	kafka := kafkatest.Start(t, kafkatest.Options{}).Addr
	old, file := newInstall(t), filepath.Join(t.TempDir(), "move.backup")
	old.up()
	old.run("ingest", sampleFile(t, samples.Veltrazor(1)))
	given := lines[schemas.Answer](t, old.run("ask", "What is the dose of Veltrazor in severe renal impairment?"))[0]
	head := lines[audit.TrailCheck](t, old.run("audit", "verify"))[0].Head
	old.run("backup", file)
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the backup is open to others: %v, %v", info, err)
	}

	outside, err := postgres.Start(t.Context(), pgtest.DataDir(t), pgtest.Cache(), "fsync=off")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(outside.Stop)
	moved := newInstall(t)
	moved.run("restore", file, "--postgres", outside.URL("postgres"))
	moved.up("--postgres", outside.URL("postgres"), "--kafka", kafka, "--partitions", "2")
	stored := func() schemas.Answer { return lines[schemas.Answer](t, moved.run("answer", given.ID))[0] }
	if diff := cmp.Diff(given, stored()); diff != "" || len(given.Quotes) == 0 {
		t.Errorf("the answer has %d quotes, and differs by: %s", len(given.Quotes), diff)
	}
	moved.run("ingest", sampleFile(t, samples.Veltrazor(2)))
	testenv.Eventually(t, "the answer is recalled", func() bool { return stored().State == schemas.StateSuperseded })
	moved.run("audit", "verify", "--head", head)
}
