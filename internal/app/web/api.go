package web

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"

	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/paging"
)

// inProcess answers a client's requests from a handler. The request's context, and with it the caller, goes along.
// Replies are held whole, so streams and downloads are left for the browser to fetch.
type inProcess struct{ handler http.Handler }

func (t inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	if r.Body == nil {
		r.Body = http.NoBody
	}
	defer r.Body.Close()
	markOnce(r)
	w := &reply{header: http.Header{}, status: http.StatusOK}
	t.handler.ServeHTTP(w, r)
	return &http.Response{StatusCode: w.status, Status: http.StatusText(w.status), Header: w.header, Body: io.NopCloser(w)}, nil
}

type reply struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *reply) Header() http.Header    { return r.header }
func (r *reply) WriteHeader(status int) { r.status = status }

func fetch[T any](ctx context.Context, api *apiclient.Client, path string, query url.Values) (value T, err error) {
	err = api.Get(ctx, path, query, &value)
	return value, err
}

// fetchPage gets the part of a list that starts at cursor.
func fetchPage[T any](ctx context.Context, api *apiclient.Client, path, cursor string) (paging.Page[T], error) {
	return fetch[paging.Page[T]](ctx, api, path, url.Values{"cursor": {cursor}, "limit": {"50"}})
}

func fetchAll[T any](ctx context.Context, api *apiclient.Client, path string, query url.Values) (all []T, err error) {
	err = apiclient.Each(ctx, api, path, query, func(item T) error {
		all = append(all, item)
		return nil
	})
	return all, err
}

func sendFile[T any](ctx context.Context, api *apiclient.Client, path string, query url.Values, file io.Reader) (value T, err error) {
	err = api.Upload(ctx, path, query, "application/octet-stream", file, &value)
	return value, err
}

// pick copies the named values.
func pick(from url.Values, names ...string) url.Values {
	picked := url.Values{}
	for _, name := range names {
		if value := from.Get(name); value != "" {
			picked.Set(name, value)
		}
	}
	return picked
}
