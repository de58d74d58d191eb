package index

import (
	"context"
	"fmt"
	"slices"

	"github.com/qdrant/go-client/qdrant"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// pointsPerRequest keeps a request under gRPC's usual 4 MB at 3,072 dimensions.
const pointsPerRequest = 128

var payloadIndexes = []struct {
	field string
	kind  qdrant.FieldType
}{
	{"set_id", qdrant.FieldType_FieldTypeKeyword},
	{"version", qdrant.FieldType_FieldTypeInteger},
	{"drug", qdrant.FieldType_FieldTypeKeyword},
	{"rxcui", qdrant.FieldType_FieldTypeKeyword},
	{"loinc_code", qdrant.FieldType_FieldTypeKeyword},
	{"effective_date", qdrant.FieldType_FieldTypeDatetime},
	{"pass", qdrant.FieldType_FieldTypeInteger},
}

// Put writes a version's points and then removes those of its earlier versions. It can be repeated, and it
// never touches a later version. It makes the collection if that is missing.
func (x *Qdrant) Put(ctx context.Context, v Version) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	err := x.put(ctx, v)
	if status.Code(err) == codes.NotFound {
		x.prepared.Store(false)
		err = x.put(ctx, v)
	}
	return x.failed(fmt.Sprintf("write label %s version %d", v.Label.SetID, v.Label.Version), err)
}

func (x *Qdrant) put(ctx context.Context, v Version) error {
	if len(v.Chunks) > 0 && !x.prepared.Load() {
		if err := x.prepare(ctx, len(v.Vectors[0])); err != nil {
			return err
		}
		x.prepared.Store(true)
	}
	for points := range slices.Chunk(v.points(), pointsPerRequest) {
		if _, err := x.client.Upsert(ctx, &qdrant.UpsertPoints{CollectionName: x.Collection(), Points: points, Wait: new(true)}); err != nil {
			return err
		}
	}
	return x.remove(ctx, qdrant.NewMatch("set_id", v.Label.SetID), qdrant.NewRange("version", &qdrant.Range{Lt: new(float64(v.Label.Version))}))
}

// prepare is safe to run in several processes at once.
func (x *Qdrant) prepare(ctx context.Context, dimensions int) error {
	collection := x.Collection()
	exists, err := x.client.CollectionExists(ctx, collection)
	if err != nil {
		return err
	}
	if !exists {
		err := x.client.CreateCollection(ctx, &qdrant.CreateCollection{
			CollectionName: collection,
			VectorsConfig: qdrant.NewVectorsConfigMap(map[string]*qdrant.VectorParams{
				// A question reads one label's vectors, so all of DailyMed's need not fit in memory.
				denseName: {Size: uint64(dimensions), Distance: qdrant.Distance_Cosine, OnDisk: new(true)},
			}),
			SparseVectorsConfig: qdrant.NewSparseVectorsConfig(map[string]*qdrant.SparseVectorParams{
				sparseName: {Modifier: qdrant.Modifier_Idf.Enum()},
			}),
			OnDiskPayload: new(true),
		})
		// Versions of Qdrant differ in how they say that somebody else was first.
		if err != nil {
			if exists, _ = x.client.CollectionExists(ctx, collection); !exists {
				return err
			}
		}
	}
	for _, index := range payloadIndexes {
		_, err := x.client.CreateFieldIndex(ctx, &qdrant.CreateFieldIndexCollection{
			CollectionName: collection, FieldName: index.field, FieldType: &index.kind, Wait: new(true),
		})
		if err != nil {
			return err
		}
	}
	return x.setAlias(ctx, false)
}

// remove deletes the points that meet all the conditions. A missing collection has none.
func (x *Qdrant) remove(ctx context.Context, conditions ...*qdrant.Condition) error {
	_, err := x.client.Delete(ctx, &qdrant.DeletePoints{
		CollectionName: x.Collection(), Points: qdrant.NewPointsSelectorFilter(&qdrant.Filter{Must: conditions}), Wait: new(true),
	})
	if status.Code(err) == codes.NotFound {
		return nil
	}
	return err
}

// Holds reports whether the collection has at least so many points.
func (x *Qdrant) Holds(ctx context.Context, points int64) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	// An estimate is cheap, and only a shortfall needs to be confirmed.
	for _, exact := range []bool{false, true} {
		held, err := x.client.Count(ctx, &qdrant.CountPoints{CollectionName: x.Collection(), Exact: &exact})
		if err != nil && status.Code(err) != codes.NotFound {
			return false, x.failed("count points", err)
		}
		if int64(held) >= points {
			return true, nil
		}
	}
	return false, nil
}

// Promote ends a pass over all labels: it removes whatever an earlier pass left, and moves the alias here.
// Other models' collections are kept, since other processes may still read them.
func (x *Qdrant) Promote(ctx context.Context, pass int64) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	if err := x.remove(ctx, qdrant.NewRange("pass", &qdrant.Range{Lt: new(float64(pass))})); err != nil {
		return x.failed("remove stale points", err)
	}
	return x.PointAlias(ctx)
}

// PointAlias moves the alias to this model's collection, in one step, unless it is there or there is no collection.
func (x *Qdrant) PointAlias(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	exists, err := x.client.CollectionExists(ctx, x.Collection())
	if err == nil && exists {
		err = x.setAlias(ctx, true)
	}
	return x.failed("move the alias "+x.alias, err)
}

// setAlias creates the alias. It takes it from another collection only if move is set.
func (x *Qdrant) setAlias(ctx context.Context, move bool) error {
	aliases, err := x.client.ListAliases(ctx)
	if err != nil {
		return err
	}
	collection := x.Collection()
	var actions []*qdrant.AliasOperations
	for _, alias := range aliases {
		if alias.GetAliasName() != x.alias {
			continue
		} else if !move || alias.GetCollectionName() == collection {
			return nil
		}
		actions = append(actions, qdrant.NewAliasDelete(x.alias))
	}
	return x.client.UpdateAliases(ctx, append(actions, qdrant.NewAliasCreate(x.alias, collection)))
}
