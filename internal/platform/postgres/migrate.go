package postgres

import (
	"context"
	"fmt"
	"io/fs"
	"math"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/labelwire/labelwire/migrations"
)

const (
	// Latest is past every migration.
	Latest = math.MaxInt64
	// MigrationLock is the advisory lock that a process holds while it migrates.
	MigrationLock = lock.DefaultLockID
)

// Migrate applies the migrations up to a version. Processes that start together take turns.
// It refuses a database that a later release has migrated.
func Migrate(ctx context.Context, pool *pgxpool.Pool, version int64) error {
	known, err := KnownSchema()
	if err != nil {
		return err
	}
	stored, err := StoredSchema(ctx, pool)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("the database has schema version %d, and this labelwire knows only up to %d: upgrade labelwire", stored, known)
	}
	db := stdlib.OpenDBFromPool(pool)
	defer db.Close()
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockID(MigrationLock), lock.WithLockTimeout(1, 600))
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations.Files, goose.WithSessionLocker(locker))
	if err != nil {
		return fmt.Errorf("read the migrations: %w", err)
	}
	if _, err := provider.UpTo(ctx, min(version, known)); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}

// KnownSchema returns the number of this release's last migration.
func KnownSchema() (int64, error) {
	names, err := fs.Glob(migrations.Files, "*.sql")
	if err != nil {
		return 0, err
	}
	return goose.NumericComponent(names[len(names)-1])
}

// StoredSchema returns the number of the database's last migration, or zero if it has had none.
func StoredSchema(ctx context.Context, db DB) (version int64, err error) {
	var begun bool
	if err = db.QueryRow(ctx, `SELECT to_regclass('goose_db_version') IS NOT NULL`).Scan(&begun); err == nil && begun {
		err = db.QueryRow(ctx, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`).Scan(&version)
	}
	if err != nil {
		return 0, fmt.Errorf("read the schema version: %w", err)
	}
	return version, nil
}
