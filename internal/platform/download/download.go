// Package download fetches a URL to a file that either appears whole and checked or not at all.
package download

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Errors that callers act on. Anything else is a failure of the network or the disk.
var (
	ErrNotFound = errors.New("the server has no such file")
	ErrChecksum = errors.New("the file has the wrong checksum")
)

// File names what to fetch and where to put it.
type File struct {
	URL  string
	Path string
	// SHA256 is the expected digest in hex. Empty skips that check.
	SHA256 string
	// Check, if set, inspects the complete file under its temporary name and can reject it.
	Check func(path string) error
	// Header is sent with the request. Go drops Authorization on a redirect to another domain.
	Header http.Header
}

// Fetcher downloads files. The zero value works and is silent.
type Fetcher struct {
	// Progress gets a bar if it is a terminal, and otherwise a line for each file.
	Progress io.Writer
	// Client defaults to one over Transport.
	Client *http.Client
	// Stall is how long a transfer may go without a byte before it is tried again. The default is a minute.
	Stall time.Duration
}

const attempts = 3

// Fetch downloads f, making its folder if needed. A file that is already at f.Path is kept, without
// any request, if it passes the same checks.
func (d Fetcher) Fetch(ctx context.Context, f File) error {
	if f.verify(f.Path) == nil {
		return nil
	}
	if d.Client == nil {
		transport, err := Transport()
		if err != nil {
			return err
		}
		defer transport.CloseIdleConnections()
		d.Client = &http.Client{Transport: transport}
	}
	d.Stall = cmp.Or(d.Stall, time.Minute)
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		return struct{}{}, d.attempt(ctx, f)
	}, backoff.WithMaxTries(attempts), backoff.WithMaxElapsedTime(0))
	if err != nil {
		return fmt.Errorf("download %s: %w", redacted(f.URL), err)
	}
	return nil
}

func (d Fetcher) attempt(ctx context.Context, f File) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(d.Stall, func() { cancel(fmt.Errorf("nothing arrived for %s", d.Stall)) })
	defer watchdog.Stop()

	req, err := http.NewRequestWithContext(ctx, http.MethodGet, f.URL, nil)
	if err != nil {
		return backoff.Permanent(withoutURL(err))
	}
	maps.Copy(req.Header, f.Header)
	resp, err := d.Client.Do(req)
	if err != nil {
		return withoutURL(err)
	}
	defer resp.Body.Close()
	if err := statusError(resp); err != nil {
		return err
	}

	alive := writerFunc(func(p []byte) (int, error) {
		watchdog.Reset(d.Stall)
		return len(p), nil
	})
	bar := d.bar(filepath.Base(f.Path), resp.ContentLength)
	body := io.TeeReader(resp.Body, io.MultiWriter(alive, bar))
	return WriteFile(f.Path, body, func(path string) error {
		watchdog.Stop()
		return backoff.Permanent(f.verify(path))
	})
}

func statusError(resp *http.Response) error {
	switch code := resp.StatusCode; {
	case code == http.StatusOK:
		return nil
	case code == http.StatusNotFound:
		return backoff.Permanent(ErrNotFound)
	case code == http.StatusTooManyRequests || code >= 500:
		return fmt.Errorf("the server answered %s", resp.Status)
	default:
		return backoff.Permanent(fmt.Errorf("the server answered %s", resp.Status))
	}
}

func (d Fetcher) bar(name string, size int64) io.Writer {
	if d.Progress == nil {
		return io.Discard
	}
	if file, ok := d.Progress.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		if size >= 1e6 {
			name = fmt.Sprintf("%s (%d MB)", name, size/1e6)
		}
		fmt.Fprintln(d.Progress, "downloading", name)
		return io.Discard
	}
	return progressbar.NewOptions64(size,
		progressbar.OptionSetWriter(d.Progress),
		progressbar.OptionSetDescription(name),
		progressbar.OptionShowBytes(true),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish())
}

func (f File) verify(path string) error {
	_, err := os.Stat(path)
	if err == nil && f.SHA256 != "" {
		err = CheckSHA256(path, f.SHA256)
	}
	if err == nil && f.Check != nil {
		err = f.Check(path)
	}
	return err
}

// CheckSHA256 returns an error that wraps ErrChecksum unless the file has this digest, given in hex.
func CheckSHA256(path, want string) error {
	got, err := SHA256(path)
	if err == nil && !strings.EqualFold(got, want) {
		return fmt.Errorf("%w: its SHA-256 is %s, not %s", ErrChecksum, got, want)
	}
	return err
}

// SHA256 returns a file's digest in hex.
func SHA256(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// WriteFile copies r to a temporary file beside path, has check inspect it (nil skips that), and
// renames it into place. On any failure path is left as it was.
func WriteFile(path string, r io.Reader, check func(temporary string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".part*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = io.Copy(file, r)
	if err := errors.Join(err, file.Chmod(0o644), file.Sync(), file.Close()); err != nil {
		return err
	}
	if check != nil {
		if err := check(file.Name()); err != nil {
			return err
		}
	}
	return os.Rename(file.Name(), path)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// withoutURL drops the address that net/http repeats, which after a redirect can hold a signature.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

func redacted(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Redacted()
	}
	return address
}
