package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/platform/access"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

//go:embed templates static
var files embed.FS

// templates are parsed on first use, since most commands never show a page.
var templates = sync.OnceValue(func() map[string]*template.Template {
	shared := template.Must(template.New("layout.html").Funcs(functions).ParseFS(files, "templates/shared/*.html"))
	names, _ := fs.Glob(files, "templates/*.html")
	byName := map[string]*template.Template{}
	for _, name := range names {
		byName[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, name))
	}
	return byName
})

// view is a template and what fills it, or else a place to go.
type view struct {
	template string
	status   int
	location string

	Title string
	// Tab is the path of the navigation link that it belongs under.
	Tab     string
	Problem string
	// Typed holds the fields of a form that was refused.
	Typed url.Values
	Data  any
}

func redirect(location string) view { return view{location: location} }

// notices are shown after a redirect, which names one as `done`. An address can thus put no words of its own on the page.
var notices = map[string]string{
	"reviewed": "The review is recorded.", "assigned": "The assignment is recorded.", "saved": "Saved.", "deleted": "Deleted.", "erased": "The conversation is erased.",
	"queued": "They are queued again.", "fetched": "The labels are fetched.",
	"fetched-some": "The fetch is over, but some versions are still missing. Status lists them as gaps.",
}

// frame is what a template is given.
type frame struct {
	view
	Caller  access.Caller
	CanExit bool
	Query   url.Values
	Notice  string
	path    string
}

// Can reports whether the caller has a scope. It only decides what is offered: the API decides what is allowed.
func (f frame) Can(scope access.Scope) bool { return f.Caller.Scope.Allows(scope) }

// With returns this page's address with some query values set, given as names and values in turn.
func (f frame) With(pairs ...string) string { return withQuery(f.path, f.Query, pairs...) }

// Field returns what was typed into a refused form, or else the field's ordinary value.
func (f frame) Field(name, otherwise string) string {
	if f.Typed.Has(name) {
		return f.Typed.Get(name)
	}
	return otherwise
}

func withQuery(path string, query url.Values, pairs ...string) string {
	changed := url.Values{}
	maps.Copy(changed, query)
	changed.Del("done")
	for i := 0; i+1 < len(pairs); i += 2 {
		if changed.Set(pairs[i], pairs[i+1]); pairs[i+1] == "" {
			changed.Del(pairs[i])
		}
	}
	return strings.TrimSuffix(path+"?"+changed.Encode(), "?")
}

func (s *site) render(w http.ResponseWriter, r *http.Request, v view) {
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("Referrer-Policy", "same-origin")
	// A page may hold a patient's details, or an answer that has since been recalled.
	w.Header().Set("Cache-Control", "no-store")
	if v.location != "" {
		w.Header().Set("Location", v.location)
		w.WriteHeader(cmp.Or(v.status, http.StatusSeeOther))
		return
	}
	f := frame{view: v, Caller: access.CallerOf(r.Context()), Query: r.URL.Query(), path: r.URL.EscapedPath()}
	f.CanExit = s.guard.KeysRequired && f.Caller.Key != nil
	if v.Problem == "" {
		f.Notice = notices[f.Query.Get("done")]
	}
	// Half a label must never pass for the whole, so nothing is sent until all is rendered.
	var page bytes.Buffer
	if err := templates()[v.template].Execute(&page, f); err != nil {
		s.log.ErrorContext(r.Context(), "a page cannot be rendered", "view", v.template, "error", err)
		http.Error(w, "The page cannot be rendered; the server's log says why.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(max(v.status, http.StatusOK))
	_, _ = page.WriteTo(w)
}

// staticTag changes with any static file, so that browsers may keep them for good.
var staticTag = sync.OnceValue(func() string {
	sum := sha256.New()
	names, _ := fs.Glob(files, "static/*")
	for _, name := range names {
		content, _ := files.ReadFile(name)
		sum.Write(content)
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
})

func serveStatic(w http.ResponseWriter, r *http.Request) {
	if r.URL.Query().Get("v") == staticTag() {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, files, "static/"+path.Base(r.PathValue("file")))
}
