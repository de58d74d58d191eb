// Package stall ends HTTP requests whose client has stopped sending or reading.
package stall

import (
	"io"
	"net/http"
	"slices"
	"time"
)

// piece is the most that a client must read within the limit.
const piece = 64 << 10

// Limit fails each read of a request's body, and each write of its response, that makes no progress for so long.
// A handler may take any time between them.
func Limit(limit time.Duration, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Setting a deadline fails only on a connection that is closed.
		connection := http.NewResponseController(w)
		if r.ContentLength != 0 {
			// The deadline stands until the body ends, since the server itself reads what a handler leaves.
			_ = connection.SetReadDeadline(time.Now().Add(limit))
			// The server tells by the type of its own request's body whether it can keep the connection.
			r = r.WithContext(r.Context())
			r.Body = &body{ReadCloser: r.Body, connection: connection, limit: limit}
		}
		// The server flushes after the handler has returned.
		defer func() { _ = connection.SetWriteDeadline(time.Now().Add(limit)) }()
		next.ServeHTTP(writer{w, connection, limit}, r)
	})
}

type body struct {
	io.ReadCloser
	connection *http.ResponseController
	limit      time.Duration
	ended      bool
}

func (b *body) Read(p []byte) (int, error) {
	if !b.ended {
		_ = b.connection.SetReadDeadline(time.Now().Add(b.limit))
	}
	n, err := b.ReadCloser.Read(p)
	if b.ended = err != nil; err == io.EOF {
		// A deadline that outlasted the upload would cancel the work that follows it.
		_ = b.connection.SetReadDeadline(time.Time{})
	}
	return n, err
}

type writer struct {
	http.ResponseWriter
	connection *http.ResponseController
	limit      time.Duration
}

func (w writer) Write(p []byte) (written int, err error) {
	defer w.disarm()
	for part := range slices.Chunk(p, piece) {
		_ = w.connection.SetWriteDeadline(time.Now().Add(w.limit))
		n, err := w.ResponseWriter.Write(part)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

func (w writer) FlushError() error {
	defer w.disarm()
	_ = w.connection.SetWriteDeadline(time.Now().Add(w.limit))
	return w.connection.Flush()
}

// disarm is needed on HTTP/2, where a deadline ends the stream even if nothing is being written.
func (w writer) disarm() { _ = w.connection.SetWriteDeadline(time.Time{}) }

func (w writer) Unwrap() http.ResponseWriter { return w.ResponseWriter }
