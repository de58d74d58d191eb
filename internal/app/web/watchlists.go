package web

import (
	"net/http"
	"strings"

	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/platform/apierr"
)

type watchlistPage struct {
	watchlist.WatchReport
	// Added is the report of the edit that was just made, which says what was left out of it.
	Added    *watchlist.WatchReport
	Coverage map[watchlist.WatchItem]watchlist.ItemCoverage
}

func (s *site) watchlists(r *http.Request) (view, error) {
	lists, err := fetchAll[watchlist.Watchlist](r.Context(), s.api, "/watchlists", nil)
	return view{template: "watchlists", Title: "Watchlists", Tab: "/watchlists", Data: lists}, err
}

func (s *site) watchlist(r *http.Request) (view, error) {
	return s.watchlistAfter(r, r.PathValue("id"), nil)
}

func (s *site) watchlistAfter(r *http.Request, name string, added *watchlist.WatchReport) (view, error) {
	report, err := fetch[watchlist.WatchReport](r.Context(), s.api, at("/watchlists", name), nil)
	if err != nil {
		return view{}, err
	}
	p := watchlistPage{report, added, map[watchlist.WatchItem]watchlist.ItemCoverage{}}
	items, err := fetchAll[watchlist.ItemCoverage](r.Context(), s.api, at("/watchlists", name, "coverage"), nil)
	for _, item := range items {
		p.Coverage[item.WatchItem] = item
	}
	return view{template: "watchlist", Title: report.Name, Tab: "/watchlists", Data: p}, err
}

// addToWatchlist takes typed items, a sheet or both, and makes the list if it is new.
func (s *site) addToWatchlist(r *http.Request) (view, error) {
	name := r.PathValue("id")
	if name == "" {
		var err error
		if name, err = watchlist.CleanName(r.PostFormValue("name")); err != nil {
			return view{}, err
		}
		if s.api.Get(r.Context(), at("/watchlists", name), nil, &watchlist.WatchReport{}) == nil {
			return view{}, apierr.Invalid("there is a list named %s already: open it to add to it, or choose another name", name)
		}
	}
	ctx, path := r.Context(), at("/watchlists", name)
	var edit watchlist.WatchEdit
	for _, value := range lines(r.PostFormValue("items")) {
		edit.Add = append(edit.Add, watchlist.WatchItem{Kind: r.PostFormValue("kind"), Value: value})
	}
	file, _, noFile := r.FormFile("sheet")
	if noFile == nil {
		defer file.Close()
	} else if edit.Add == nil {
		return view{}, apierr.Invalid("type something to watch, or choose a sheet")
	}
	if edit.Add != nil {
		if err := s.api.Call(ctx, http.MethodPatch, path, nil, edit, nil); err != nil || noFile != nil {
			return redirect(path + "?done=saved"), err
		}
	}
	added, err := sendFile[watchlist.WatchReport](ctx, s.api, path+"/import", pick(r.PostForm, "encoding"), file)
	if err != nil {
		return view{}, err
	}
	return s.watchlistAfter(r, name, &added)
}

func (s *site) editWatchlist(r *http.Request) (view, error) {
	path, form := at("/watchlists", r.PathValue("id")), r.PostForm
	var edit watchlist.WatchEdit
	switch {
	case form.Has("remove"):
		kind, value, _ := strings.Cut(form.Get("remove"), ":")
		edit.Remove = []watchlist.WatchItem{{Kind: kind, Value: value}}
	case form.Get("do") == "add":
		return s.addToWatchlist(r)
	case form.Get("do") == "rules":
		edit = watchlist.WatchEdit{Category: form.Get("category"), Importance: form.Get("importance"), Sections: lines(form.Get("sections")), Terms: lines(form.Get("terms"))}
	case form.Get("do") == "delete":
		return redirect("/watchlists?done=deleted"), s.api.Call(r.Context(), http.MethodDelete, path, nil, nil, nil)
	default:
		return view{}, errNoAction
	}
	return redirect(path + "?done=saved"), s.api.Call(r.Context(), http.MethodPatch, path, nil, edit, nil)
}
