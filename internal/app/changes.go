package app

import (
	"github.com/labelwire/labelwire/consumers/detect"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/topics"
)

func (a *App) wireChanges() error {
	a.detector = &detect.Stage{DB: a.Pool, Labels: a.labels}
	a.addStage(topics.SPLChunked.Stage("detect", a.Config.Workers, a.detector.Handle))
	a.onListed = append(a.onListed, a.detector.SetListed)
	api.Changes(a.api, a.Pool, a.labels)
	return nil
}
