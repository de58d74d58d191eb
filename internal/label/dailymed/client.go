// Package dailymed is a client for NLM's DailyMed. The service answers many mistakes and faults with
// status 200, so every reply is checked against what was asked.
package dailymed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/labelwire/labelwire/internal/platform/download"
	"github.com/labelwire/labelwire/internal/platform/retryafter"
	"github.com/labelwire/labelwire/internal/platform/wait"
)

// DefaultURL is the public service.
const DefaultURL = "https://dailymed.nlm.nih.gov/dailymed"

// Every error from a request wraps one of these, or the context's error.
var (
	// ErrUnavailable is an outage. It says nothing about the label that was asked for.
	ErrUnavailable = errors.New("DailyMed is unavailable")
	// ErrNotFound is a plain 404.
	ErrNotFound = errors.New("DailyMed does not have it")
	// ErrBadReply is a reply that is not what was asked for.
	ErrBadReply = errors.New("DailyMed sent something else")
	// ErrFilterIgnored is a listing that holds labels which its filter should have kept out.
	ErrFilterIgnored = errors.New("DailyMed ignored a filter")
)

const (
	// Just over a third of a second, so that no second holds four requests.
	politeSpacing = 350 * time.Millisecond
	attempts      = 4
	// Waits are counted in spacings so that one setting speeds up a test. These are about 1 s and 20 s.
	firstRetrySpacings = 3
	patienceSpacings   = 57
	longestHold        = time.Hour

	headerTimeout   = 25 * time.Second
	transferTimeout = 5 * time.Minute
	maxJSONBytes    = 4 << 20
)

// Config says where DailyMed is.
type Config struct {
	// URL is the site's base address. The default is DefaultURL.
	URL string
	// Spacing is the least time between requests. Only tests set it.
	Spacing time.Duration
}

// Client makes at most three requests a second, however many goroutines share it.
type Client struct {
	base    string
	http    *http.Client
	spacing time.Duration

	mu       sync.Mutex
	nextTurn time.Time
}

// New checks the address and makes no request.
func New(config Config) (*Client, error) {
	base := strings.TrimRight(cmp.Or(config.URL, DefaultURL), "/")
	address, err := url.Parse(base)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("the DailyMed address %q must start with http:// or https://", base)
	}
	transport, err := download.Transport()
	if err != nil {
		return nil, err
	}
	transport.ResponseHeaderTimeout = headerTimeout
	return &Client{
		base:    strings.TrimSuffix(base, "/services/v2"),
		spacing: cmp.Or(config.Spacing, politeSpacing),
		http: &http.Client{
			Transport: transport,
			Timeout:   transferTimeout,
			// DailyMed redirects what it cannot serve to its home page.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// get fetches a path of at most limit bytes, and retries an outage for a while.
func (c *Client) get(ctx context.Context, path string, query url.Values, limit int64) ([]byte, error) {
	address := c.base + path
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval, waits.Multiplier = firstRetrySpacings*c.spacing, 2
	body, err := backoff.Retry(ctx, func() ([]byte, error) {
		if err := c.awaitTurn(ctx); err != nil {
			return nil, backoff.Permanent(err)
		}
		body, err := c.once(ctx, address, limit)
		if !errors.Is(err, ErrUnavailable) {
			err = backoff.Permanent(err)
		}
		return body, err
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(attempts), backoff.WithMaxElapsedTime(c.patience()))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return body, err
}

func (c *Client) once(ctx context.Context, address string, limit int64) ([]byte, error) {
	// No Accept header is set: application/xml draws a 406.
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", "labelwire")
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	defer resp.Body.Close()

	switch code := resp.StatusCode; {
	case code == http.StatusNotFound:
		return nil, fmt.Errorf("%w (status 404)", ErrNotFound)
	case code == http.StatusTooManyRequests, code == http.StatusRequestTimeout, code >= 500:
		c.hold(resp.Header)
		return nil, fmt.Errorf("%w: status %d", ErrUnavailable, code)
	case code != http.StatusOK:
		return nil, fmt.Errorf("%w: status %s", ErrBadReply, resp.Status)
	case resp.ContentLength > limit:
		return nil, tooLarge(limit)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, limit+1))
	if err != nil {
		return nil, fmt.Errorf("%w: the reply broke off: %w", ErrUnavailable, err)
	}
	if int64(len(body)) > limit {
		return nil, tooLarge(limit)
	}
	return body, nil
}

var errTooLarge = fmt.Errorf("%w: it is too large", ErrBadReply)

func tooLarge(limit int64) error {
	return fmt.Errorf("%w (over %d MB)", errTooLarge, limit>>20)
}

func (c *Client) patience() time.Duration { return max(patienceSpacings*c.spacing, 2*time.Second) }

// awaitTurn counts from the moment that a request leaves, so a late wake-up cannot bunch two together.
func (c *Client) awaitTurn(ctx context.Context) error {
	for {
		c.mu.Lock()
		delay := time.Until(c.nextTurn)
		if delay <= 0 {
			c.nextTurn = time.Now().Add(c.spacing)
		}
		c.mu.Unlock()
		if delay <= 0 {
			return nil
		}
		if delay > c.patience() {
			return fmt.Errorf("%w: it asked to be left alone for another %s", ErrUnavailable, delay.Round(time.Second))
		}
		if err := wait.For(ctx, delay); err != nil {
			return err
		}
	}
}

// hold keeps back every request, not only the one that was turned away, for as long as Retry-After says.
func (c *Client) hold(header http.Header) {
	delay, _ := retryafter.Parse(header)
	c.mu.Lock()
	defer c.mu.Unlock()
	if until := time.Now().Add(min(delay, longestHold)); until.After(c.nextTurn) {
		c.nextTurn = until
	}
}
