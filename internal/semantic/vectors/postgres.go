package vectors

import (
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Postgres is the Store of record.
type Postgres struct{ DB postgres.DB }

// Load implements Store.
func (p Postgres) Load(ctx context.Context, model string, chunkIDs []string) (map[string][]float32, error) {
	found := make(map[string][]float32, len(chunkIDs))
	var id string
	var data []byte
	rows, _ := p.DB.Query(ctx, `SELECT chunk_id, vector FROM vectors WHERE model = $1 AND chunk_id = ANY($2)`, model, chunkIDs)
	_, err := pgx.ForEachRow(rows, []any{&id, &data}, func() error {
		vector := make([]float32, len(data)/4)
		for i := range vector {
			vector[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
		found[id] = vector
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("load vectors: %w", err)
	}
	return found, nil
}

// Save implements Store.
func (p Postgres) Save(ctx context.Context, model string, vectors map[string][]float32) error {
	// Two writers of the same rows would deadlock if they took them in different orders.
	ids := slices.Sorted(maps.Keys(vectors))
	data := make([][]byte, len(ids))
	for i, id := range ids {
		data[i] = make([]byte, 0, 4*len(vectors[id]))
		for _, value := range vectors[id] {
			data[i] = binary.LittleEndian.AppendUint32(data[i], math.Float32bits(value))
		}
	}
	_, err := p.DB.Exec(ctx, `
		INSERT INTO vectors (model, chunk_id, vector) SELECT $1, * FROM unnest($2::text[], $3::bytea[])
		ON CONFLICT DO NOTHING`, model, ids, data)
	if err != nil {
		return fmt.Errorf("store vectors: %w", err)
	}
	return nil
}
