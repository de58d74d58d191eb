// Package web is the page that `up` serves. Each view has a Go file and a template of the same name.
//
// Views get their data from the /v1 routes, called in this process as the person who made the request, so the page
// can do exactly what that person's key can.
package web

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/labelwire/labelwire/internal/ask/bulk"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/guideline/edition"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/apierr"
)

const (
	maxFormBytes = 1 << 20
	// formMemory is how much of an upload is held in memory; the rest waits in a temporary file.
	formMemory = 8 << 20
)

type site struct {
	api   *apiclient.Client
	guard *access.Guard
	log   *slog.Logger
}

// A handler returns the view to show, or a redirect.
type handler func(r *http.Request) (view, error)

// Mount adds the page to the mux that serves the API.
func Mount(mux *http.ServeMux, guard *access.Guard, log *slog.Logger) {
	s := &site{api: apiclient.Remote("http://localhost", "", inProcess{mux}), guard: guard, log: log}
	guard.SignInPage = "/sign-in"
	guard.Open("/sign-in", "/static/")

	get := func(path string, show handler) { mux.Handle("GET "+path, s.show(show)) }
	// If a form is refused, the view named last is shown with the cause and with what was typed.
	post := func(path string, act, form handler) { mux.Handle("POST "+path, s.submit(act, form, nil)) }
	upload := func(path string, act, form handler, file attachment) {
		mux.Handle("POST "+path, s.submit(act, form, &file))
	}

	get("/{$}", s.inbox)
	post("/{$}", s.review, s.inbox)
	get("/changes/{id}", s.redline)
	post("/changes/{id}", s.review, s.redline)
	get("/changes/{id}/uptake", s.uptake)
	get("/labels", s.search)
	get("/fetch", s.fetchForm)
	post("/fetch", s.fetchLabels, s.fetchForm)
	get("/labels/{id}", s.label)
	get("/labels/{id}/compare", s.compare)
	get("/labels/{id}/withdrawals", s.withdrawals)
	post("/labels/{id}/withdrawals", s.withdraw, s.withdrawals)
	get("/ask", s.askForm)
	post("/ask", s.ask, s.askForm)
	get("/answers/{id}", s.answer)
	get("/answers/{id}/audit", s.audit)
	get("/bulk", s.jobs)
	upload("/bulk", s.submitJob, s.jobs, attachment{access.Ask, bulk.MaxBytes})
	get("/bulk/{id}", s.job)
	post("/bulk/{id}", s.endJob, s.job)
	get("/guideline", s.guideline)
	post("/guideline", s.converse, s.guideline)
	upload("/guideline/editions", s.addEdition, s.guideline, attachment{access.Admin, edition.MaxBytes})
	get("/guideline/recommendations", s.recommendations)
	get("/guideline/conversations/{id}", s.guideline)
	post("/guideline/conversations/{id}", s.converse, s.guideline)
	get("/watchlists", s.watchlists)
	upload("/watchlists", s.addToWatchlist, s.watchlists, attachment{access.Admin, watchlist.MaxSheetBytes})
	get("/watchlists/{id}", s.watchlist)
	upload("/watchlists/{id}", s.editWatchlist, s.watchlist, attachment{access.Admin, watchlist.MaxSheetBytes})
	get("/webhooks", s.webhooks)
	post("/webhooks", s.addWebhook, s.webhooks)
	get("/webhooks/{id}", s.webhook)
	post("/webhooks/{id}", s.editWebhook, s.webhook)
	get("/status", s.status)
	post("/status", s.settleDeadLetters, s.status)
	post("/status/gaps", s.acknowledgeGap, s.status)
	get("/sign-in", s.signInForm)
	mux.HandleFunc("POST /sign-in", s.signIn)
	mux.HandleFunc("POST /sign-out", s.signOut)
	mux.HandleFunc("GET /static/{file}", serveStatic)
	mux.Handle("/", s.show(func(*http.Request) (view, error) { return view{}, apierr.NotFound("there is no such page") }))
}

func (s *site) show(show handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v, err := show(r)
		if err != nil {
			v = problemView(err)
		}
		s.render(w, r, v)
	}
}

// attachment says who may send a form's file, which is checked before it is read, and how large it may be.
type attachment struct {
	scope    access.Scope
	maxBytes int64
}

func (s *site) submit(act, form handler, file *attachment) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var v view
		err := readForm(w, r, file)
		if r.MultipartForm != nil {
			defer r.MultipartForm.RemoveAll() //nolint:errcheck // nothing more can be done about a temporary file
		}
		if err == nil {
			v, err = act(withOnce(r))
		}
		if err != nil {
			var viewErr error
			if v, viewErr = form(r); viewErr != nil {
				v = problemView(err)
			}
			v.status, v.Problem, v.Typed = statusOf(err), err.Error(), r.PostForm
		}
		s.render(w, r, v)
	}
}

func readForm(w http.ResponseWriter, r *http.Request, file *attachment) error {
	limit, parse := int64(maxFormBytes), r.ParseForm
	if file != nil {
		if err := access.Require(r.Context(), file.scope); err != nil {
			return err
		}
		limit, parse = limit+file.maxBytes, func() error { return r.ParseMultipartForm(formMemory) }
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	switch err := parse(); {
	case err == nil, errors.Is(err, http.ErrNotMultipart):
		return nil
	case errors.As(err, new(*http.MaxBytesError)):
		return apierr.Invalid("the form is larger than %d MiB, which is the limit", limit>>20)
	default:
		return apierr.Invalid("the form cannot be read: %w", err)
	}
}

func statusOf(err error) int {
	if problem, ok := errors.AsType[*apiclient.Error](err); ok {
		return problem.Status
	}
	switch {
	case errors.Is(err, access.ErrForbidden):
		return http.StatusForbidden
	case errors.Is(err, apierr.ErrInvalid):
		return http.StatusUnprocessableEntity
	case errors.Is(err, apierr.ErrNotFound):
		return http.StatusNotFound
	}
	return http.StatusInternalServerError
}

func problemView(err error) view {
	status := statusOf(err)
	title := map[int]string{
		http.StatusNotFound: "Not found", http.StatusForbidden: "Not allowed", http.StatusUnprocessableEntity: "That cannot be done",
	}[status]
	return view{template: "problem", Title: cmp.Or(title, "Something went wrong"), Problem: err.Error(), status: status}
}

// at joins the steps of a path, each of which may hold any text.
func at(first string, steps ...string) string {
	for _, step := range steps {
		first += "/" + url.PathEscape(step)
	}
	return first
}

// errNoAction is for a form with several buttons that names none of them.
var errNoAction = apierr.Invalid("the form does not say what to do")
