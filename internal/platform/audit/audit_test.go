package audit_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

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

func erase(t *testing.T, pool *pgxpool.Pool, subject string) error {
	return postgres.InTx(t.Context(), pool, func(tx *postgres.Tx) error { return audit.Erase(t.Context(), tx, subject) })
}

// trail stores six records. 2 and 4 have private text, 3 had some, and 5 erased it.
func trail(t *testing.T) *pgxpool.Pool {
	t.Helper()
	pool, ctx := pgtest.Pool(t), audit.WithActor(t.Context(), "key:portal:k1")
	for _, e := range []audit.Entry{
		{Kind: "ingest", Subject: "set", Detail: map[string]any{"dose": "<10 µg", "score": 1e-7}},
		{Kind: "retrieve", Subject: "q1", Private: "Is 5 mg safe for Zoë?\n\x00"},
		{Kind: "retrieve", Subject: "q2", Private: "Mr Erased, aged 71"},
		{Kind: "retrieve", Subject: "q3", Private: map[string]string{"question": "dose"}},
	} {
		must(t, audit.Record(ctx, pool, e))
	}
	must(t, erase(t, pool, "q2"))
	must(t, audit.Record(ctx, pool, audit.Entry{Kind: "review", Subject: "change"}))
	return pool
}

func export(t *testing.T, pool *pgxpool.Pool) []byte {
	t.Helper()
	var out bytes.Buffer
	must(t, audit.Export(t.Context(), pool, &out))
	return out.Bytes()
}

// verdict is "ok", or the fault's kind and place.
func verdict(v audit.TrailCheck, err error) string {
	switch {
	case err != nil:
		return err.Error()
	case v.OK:
		return "ok"
	default:
		return fmt.Sprint(v.Fault.Kind, " ", v.Fault.Seq)
	}
}

func TestStoreAndExportAgree(t *testing.T) {
	pool := trail(t)
	file := export(t, pool)
	stored, err := audit.VerifyStore(t.Context(), pool, audit.Head{})
	must(t, err)
	exported, err := audit.VerifyExport(bytes.NewReader(file), audit.Head{})
	must(t, err)
	if stored != exported || !stored.OK || stored.Records != 6 || stored.Erased != 1 || !strings.HasPrefix(stored.Head, "6:") {
		t.Errorf("the store gave %+v, and its export %+v", stored, exported)
	}
	if !bytes.Contains(file, []byte("Zoë")) || bytes.Contains(file, []byte("Mr Erased")) {
		t.Errorf("an export must hold the questions that were not erased, and only those:\n%s", file)
	}
}

func TestOneChangedByteFailsAnExport(t *testing.T) {
	file := export(t, trail(t))
	for at, old := range file {
		// These keep JSON valid most often: another case, a near digit, white space, and no byte at all.
		changes := []string{string([]byte{old ^ 0x20}), string([]byte{old ^ 1}), " ", "\n", "", string([]byte{old, ' '})}
		for b := 0; b < 256 && !testing.Short(); b++ {
			changes = append(changes, string([]byte{byte(b)}))
		}
		line := int64(bytes.Count(file[:at], []byte("\n")) + 1)
		for _, change := range changes {
			changed := slices.Concat(file[:at], []byte(change), file[at+1:])
			if bytes.Equal(changed, file) {
				continue
			}
			if old == '\n' && len(change) == 2 {
				changed = slices.Concat(file[:at], []byte(" "), file[at:])
			}
			if got := verdict(audit.VerifyExport(bytes.NewReader(changed), audit.Head{})); got != fmt.Sprint("altered ", line) {
				t.Fatalf("byte %d, on line %d, changed from %q to %q: %s", at, line, old, change, got)
			}
		}
	}
}

