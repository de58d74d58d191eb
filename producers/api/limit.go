package api

import (
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

const (
	// defaultBodyLimit applies unless a route sets MaxBodyBytes.
	defaultBodyLimit = 1 << 20
	// stallLimit ends a stream whose reader has taken nothing for this long.
	stallLimit = time.Minute
)

// limitBody also covers the routes that read their bodies as streams, which huma leaves unlimited.
func limitBody(ctx huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(ctx)
	limit := ctx.Operation().MaxBodyBytes
	if limit <= 0 {
		limit = defaultBodyLimit
	}
	if r.ContentLength > limit {
		fail(w, r, bodyTooLarge(limit))
		return
	}
	if r.Body == nil {
		r.Body = http.NoBody
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	next(ctx)
}

func bodyTooLarge(limit int64) huma.StatusError {
	return huma.NewError(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than this route's limit of %d bytes", limit))
}
