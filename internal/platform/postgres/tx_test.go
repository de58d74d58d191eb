package postgres_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func TestATransactionCommitsAllOrNothing(t *testing.T) {
	ctx, pool := t.Context(), pgtest.Pool(t)
	if _, err := pool.Exec(ctx, `CREATE TABLE notes (n int PRIMARY KEY)`); err != nil {
		t.Fatal(err)
	}
	const insert = `INSERT INTO notes VALUES ($1)`
	refused := errors.New("refused")
	count := func(tx *postgres.Tx) (n int, err error) {
		err = tx.QueryRow(ctx, `SELECT count(*) FROM notes`).Scan(&n)
		return n, err
	}
	for _, c := range []struct {
		name, fails string
		// then runs after the note 1 has been queued.
		then func(tx *postgres.Tx) error
		want []int
	}{
		{"nothing but queued statements", "", func(*postgres.Tx) error { return nil }, []int{1}},
		{"a row sees what is queued", "", func(tx *postgres.Tx) error {
			n, err := count(tx)
			tx.Queue(insert, n+10)
			return err
		}, []int{1, 11}},
		{"so do rows", "", func(tx *postgres.Tx) error {
			rows, _ := tx.Query(ctx, `SELECT n FROM notes`)
			n, err := pgx.CollectOneRow(rows, pgx.RowTo[int])
			tx.Queue(insert, n+10)
			return err
		}, []int{1, 11}},
		{"a missing row spoils nothing", "", func(tx *postgres.Tx) error {
			if err := tx.QueryRow(ctx, `SELECT n FROM notes WHERE n = 2`).Scan(new(int)); !errors.Is(err, pgx.ErrNoRows) {
				return errors.Join(refused, err)
			}
			return nil
		}, []int{1}},
		{"the caller gives up", "refused", func(tx *postgres.Tx) error {
			_, err := count(tx)
			return errors.Join(refused, err)
		}, nil},
		{"a statement fails beside the commit", "duplicate key", func(tx *postgres.Tx) error {
			tx.Queue(insert, 1)
			return nil
		}, nil},
		{"a failure that the caller ignores", "duplicate key", func(tx *postgres.Tx) error {
			_, _ = tx.Exec(ctx, insert, 1)
			tx.Queue(insert, 2)
			return nil
		}, nil},
		{"the same in rows", "aborted", func(tx *postgres.Tx) error {
			rows, _ := tx.Query(ctx, `SELECT 1 / (n - 1) FROM notes`)
			rows.Close()
			tx.Queue(insert, 2)
			return nil
		}, nil},
		{"rows report an earlier failure", "duplicate key", func(tx *postgres.Tx) error {
			tx.Queue(insert, 1)
			rows, _ := tx.Query(ctx, `SELECT n FROM notes`)
			_, err := pgx.CollectRows(rows, pgx.RowTo[int])
			return err
		}, nil},
		{"a requirement is checked before the commit", "refused", func(tx *postgres.Tx) error {
			tx.Require(insert, []any{2}, func(pgconn.CommandTag) error { return refused })
			return nil
		}, nil},
		{"and outranks the failures that follow from it", "refused", func(tx *postgres.Tx) error {
			tx.Require(insert, []any{2}, func(pgconn.CommandTag) error { return refused })
			tx.Queue(insert, 2)
			return nil
		}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			err := postgres.InTx(ctx, pool, func(tx *postgres.Tx) error {
				tx.Queue(insert, 1)
				return c.then(tx)
			})
			if (err == nil) != (c.fails == "") || err != nil && !strings.Contains(err.Error(), c.fails) {
				t.Errorf("returned %v, want %q", err, c.fails)
			}
			rows, _ := pool.Query(ctx, `WITH taken AS (DELETE FROM notes RETURNING n) SELECT n FROM taken ORDER BY n`)
			got, err := pgx.CollectRows(rows, pgx.RowTo[int])
			if err != nil || !slices.Equal(got, c.want) {
				t.Errorf("stored %v (%v), want %v", got, err, c.want)
			}
		})
	}
}

// open runs a function in one kind of transaction.
type open func(ctx context.Context, pool *pgxpool.Pool, apply func(postgres.DB) error) error

func through[P any, T postgres.DB](in func(context.Context, P, func(T) error) error) open {
	return func(ctx context.Context, pool *pgxpool.Pool, apply func(postgres.DB) error) error {
		return in(ctx, any(pool).(P), func(tx T) error { return apply(tx) })
	}
}

func TestKindsOfTransaction(t *testing.T) {
	ctx, pool := t.Context(), pgtest.Pool(t)
	if _, err := pool.Exec(ctx, `CREATE TABLE notes (n int)`); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		open     open
		timeout  string
		snapshot bool
	}{
		"InTx":           {through(postgres.InTx), "45s", false},
		"InSnapshot":     {through(postgres.InSnapshot), "45s", true},
		"InLongTx":       {through(postgres.InLongTx), "0", false},
		"InLongSnapshot": {through(postgres.InLongSnapshot), "0", true},
	} {
		var timeout string
		var before, after int
		err := c.open(ctx, pool, func(tx postgres.DB) error {
			err := tx.QueryRow(ctx, `SELECT current_setting('idle_in_transaction_session_timeout'), count(*) FROM notes`).Scan(&timeout, &before)
			_, beside := pool.Exec(ctx, `INSERT INTO notes VALUES (1)`)
			if err := errors.Join(err, beside, tx.QueryRow(ctx, `SELECT count(*) FROM notes`).Scan(&after)); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			_, err = tx.Exec(ctx, `INSERT INTO notes VALUES (2)`)
			return err
		})
		if timeout != c.timeout {
			t.Errorf("%s has the idle timeout %s, want %s", name, timeout, c.timeout)
		}
		if (after == before) != c.snapshot {
			t.Errorf("%s saw %d notes, and %d after another's commit", name, before, after)
		}
		if (err != nil) != c.snapshot {
			t.Errorf("%s, writing: %v", name, err)
		}
	}
}
