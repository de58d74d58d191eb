package backup_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/klauspost/compress/zstd"

	"github.com/labelwire/labelwire/internal/app/backup"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exec(t *testing.T, db postgres.DB, sql string, args ...any) {
	t.Helper()
	_, err := db.Exec(t.Context(), sql, args...)
	must(t, err)
}

func value[T any](t *testing.T, db postgres.DB, sql string) (v T) {
	t.Helper()
	must(t, db.QueryRow(t.Context(), sql).Scan(&v))
	return v
}

// blank returns a database without tables, and its address, for an owner who is no superuser, as on a hosted server.
func blank(t *testing.T) (*pgxpool.Pool, string) {
	t.Helper()
	admin, name := pgtest.Pool(t), "r"+strings.ToLower(rand.Text())
	exec(t, admin, "CREATE ROLE "+name+" LOGIN")
	exec(t, admin, "CREATE DATABASE "+name+" TEMPLATE template0 OWNER "+name)
	url := admin.Config().ConnString() + "&user=" + name + "&dbname=" + name
	pool, err := postgres.Open(t.Context(), url)
	must(t, err)
	t.Cleanup(pool.Close)
	if value[bool](t, pool, `SELECT rolsuper FROM pg_roles WHERE rolname = current_user`) {
		t.Fatal("the address names the superuser")
	}
	return pool, url
}

func take(t *testing.T, pool *pgxpool.Pool) []byte {
	t.Helper()
	var file bytes.Buffer
	_, err := backup.Write(t.Context(), pool, "test", &file)
	must(t, err)
	return file.Bytes()
}

func restore(t *testing.T, pool *pgxpool.Pool, file []byte) (backup.Summary, error) {
	return backup.Restore(t.Context(), pool, bytes.NewReader(file))
}

// contents describes each table's rows, keys and triggers, without the record that a restore adds.
func contents(t *testing.T, pool *pgxpool.Pool) map[string]string {
	t.Helper()
	rows, _ := pool.Query(t.Context(), `SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' AND tablename NOT IN ('workers', 'goose_db_version')`)
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	must(t, err)
	found := map[string]string{"rules": value[string](t, pool, `
		SELECT string_agg(rule, E'\n' ORDER BY rule) FROM (
			SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'
			UNION ALL SELECT tgname || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal) rules (rule)`)}
	for _, table := range tables {
		found[table] = value[string](t, pool, `
			SELECT concat(count(*), ' ', md5(string_agg(t::text, '' ORDER BY t::text))) FROM `+table+` t WHERE t::text NOT LIKE '%backup.restored%'`)
	}
	return found
}

// awkward fills a database with values that a careless format would break on.
func awkward(t *testing.T) *pgxpool.Pool {
	t.Helper()
	pool := pgtest.Pool(t)
	huge := make([]byte, 3<<20)
	rand.Read(huge)
	exec(t, pool, `INSERT INTO sources (sha256, xml, name, state) VALUES ('a', $1, $2, 'stored'), ('b', NULL, '\.', 'skipped'), ('c', '', '\N', 'skipped')`,
		huge, "one\n\\.\ntwo\tµg ≥ 5\r")
	exec(t, pool, `
		INSERT INTO source_fingerprints VALUES ('f', 'a');
		INSERT INTO label_sets VALUES ('set', 2, '2025-03-04 05:06:07.123456+09');
		INSERT INTO changes (id, event, set_id, from_version, to_version, category, severity, fingerprint, summary, body, effective_on, step)
			VALUES ('c', 'changed', 'set', 1, 2, 'safety', 1, '', '', '', '2025-03-04', '1');
		INSERT INTO change_reviews (change_id, reviewer, decision, note) VALUES ('c', 'r', 'd', '');
		INSERT INTO jobs (id, name, actor, standing, worked, in_flight) VALUES ('j', '', '', false, '-1 day 2 hours', '{"a,b",NULL}');
		INSERT INTO recall_causes (subjects, cause) VALUES ('{}', '{}'), ('{}', '{}');
		DELETE FROM recall_causes;
		INSERT INTO workers VALUES ('parse', now())`)
	must(t, audit.Record(t.Context(), pool, audit.Entry{Kind: "test", Subject: "s", Private: "words"}))
	return pool
}

