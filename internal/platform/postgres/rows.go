package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Rows runs a query, and returns a struct for each row, whose fields take the columns in order.
func Rows[T any](ctx context.Context, db DB, sql string, args ...any) ([]T, error) {
	rows, _ := db.Query(ctx, sql, args...) // The rows carry the error too.
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}

// Column runs a query of one column, and returns its values.
func Column[T any](ctx context.Context, db DB, sql string, args ...any) ([]T, error) {
	rows, _ := db.Query(ctx, sql, args...)
	return pgx.CollectRows(rows, pgx.RowTo[T])
}

// Value runs a query of one row and one column. Without a row it returns pgx.ErrNoRows.
func Value[T any](ctx context.Context, db DB, sql string, args ...any) (value T, err error) {
	err = db.QueryRow(ctx, sql, args...).Scan(&value)
	return value, err
}
