package app

import "github.com/labelwire/labelwire/internal/app/web"

func (a *App) wireWeb() error {
	if a.needs.Serve {
		web.Mount(a.mux, a.guard, a.log)
	}
	return nil
}
