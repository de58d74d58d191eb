package store

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/memory"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// FullID spells out a change's id whose set id is shortened, or in capitals.
func FullID(ctx context.Context, db postgres.DB, id string) (string, error) {
	if recorded, err := Has(ctx, db, id); recorded || err != nil {
		return id, err
	}
	setID, rest, ok := strings.Cut(strings.ToLower(id), "_")
	if !ok {
		return "", notRecorded(id)
	}
	setID, err := labelstore.FullID(ctx, db, setID)
	return setID + "_" + rest, err
}

func notRecorded(id string) error {
	return apierr.NotFound("no recorded change has the id %q; `labelwire changes` lists them", id)
}

// Find returns the change that an id names. It may be shortened, and may name any two loaded versions of a set.
func Find(ctx context.Context, db postgres.DB, labels *labelstore.Store, id string) (schemas.Change, error) {
	id, err := FullID(ctx, db, id)
	if err != nil {
		return schemas.Change{}, err
	}
	recorded, err := Get(ctx, db, id)
	if setID, from, to, ok := redline.ParseChangeID(id); ok && errors.Is(err, apierr.ErrNotFound) {
		return Between(ctx, db, labels, setID, from, to)
	}
	return recorded, err
}

// Between compares any two versions. It prefers the recorded change, which is the one that was announced and reviewed.
func Between(ctx context.Context, db postgres.DB, labels *labelstore.Store, setID string, from, to int) (none schemas.Change, err error) {
	id, err := FreeID(ctx, db, setID, redline.ChangeID(setID, from, to))
	if err != nil {
		return none, err
	}
	if recorded, err := Get(ctx, db, id); !errors.Is(err, apierr.ErrNotFound) {
		return recorded, err
	}
	if from != 0 {
		change, err := Compare(ctx, db, labels, setID, from, setID, to)
		change.ID = id
		return change, err
	}
	// A set that came as backfill has no record of being new, yet a revision may name that as its cause.
	new, err := labels.LabelIn(ctx, db, setID, to)
	if err != nil {
		return none, err
	}
	return redline.Added(new), nil
}

// comparing bounds the size of the labels that are compared at once. A comparison takes some 15 times as much.
var comparing = memory.NewRoom(2 * spl.AdmittedSize)

// Compare compares two stored versions, both as the renderer of the second reads them.
func Compare(ctx context.Context, db postgres.DB, labels *labelstore.Store, oldSet string, from int, newSet string, to int) (none schemas.Change, err error) {
	new, err := labels.LabelIn(ctx, db, newSet, to)
	if err != nil {
		return none, err
	}
	old, err := labels.LabelIn(ctx, db, oldSet, from)
	if err != nil {
		return none, err
	}
	reread, err := labels.RenderedBy(ctx, db, old, new.Renderer)
	if err != nil {
		return none, err
	}
	leave, err := comparing.Enter(ctx, old.Size()+new.Size())
	if err != nil {
		return none, err
	}
	defer leave()
	change := redline.CompareReread(old, reread, new)
	news.Rate(&change, cmp.Or(reread, old), new)
	return change, nil
}
