// Package apiclient calls labelwire's HTTP API.
package apiclient

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/cenkalti/backoff/v5"

	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/internal/platform/retryafter"
)

// Client calls one server. Paths are those under /v1.
type Client struct {
	base string
	key  string
	http *http.Client
	// Own is set when the server was started for this command alone, and stops with it.
	Own bool
	// Finish waits for the rechecks and first deliveries that new versions have caused, if the server is the
	// command's own. Any other server goes on with them by itself.
	Finish func(context.Context) error
}

// Remote returns a client of the server at a URL. key may be empty.
func Remote(server, key string, transport http.RoundTripper) *Client {
	if !strings.Contains(server, "://") {
		server = "http://" + server
	}
	return &Client{
		base: strings.TrimRight(server, "/"), key: key, http: &http.Client{Transport: transport},
		Finish: func(context.Context) error { return nil },
	}
}

// Socket returns a client of the server on a Unix socket.
func Socket(path string) *Client {
	return Remote("http://localhost", "", &http.Transport{
		MaxIdleConnsPerHost: 16,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", path)
		},
	})
}

// Close releases the client's connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Error is a problem that the server reported.
type Error struct {
	Status int    `json:"status"`
	Detail string `json:"detail"`
	Errors []struct {
		Location string `json:"location"`
		Message  string `json:"message"`
	} `json:"errors"`
}

func (e *Error) Error() string {
	var causes []string
	for _, cause := range e.Errors {
		causes = append(causes, strings.TrimPrefix(cause.Location+": "+cause.Message, ": "))
	}
	if len(causes) == 0 {
		return e.Detail
	}
	return e.Detail + ": " + strings.Join(causes, "; ")
}

// Do sends a request, and returns the body of a successful response for the caller to close.
// Query values that are empty are left out.
func (c *Client) Do(ctx context.Context, method, path string, query url.Values, contentType string, body io.Reader) (io.ReadCloser, error) {
	query = maps.Clone(query)
	maps.DeleteFunc(query, func(_ string, values []string) bool { return strings.Join(values, "") == "" })
	address := c.base + "/v1" + path
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		// The parser's message repeats the address, with any password in it.
		return nil, fmt.Errorf("the address of --server is not valid: %w", cmp.Or(errors.Unwrap(err), err))
	}
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.send(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < 300 {
		return response.Body, nil
	}
	defer response.Body.Close()
	problem := &Error{}
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(problem) != nil || problem.Detail == "" {
		problem.Detail = "the server answered " + response.Status
	}
	problem.Status = response.StatusCode
	return nil, problem
}

// send waits out the key's rate limit, which a command that sends many files will meet.
func (c *Client) send(request *http.Request) (*http.Response, error) {
	return backoff.Retry(request.Context(), func() (*http.Response, error) {
		response, err := c.http.Do(request)
		if err != nil {
			return nil, backoff.Permanent(fmt.Errorf("reach the server: %w", errors.Unwrap(err)))
		}
		wait, _ := retryafter.Parse(response.Header)
		if response.StatusCode != http.StatusTooManyRequests || wait == 0 || request.Body != nil && request.GetBody == nil {
			return response, nil
		}
		response.Body.Close()
		if request = request.Clone(request.Context()); request.Body != nil {
			if request.Body, err = request.GetBody(); err != nil {
				return nil, backoff.Permanent(err)
			}
		}
		return nil, &backoff.RetryAfterError{Duration: wait}
	}, backoff.WithMaxElapsedTime(0))
}

// Call sends in as JSON, if it is not nil, and decodes the response into out, if that is not nil.
func (c *Client) Call(ctx context.Context, method, path string, query url.Values, in, out any) error {
	var body io.Reader
	contentType := ""
	if in != nil {
		encoded, err := json.Marshal(in)
		if err != nil {
			return err
		}
		body, contentType = bytes.NewReader(encoded), "application/json"
	}
	return c.exchange(ctx, method, path, query, contentType, body, out)
}

// Upload posts a file, and decodes the response into out.
func (c *Client) Upload(ctx context.Context, path string, query url.Values, contentType string, file io.Reader, out any) error {
	return c.exchange(ctx, http.MethodPost, path, query, contentType, file, out)
}

func (c *Client) exchange(ctx context.Context, method, path string, query url.Values, contentType string, body io.Reader, out any) error {
	response, err := c.Do(ctx, method, path, query, contentType, body)
	if err != nil {
		return err
	}
	defer response.Close()
	if out != nil {
		if err := json.NewDecoder(response).Decode(out); err != nil {
			return fmt.Errorf("read the server's reply: %w", err)
		}
	}
	// Reading to the end lets the connection be used again.
	_, err = io.Copy(io.Discard, response)
	return err
}

// Get decodes the response to a GET into out.
func (c *Client) Get(ctx context.Context, path string, query url.Values, out any) error {
	return c.Call(ctx, http.MethodGet, path, query, nil, out)
}

// Post sends in and decodes the response into out.
func (c *Client) Post(ctx context.Context, path string, in, out any) error {
	return c.Call(ctx, http.MethodPost, path, nil, in, out)
}

// Each calls visit with each item of a paged list.
func Each[T any](ctx context.Context, c *Client, path string, query url.Values, visit func(T) error) error {
	paged := url.Values{}
	maps.Copy(paged, query)
	for {
		var p paging.Page[T]
		if err := c.Get(ctx, path, paged, &p); err != nil {
			return err
		}
		for _, item := range p.Items {
			if err := visit(item); err != nil {
				return err
			}
		}
		if p.Next == "" {
			return nil
		}
		paged.Set("cursor", p.Next)
	}
}
