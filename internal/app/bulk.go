package app

import (
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/producers/bulk"
)

// wireBulk adds the routes of bulk jobs, and the background job that feeds them under `up`.
func (a *App) wireBulk() error {
	jobs := &bulk.Jobs{Pool: a.Pool, Signals: a.Signals, Log: a.log, Catalog: a.catalog, Workers: a.Config.Workers, Watchlist: a.watchedDrugs}
	if len(a.Config.Kafka) > 0 {
		jobs.Workers = max(jobs.Workers, a.Config.Partitions)
	}
	a.addJob("bulk", jobs.Run)
	a.onErased = append(a.onErased, bulk.Erase)
	api.Jobs(a.api, jobs)
	return nil
}