func TestTheFirstFaultOfAnExportIsNamed(t *testing.T) {
	lines := slices.Collect(strings.Lines(string(export(t, trail(t)))))
	pick := func(numbers ...int) (file string) {
		for _, n := range numbers {
			file += lines[n-1]
		}
		return file
	}
	whole := pick(1, 2, 3, 4, 5, 6)
	withoutText, _, _ := strings.Cut(lines[3], `,"salt"`)
	for name, test := range map[string]struct{ file, want string }{
		"first removed":    {pick(2, 3, 4, 5, 6), "missing 1"},
		"two removed":      {pick(1, 2, 5, 6), "missing 3"},
		"swapped":          {pick(1, 3, 2, 4, 5, 6), "reordered 2"},
		"moved to the end": {pick(1, 3, 4, 5, 6, 2), "reordered 2"},
		"repeated":         {pick(1, 2, 2, 3, 4, 5, 6), "reordered 3"},
		"question altered": {strings.Replace(whole, "5 mg", "50 mg", 1), "altered 2"},
		"question removed": {pick(1, 2, 3) + withoutText + "}\n" + pick(5, 6), "altered 4"},
		"question planted": {pick(1, 2, 3, 4, 5) + strings.TrimSuffix(lines[5], "}\n") + `,"salt":"","private":"x"}` + "\n", "altered 6"},
		"erasure cut off":  {pick(1, 2, 3, 4), "altered 3"},
		"cut within":       {whole[:len(whole)-20], "altered 6"},
		"CR LF":            {strings.ReplaceAll(whole, "\n", "\r\n"), "altered 1"},
		"empty":            {"", "missing 1"},
	} {
		if got := verdict(audit.VerifyExport(strings.NewReader(test.file), audit.Head{})); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestTheFirstFaultOfTheStoreIsNamed(t *testing.T) {
	for sql, want := range map[string]string{
		`UPDATE audit SET body = replace(body, 'portal', 'nobody') WHERE seq IN (2, 4)`:                      "altered 2",
		`UPDATE audit SET subject = 'hidden' WHERE seq = 6`:                                                  "altered 6",
		`DELETE FROM audit WHERE seq = 1`:                                                                    "missing 1",
		`UPDATE audit SET seq = seq + 10 WHERE seq IN (2, 3); UPDATE audit SET seq = 15 - seq WHERE seq > 9`: "reordered 2",
		`UPDATE audit_private SET body = replace(body, 'dose', 'price')`:                                     "altered 4",
		`DELETE FROM audit_private`:                                                                          "altered 2",
	} {
		pool := trail(t)
		export(t, pool)
		_, err := pool.Exec(t.Context(), `ALTER TABLE audit DISABLE TRIGGER audit_rows; `+sql)
		must(t, err)
		if got := verdict(audit.VerifyStore(t.Context(), pool, audit.Head{})); got != want {
			t.Errorf("%s: got %s, want %s", sql, got, want)
		}
	}
}

func TestTheStoreIsAppendOnly(t *testing.T) {
	pool := trail(t)
	export(t, pool)
	for _, sql := range []string{`UPDATE audit SET body = '{}'`, `UPDATE audit SET seq = NULL`, `DELETE FROM audit WHERE seq = 6`, `TRUNCATE audit CASCADE`} {
		if _, err := pool.Exec(t.Context(), sql); err == nil || !strings.Contains(err.Error(), "append-only") {
			t.Errorf("%s: %v", sql, err)
		}
	}
}

func TestAKeptHeadCatchesACutOrRewrittenTrail(t *testing.T) {
	pool := trail(t)
	file := export(t, pool)
	v, err := audit.VerifyStore(t.Context(), pool, audit.Head{})
	must(t, err)
	kept, err := audit.ParseHead(v.Head + "\n")
	must(t, err)
	must(t, erase(t, pool, "q1"))
	cut := file[:bytes.LastIndexByte(file[:len(file)-1], '\n')+1]
	for name, test := range map[string]struct {
		file []byte
		want string
	}{"grown": {export(t, pool), "ok"}, "cut": {cut, "missing 6"}, "rewritten": {export(t, trail(t)), "altered 6"}} {
		if got := verdict(audit.VerifyExport(bytes.NewReader(test.file), kept)); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
	if _, err := audit.ParseHead(v.Head[:40]); err == nil {
		t.Error("half a head was accepted")
	}
}

func TestVerifyingWhileOthersRecordAndErase(t *testing.T) {
	pool := pgtest.Pool(t)
	var work sync.WaitGroup
	for worker := range 4 {
		work.Go(func() {
			for i := range 25 {
				subject := fmt.Sprint(worker, "/", i)
				if err := audit.Record(t.Context(), pool, audit.Entry{Kind: "retrieve", Subject: subject, Private: "text"}); err != nil {
					t.Error(err)
				}
				if err := erase(t, pool, subject); err != nil {
					t.Error(err)
				}
				if got := verdict(audit.VerifyStore(t.Context(), pool, audit.Head{})); got != "ok" {
					t.Error(got)
				}
			}
		})
	}
	work.Wait()
	if v, err := audit.VerifyStore(t.Context(), pool, audit.Head{}); err != nil || v.Records != 200 || v.Erased != 100 {
		t.Errorf("got %+v, %v", v, err)
	}
}
