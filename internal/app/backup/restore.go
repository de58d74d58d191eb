package backup

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/semantic/reindex"
)

const useEmpty = "restore into a new --data folder or a new database"

// Restore loads a backup into a database that holds no rows, and brings its schema up to date.
// The rows commit together, after the checksum, so a restore that fails can be tried again in the same place.
func Restore(ctx context.Context, pool *pgxpool.Pool, in io.Reader) (Summary, error) {
	r, err := newReader(in)
	if err != nil {
		return Summary{}, err
	}
	if err := prepare(ctx, pool, r.Schema); err != nil {
		return Summary{}, err
	}
	summary := r.summary()
	if err := postgres.InLongTx(ctx, pool, func(tx pgx.Tx) error { return load(ctx, tx, r, &summary) }); err != nil {
		return Summary{}, err
	}
	if err := postgres.Migrate(ctx, pool, postgres.Latest); err != nil {
		return summary, fmt.Errorf("the backup is restored, but not upgraded, which the next start tries again: %w", err)
	}
	return summary, nil
}

// prepare gives an empty database the schema that the backup had. It changes no other.
func prepare(ctx context.Context, pool *pgxpool.Pool, schema int64) error {
	known, err := postgres.KnownSchema()
	if err != nil {
		return err
	}
	if schema > known {
		return fmt.Errorf("the backup has schema version %d, and this labelwire knows only up to %d: upgrade labelwire", schema, known)
	}
	tables, err := listTables(ctx, pool)
	if err != nil {
		return err
	}
	if err := mustBeEmpty(ctx, pool, tables); err != nil {
		return err
	}
	return postgres.Migrate(ctx, pool, schema)
}

func mustBeEmpty(ctx context.Context, db postgres.DB, tables []Table) error {
	for _, table := range tables {
		var used bool
		if err := db.QueryRow(ctx, "SELECT EXISTS (SELECT FROM "+quoted(table.Name)+")").Scan(&used); err != nil {
			return err
		}
		if used {
			return fmt.Errorf("the database is not empty (%s has rows), and nothing was changed: %s", table.Name, useEmpty)
		}
	}
	return nil
}

func load(ctx context.Context, tx pgx.Tx, r *reader, summary *Summary) error {
	tables, err := claim(ctx, tx, r.Schema)
	if err != nil {
		return err
	}
	resume, err := suspendRules(ctx, tx)
	if err != nil {
		return err
	}
	for _, table := range r.Tables {
		if !slices.ContainsFunc(tables, func(t Table) bool { return t.Name == table.Name }) {
			summary.LeftOut = append(summary.LeftOut, table.Name)
			if err := r.copyTable(io.Discard); err != nil {
				return err
			}
			continue
		}
		rows, err := loadTable(ctx, tx, r, table)
		if err != nil {
			return fmt.Errorf("restore %s: %w", table.Name, err)
		}
		summary.Rows += rows
	}
	if err := r.finish(); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, resume); err != nil {
		return fmt.Errorf("check the restored rows: %w", err)
	}
	for name, value := range r.Sequences {
		if _, err := tx.Exec(ctx, `SELECT setval(to_regclass($1), $2)`, quoted(name), value); err != nil {
			return fmt.Errorf("restore %s: %w", name, err)
		}
	}
	// These commit with the rows, so they run on the backup's schema. The stored backups in testdata hold them to that.
	if err := reindex.DistrustQdrant(ctx, tx); err != nil {
		return err
	}
	return audit.Record(ctx, tx, audit.Entry{Kind: "backup.restored", Subject: audit.Trail, Detail: summary})
}

// claim locks all tables, and checks under the lock that no process has begun to use them.
func claim(ctx context.Context, tx pgx.Tx, schema int64) ([]Table, error) {
	if _, err := tx.Exec(ctx, sessionSQL); err != nil {
		return nil, err
	}
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock_shared($1)`, postgres.MigrationLock); err != nil {
		return nil, err
	}
	stored, err := postgres.StoredSchema(ctx, tx)
	if err != nil {
		return nil, err
	}
	if stored != schema {
		return nil, fmt.Errorf("the database already has schema version %d, and the backup needs to start from %d: %s", stored, schema, useEmpty)
	}
	tables, err := listTables(ctx, tx)
	if err != nil {
		return nil, err
	}
	if err := lockTables(ctx, tx, tables, "ACCESS EXCLUSIVE"); err != nil {
		return nil, err
	}
	return tables, mustBeEmpty(ctx, tx, tables)
}

// suspendRules drops the foreign keys and turns off the triggers, which needs no superuser, and returns the SQL
// that puts them back. So tables can load in any order, and each key is checked once, not row by row.
func suspendRules(ctx context.Context, tx pgx.Tx) (resume string, err error) {
	var off, on []string
	var one struct{ off, on string }
	rows, _ := tx.Query(ctx, `
		SELECT format('ALTER TABLE %I DROP CONSTRAINT %I', c.relname, k.conname),
			format('ALTER TABLE %I ADD CONSTRAINT %I %s', c.relname, k.conname, pg_get_constraintdef(k.oid))
		FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid WHERE k.contype = 'f' AND `+own+`
		UNION ALL
		SELECT format('ALTER TABLE %I DISABLE TRIGGER %I', c.relname, t.tgname), format('ALTER TABLE %I ENABLE TRIGGER %I', c.relname, t.tgname)
		FROM pg_trigger t JOIN pg_class c ON c.oid = t.tgrelid WHERE NOT t.tgisinternal AND t.tgenabled = 'O' AND `+own)
	_, err = pgx.ForEachRow(rows, []any{&one.off, &one.on}, func() error {
		off, on = append(off, one.off), append(on, one.on)
		return nil
	})
	if err == nil {
		_, err = tx.Exec(ctx, strings.Join(off, ";"))
	}
	return strings.Join(on, ";"), err
}

func loadTable(ctx context.Context, tx pgx.Tx, r *reader, table Table) (int64, error) {
	rows, feed := io.Pipe()
	fed := make(chan struct{})
	go func() {
		defer close(fed)
		buffered := bufio.NewWriterSize(feed, 64<<10)
		err := r.copyTable(buffered)
		if err == nil {
			err = buffered.Flush()
		}
		feed.CloseWithError(err)
	}()
	copied, err := tx.Conn().PgConn().CopyFrom(ctx, rows, table.copySQL("FROM STDIN"))
	rows.Close()
	select {
	case <-ctx.Done():
		return 0, ctx.Err()
	case <-fed:
	}
	if err != nil {
		// Damage shows first as a row that Postgres refuses, and only later in the checksum.
		return 0, cmp.Or(r.finish(), err)
	}
	// Without statistics, the first queries would be planned for empty tables.
	_, err = tx.Exec(ctx, "ANALYZE "+quoted(table.Name))
	return copied.RowsAffected(), err
}
