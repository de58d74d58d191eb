package store_test

import (
	"testing"

	"github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

func TestADigestComesInPartsMostSevereFirst(t *testing.T) {
	w := newWorld(t)
	w.put(step("a", 1, 2, "2025-01-01"), step("a", 2, 9, "2025-01-02"), step("b", 1, 5, "2025-01-03"), step("c", 1, 3, "2025-01-04"))
	var parts [][]string
	for f := (store.Filter{Limit: 2}); len(parts) == 0 || f.Cursor != ""; {
		d, err := store.Digest(w.ctx, w.pool, f)
		w.must(err)
		var ids []string
		for _, c := range d.Changes {
			ids = append(ids, c.ID)
		}
		parts, f.Cursor = append(parts, ids), d.Next
	}
	w.expect("the parts", parts, [][]string{{"a_v2_v9", "b_v1_v5"}, {"c_v1_v3", "a_v1_v2"}})
}

func TestAPartOfADigestReadsFewRowsOfMany(t *testing.T) {
	if testing.Short() {
		t.Skip("stores 100,000 changes")
	}
	w := newWorld(t)
	w.put(step("a", 1, 2, "2025-01-01"))
	_, err := w.pool.Exec(w.ctx, `
		INSERT INTO changes (id, event, set_id, from_version, to_version, category, severity, fingerprint, summary, body, effective_on, step)
		SELECT n, event, 'b', n, n + 1, category, n % 97, md5(n::text), summary, body, (date '2025-12-31' - n % 1000)::text, 'b ' || n
		FROM changes, generate_series(1, 100000) n;
		ANALYZE changes`)
	w.must(err)
	for _, f := range []store.Filter{
		{Limit: 200}, {Limit: 200, Since: "2025-12-02", Review: store.Unreviewed}, {Limit: 200, Since: "2025-12-31"}, {Limit: 200, Since: "2026-01-01"},
	} {
		w.must(postgres.InTx(w.ctx, w.pool, func(tx *postgres.Tx) error {
			const read = `SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'changes'`
			before, err := postgres.Value[int](w.ctx, tx, read)
			w.must(err)
			_, err = store.Digest(w.ctx, tx, f)
			w.must(err)
			f.Limit = 1
			_, err = store.List(w.ctx, tx, f)
			w.must(err)
			after, err := postgres.Value[int](w.ctx, tx, read)
			// Counting what the filters leave out reads up to 4,000 of these.
			if t.Logf("since %q: %d rows", f.Since, after-before); after-before > 14_000 {
				t.Errorf("since %q, %d rows were read", f.Since, after-before)
			}
			return err
		}))
	}
}
