package app

import (
	"context"

	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/topics"
)

func (a *App) wireCatalog() error {
	a.catalog = catalog.New(a.Pool)
	a.planner = plan.NewPlanner(a.catalog)
	a.setsNamed = a.catalog.Search
	a.chunker.OnAdmit = append(a.chunker.OnAdmit, func(ctx context.Context, tx *topics.Tx, label *spl.Label, current bool) error {
		if !current {
			return nil
		}
		return catalog.Put(ctx, tx, label)
	})
	a.parser.OnClassIndex = append(a.parser.OnClassIndex, func(ctx context.Context, tx *topics.Tx, index *spl.ClassIndex) error {
		return catalog.PutClassIndex(ctx, tx, index)
	})
	a.addJob("catalog", func(ctx context.Context) {
		if err := catalog.Refile(ctx, a.Pool, a.labels.LabelIn); err != nil && ctx.Err() == nil {
			a.log.Error("some labels are still filed by an earlier release's rules; the next start tries again", "error", err)
		}
	})
	return nil
}
