// Package rxnav adds RxNorm's codes and brand names and RxClass's classes to the catalogue.
// Labels are found without it, so its outages hide none.
package rxnav

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
	"golang.org/x/time/rate"

	"github.com/labelwire/labelwire/internal/platform/download"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/retryafter"
)

// DefaultURL is NLM's service. Off, in place of a URL, turns enrichment off.
const (
	DefaultURL = "https://rxnav.nlm.nih.gov/REST"
	Off        = "off"
)

const (
	// NLM allows an address 20 requests a second, and advises caching for up to a day.
	requestsPerSecond = 10
	cacheFor          = 24 * time.Hour
	// RxClass has been seen to take 24 seconds.
	requestTimeout = 40 * time.Second
	tries          = 3
	longestWait    = time.Minute
	largestReply   = 16 << 20
)

// ErrUnavailable means that RxNav gave no usable reply, and may later.
var ErrUnavailable = errors.New("RxNav is unavailable")

// errRejected means that RxNav will not answer this one request.
var errRejected = errors.New("RxNav rejected the request")

type client struct {
	base       string
	http       *http.Client
	db         postgres.DB
	limiter    *rate.Limiter
	firstRetry time.Duration
}

func newClient(base string, db postgres.DB) (*client, error) {
	parsed, err := url.Parse(base)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("--rxnav-url must be an http or https URL, or %q; got %q", Off, base)
	}
	transport, err := download.Transport()
	if err != nil {
		return nil, err
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client{
		base: strings.TrimRight(base, "/"), db: db, limiter: rate.NewLimiter(requestsPerSecond, 1), firstRetry: time.Second,
		http: &http.Client{Transport: transport, Timeout: requestTimeout, CheckRedirect: stay},
	}, nil
}

// get decodes a reply, from the cache if it is fresh. Only replies that decode are cached.
func (c *client) get(ctx context.Context, path string, query url.Values, reply any) error {
	address := c.base + path
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	body, err := postgres.Value[[]byte](ctx, c.db, `SELECT body FROM rxnav_replies WHERE url = $1 AND fetched_at > now() - $2::interval`, address, cacheFor)
	if err == nil {
		return json.Unmarshal(body, reply)
	}
	if !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	wait := backoff.NewExponentialBackOff()
	wait.InitialInterval = c.firstRetry
	body, err = backoff.Retry(ctx, func() ([]byte, error) { return c.fetch(ctx, address) }, backoff.WithBackOff(wait), backoff.WithMaxTries(tries))
	switch {
	case errors.Is(err, errRejected):
		return fmt.Errorf("GET %s: %w", path, err)
	case err != nil:
		return fmt.Errorf("%w: GET %s: %w", ErrUnavailable, path, err)
	}
	if err := json.Unmarshal(body, reply); err != nil {
		return fmt.Errorf("GET %s: %w: its reply has an unknown shape: %w", path, errRejected, err)
	}
	_, err = c.db.Exec(ctx, `INSERT INTO rxnav_replies VALUES ($1, $2) ON CONFLICT (url) DO UPDATE SET body = $2, fetched_at = now()`, address, body)
	return err
}

func (c *client) fetch(ctx context.Context, address string) ([]byte, error) {
	if err := c.limiter.Wait(ctx); err != nil {
		return nil, backoff.Permanent(err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, backoff.Permanent(err)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; status {
	case http.StatusOK:
	case http.StatusBadRequest, http.StatusNotFound, http.StatusRequestURITooLong:
		return nil, backoff.Permanent(fmt.Errorf("%w with status %d", errRejected, status))
	default: // 403 too is how RxNav has said "too many requests"
		if wait, stated := retryafter.Parse(response.Header); stated {
			return nil, fmt.Errorf("status %d: %w", status, &backoff.RetryAfterError{Duration: min(wait, longestWait)})
		}
		return nil, fmt.Errorf("status %d", status)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, largestReply))
	if err != nil {
		return nil, err
	}
	// Throttling can come as a 200, which must not pass for a miss.
	var envelope struct{ Error any }
	if err := json.Unmarshal(body, &envelope); err != nil {
		return nil, fmt.Errorf("the reply is not a JSON object: %w", err)
	}
	if envelope.Error != nil {
		return nil, fmt.Errorf("the reply reports an error: %.200v", envelope.Error)
	}
	return body, nil
}
