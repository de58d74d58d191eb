package backup

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// sessionSQL fixes how values are spelled, whatever the server's defaults, and lifts limits meant for short queries.
const sessionSQL = `
	SET LOCAL client_encoding = 'UTF8'; SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL TimeZone = UTC;
	SET LOCAL bytea_output = hex; SET LOCAL extra_float_digits = 3; SET LOCAL row_security = off;
	SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`

// own is true of a pg_class row c whose content belongs in a backup. What is unlogged does not outlive a crash either.
const own = `c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
	AND c.relpersistence = 'p' AND c.relname NOT LIKE 'goose\_db\_version%'
	AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')`

// listTables leaves out generated columns, which Postgres computes again.
func listTables(ctx context.Context, db postgres.DB) ([]Table, error) {
	tables, err := postgres.Rows[Table](ctx, db, `
		SELECT c.relname::text, array_agg(a.attname::text ORDER BY a.attnum)
		FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
		WHERE c.relkind = 'r' AND `+own+` GROUP BY c.relname ORDER BY c.relname`)
	if err != nil {
		return nil, fmt.Errorf("list the tables: %w", err)
	}
	return tables, nil
}

// listSequences returns the last value of each sequence that has been used.
func listSequences(ctx context.Context, db postgres.DB) (map[string]int64, error) {
	values := map[string]int64{}
	var name string
	var value *int64
	rows, _ := db.Query(ctx, `SELECT c.relname::text, pg_sequence_last_value(c.oid) FROM pg_class c WHERE c.relkind = 'S' AND `+own)
	_, err := pgx.ForEachRow(rows, []any{&name, &value}, func() error {
		if value != nil {
			values[name] = *value
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("read the sequences: %w", err)
	}
	return values, nil
}

func lockTables(ctx context.Context, db postgres.DB, tables []Table, mode string) error {
	var names []string
	for _, table := range tables {
		names = append(names, table.Name)
	}
	_, err := db.Exec(ctx, "LOCK TABLE "+quoted(names...)+" IN "+mode+" MODE")
	return err
}

// quoted returns names as a list of SQL identifiers.
func quoted(names ...string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = pgx.Identifier{name}.Sanitize()
	}
	return strings.Join(list, ", ")
}

func (t Table) copySQL(direction string) string {
	return fmt.Sprintf("COPY %s (%s) %s", quoted(t.Name), quoted(t.Columns...), direction)
}
