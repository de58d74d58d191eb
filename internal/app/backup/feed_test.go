package backup_test

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/feed"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

func TestACursorFromAfterTheBackupIsRefused(t *testing.T) {
	announce := func(pool *pgxpool.Pool, seq int, id string) (cursor string) {
		_, err := pool.Exec(t.Context(), `INSERT INTO feed (seq, topic, event_id, type, value) VALUES ($1, 'label.changed', $2, '', '{}')`, seq, id)
		must(t, err)
		page, err := feed.Read(t.Context(), pool, "", "now", 1)
		must(t, err)
		return page.Cursor
	}
	old, _ := blank(t)
	must(t, postgres.Migrate(t.Context(), old, postgres.Latest))
	before := announce(old, 1, "kept")
	file := take(t, old)
	after := announce(old, 2, "undone")

	restored, _ := blank(t)
	_, err := restore(t, restored, file)
	must(t, err)
	announce(restored, 2, "would be skipped")
	if page, err := feed.Read(t.Context(), restored, "", after, 10); err == nil || !strings.Contains(err.Error(), "restore") {
		t.Errorf("the cursor of an undone event gave %+v, %v", page, err)
	}
	if page, err := feed.Read(t.Context(), restored, "", before, 10); err != nil || len(page.Items) != 1 || page.Items[0].ID != "would be skipped" {
		t.Errorf("a cursor from before the backup gave %+v, %v", page, err)
	}
}