func TestEveryRowComesBack(t *testing.T) {
	source := awkward(t)
	// The server's own way of writing values must not leak into the file.
	styled, err := postgres.Open(t.Context(), source.Config().ConnString()+"&DateStyle=SQL,DMY&IntervalStyle=sql_standard")
	must(t, err)
	defer styled.Close()
	file := take(t, styled)
	target, _ := blank(t)
	restored, err := restore(t, target, file)
	must(t, err)

	if diff := cmp.Diff(contents(t, source), contents(t, target)); diff != "" {
		t.Error(diff)
	}
	if checked, err := backup.Check(bytes.NewReader(file)); err != nil || !cmp.Equal(checked, restored) || checked.Rows != 10 {
		t.Errorf("checked %+v, restored %+v: %v", checked, restored, err)
	}
	if len(file) > 3<<20*11/10 {
		t.Errorf("3 MiB of random bytes take %d", len(file))
	}
	if next := value[int](t, target, `INSERT INTO recall_causes (subjects, cause) VALUES ('{}', '{}') RETURNING id`); next != 3 {
		t.Errorf("after two deleted rows, the next id is %d", next)
	}
	if value[int](t, target, `SELECT count(*) FROM workers`) != 0 {
		t.Error("the old system's workers are thought to be running")
	}
	if _, err := target.Exec(t.Context(), `DELETE FROM change_reviews`); err == nil {
		t.Error("reviews are no longer append-only")
	}
}

// meddler commits a change once the backup has begun to write.
type meddler struct {
	bytes.Buffer
	once   sync.Once
	meddle func()
}

func (m *meddler) Write(p []byte) (int, error) {
	m.once.Do(m.meddle)
	return m.Buffer.Write(p)
}

