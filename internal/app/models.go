package app

import "github.com/labelwire/labelwire/internal/model"

func (a *App) wireModels() (err error) {
	a.Config.Model.Cache = a.Config.Cache
	if a.models, err = model.Open(a.Config.Model); err != nil {
		return err
	}
	a.onClose(func() { a.models.Close() })
	return nil
}
