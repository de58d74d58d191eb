// Package retryafter reads how long an HTTP server asks to be left alone.
package retryafter

import (
	"net/http"
	"strconv"
	"time"
)

// Parse reads Retry-After, as seconds or as a date. A date that has passed gives zero. The caller bounds the wait.
func Parse(header http.Header) (wait time.Duration, stated bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Until(at), 0), true
	}
	return 0, false
}