func TestABackupIsOfOneMomentAndStopsNoWriter(t *testing.T) {
	source := awkward(t)
	before := contents(t, source)
	// The large row in sources is written out before watchlists is read.
	file := &meddler{meddle: func() {
		exec(t, source, `DELETE FROM jobs; UPDATE sources SET name = ''; INSERT INTO watchlists (name, category) VALUES ('late', 'other')`)
	}}
	_, err := backup.Write(t.Context(), source, "test", file)
	must(t, err)
	target := pgtest.Pool(t)
	_, err = restore(t, target, file.Bytes())
	must(t, err)
	if diff := cmp.Diff(before, contents(t, target)); diff != "" {
		t.Error(diff)
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteFailsTheBackup(t *testing.T) {
	for _, source := range []*pgxpool.Pool{pgtest.Pool(t), awkward(t)} {
		if _, err := backup.Write(t.Context(), source, "test", fullDisk{}); !errors.Is(err, errFull) {
			t.Errorf("got %v", err)
		}
	}
}

// edited changes the text of a backup, and packs it again soundly.
func edited(t *testing.T, file []byte, old, replacement string) []byte {
	t.Helper()
	decoder, err := zstd.NewReader(bytes.NewReader(file))
	must(t, err)
	defer decoder.Close()
	text, err := io.ReadAll(decoder)
	must(t, err)
	encoder, err := zstd.NewWriter(nil)
	must(t, err)
	return encoder.EncodeAll(bytes.Replace(text, []byte(old), []byte(replacement), 1), nil)
}

func TestABadFileLoadsNothing(t *testing.T) {
	file, target := take(t, awkward(t)), pgtest.Pool(t)
	empty := contents(t, target)
	flipped := slices.Clone(file)
	flipped[len(file)/2] ^= 1
	for _, c := range []struct {
		name, want string
		file       []byte
	}{
		{"empty", "cut short", nil},
		{"text", "not a file that", []byte("set_id,question\n")},
		{"half", "cut short", file[:len(file)/2]},
		{"all but a byte", "cut short", file[:len(file)-1]},
		{"twice", "checksum", slices.Concat(file, file)},
		{"one bit", "damaged", flipped},
		{"an edited value", "checksum", edited(t, file, "safety", "other")},
		{"a value that Postgres refuses", "damaged", edited(t, file, "stored", "stormed")},
		{"a later format", "upgrade labelwire", edited(t, file, "backup 1", "backup 2")},
		{"a later schema", "upgrade labelwire", edited(t, file, `"schema":`, `"schema":99`)},
	} {
		if _, err := restore(t, target, c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: want %q, got %v", c.name, c.want, err)
		}
		if _, err := backup.Check(bytes.NewReader(c.file)); err == nil {
			t.Errorf("%s passes the check", c.name)
		}
	}
	if diff := cmp.Diff(empty, contents(t, target)); diff != "" {
		t.Error(diff)
	}
	_, err := restore(t, target, file)
	must(t, err)

	full := contents(t, target)
	if _, err := restore(t, target, file); err == nil || !strings.Contains(err.Error(), "not empty") || !cmp.Equal(full, contents(t, target)) {
		t.Errorf("a second restore gave %v", err)
	}
}

func TestAnOlderSchemaIsLoadedAndThenUpgraded(t *testing.T) {
	// Migration 11 adds a column to questions.
	const older = 10
	source, _ := blank(t)
	if _, err := backup.Write(t.Context(), source, "test", io.Discard); err == nil {
		t.Error("a database that was never used was backed up")
	}
	must(t, postgres.Migrate(t.Context(), source, older))
	exec(t, source, `INSERT INTO questions (id, request, origin) VALUES ('q', '{}', 'api'); CREATE TABLE "Their Notes" AS SELECT 1 AS n`)
	file := take(t, source)

	if _, err := restore(t, pgtest.Pool(t), file); err == nil || !strings.Contains(err.Error(), "new database") {
		t.Errorf("into a later schema: %v", err)
	}
	target, _ := blank(t)
	summary, err := restore(t, target, file)
	must(t, err)
	if summary.Schema != older || !slices.Equal(summary.LeftOut, []string{"Their Notes"}) {
		t.Errorf("got %+v", summary)
	}
	if id := value[string](t, target, `SELECT id FROM questions WHERE erased_at IS NULL`); id != "q" {
		t.Errorf("got %q", id)
	}
}

func TestAnUpgradeRemovesWhatTheFirstReleasesErasureLeft(t *testing.T) {
	pool, _ := blank(t)
	must(t, postgres.Migrate(t.Context(), pool, 14))
	exec(t, pool, `
		INSERT INTO questions (id, request, origin, erased_at) VALUES ('erased', '{}', 'api', now()), ('kept', '{}', 'api', NULL), ('odd', '{}', 'api', now());
		INSERT INTO answers (id, body) SELECT id, convert_to('{"answer": "the label’s words' || CASE id WHEN 'odd' THEN '\u0000' ELSE '' END
			|| '", "notes": ["marker"], "follow_up_questions": ["marker"]}', 'UTF8') FROM questions;
		INSERT INTO cohorts VALUES ('empty', 'marker', '{}', '{}'), ('held', '{}', '{}', '{}');
		INSERT INTO live_answers VALUES ('kept', 'held')`)
	must(t, postgres.Migrate(t.Context(), pool, postgres.Latest))
	const holding = `SELECT string_agg(id, ' ' ORDER BY id) FROM answers WHERE convert_from(body, 'UTF8') LIKE `
	marked, whole := value[string](t, pool, holding+`'%marker%'`), value[string](t, pool, holding+`'%the label’s words%'`)
	if cohorts := value[string](t, pool, `SELECT string_agg(id, ' ') FROM cohorts`); marked != "kept odd" || whole != "erased kept odd" || cohorts != "held" {
		t.Errorf("the marker is in %q, the label's words are in %q, and the cohorts are %q", marked, whole, cohorts)
	}
}
