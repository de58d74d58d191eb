package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/bulk"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/paging"
)

type bulkPage struct {
	Jobs       paging.Page[bulk.Job]
	Watchlists []watchlist.Watchlist
	Preview    *bulk.Job
}

func (s *site) jobs(r *http.Request) (view, error) { return s.jobsWith(r, nil) }

func (s *site) jobsWith(r *http.Request, preview *bulk.Job) (_ view, err error) {
	p := bulkPage{Preview: preview}
	if p.Jobs, err = fetchPage[bulk.Job](r.Context(), s.api, "/jobs", r.URL.Query().Get("cursor")); err == nil {
		p.Watchlists, err = fetchAll[watchlist.Watchlist](r.Context(), s.api, "/watchlists", nil)
	}
	return view{template: "bulk", Title: "Bulk", Tab: "/bulk", Data: p, Typed: r.PostForm}, err
}

func (s *site) submitJob(r *http.Request) (view, error) {
	file, header, err := r.FormFile("sheet")
	if err != nil {
		return view{}, apierr.Invalid("choose a sheet")
	}
	defer file.Close()
	query := pick(r.PostForm, "standing", "preview", "dates", "encoding", "worksheet", "watchlist")
	query.Set("name", strings.ToValidUTF8(header.Filename, "?"))
	query["drug"], query["class"] = lines(r.PostFormValue("drugs")), lines(r.PostFormValue("classes"))
	j, err := sendFile[bulk.Job](r.Context(), s.api, "/jobs", query, file)
	if err == nil && j.State == bulk.Previewed {
		return s.jobsWith(r, &j)
	}
	return redirect(at("/bulk", j.ID)), err
}

// mostTallied keeps a job's page quick, since a tally reads every row's answer.
const mostTallied = 20_000

type shownJob struct {
	bulk.Job
	Tally *bulk.Tally
	// Since is the day from which changed rows are marked, if one was chosen.
	Since string
}

func (s *site) job(r *http.Request) (view, error) {
	j, err := fetch[bulk.Job](r.Context(), s.api, at("/jobs", r.PathValue("id")), nil)
	shown, since := shownJob{Job: j}, url.Values{}
	if j.Standing {
		since = pick(r.URL.Query(), "changed_since")
		shown.Since = since.Get("changed_since")
	}
	if err == nil && j.State != bulk.Running && j.Rows <= mostTallied {
		shown.Tally = new(bulk.Tally)
		*shown.Tally, err = fetch[bulk.Tally](r.Context(), s.api, at("/jobs", j.ID, "tally"), since)
	}
	return view{template: "job", Title: j.Name, Tab: "/bulk", Data: shown}, err
}

func (s *site) endJob(r *http.Request) (view, error) {
	id := r.PathValue("id")
	switch r.PostFormValue("do") {
	case "cancel":
		return redirect(at("/bulk", id)), s.api.Post(r.Context(), at("/jobs", id, "cancel"), nil, nil)
	case "delete":
		return redirect("/bulk?done=deleted"), s.api.Call(r.Context(), http.MethodDelete, at("/jobs", id), nil, nil, nil)
	}
	return view{}, errNoAction
}
