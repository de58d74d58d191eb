package model

import (
	"cmp"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/labelwire/labelwire/internal/platform/download"
)

// hub fetches the files of one repository, checking each against the digest that the hub states for it.
type hub struct {
	repo     repository
	endpoint string
	header   http.Header
	heads    *http.Client
	fetcher  download.Fetcher
}

func hubCopier(repo repository, progress io.Writer) (copier, error) {
	transport, err := download.Transport()
	if err != nil {
		return nil, err
	}
	h := &hub{
		repo:     repo,
		endpoint: strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		// A compressed reply has another ETag.
		header:  http.Header{"Accept-Encoding": {"identity"}},
		heads:   &http.Client{Transport: transport, Timeout: 2 * time.Minute, CheckRedirect: stayOnHub},
		fetcher: download.Fetcher{Progress: progress, Client: &http.Client{Transport: transport}},
	}
	if token := os.Getenv("HF_TOKEN"); token != "" {
		h.header.Set("Authorization", "Bearer "+token)
	}
	return h.copy, nil
}

// stayOnHub follows a renamed repository, but stops at the redirect to storage, which carries the digest.
func stayOnHub(next *http.Request, via []*http.Request) error {
	if next.URL.Host != via[0].URL.Host || next.Response.Header.Get("X-Linked-Etag") != "" || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

func (h *hub) copy(ctx context.Context, file, to string) error {
	url := fmt.Sprintf("%s/%s/resolve/%s/%s", h.endpoint, h.repo.name, h.repo.revision, file)
	stated, err := backoff.Retry(ctx, func() (http.Header, error) { return h.head(ctx, url) }, backoff.WithMaxTries(3))
	if err != nil {
		return err
	}
	// All files come from one commit, even if the branch moves meanwhile.
	if commit := stated.Get("X-Repo-Commit"); isHex(commit, sha1.Size) {
		h.repo.revision = commit
	}
	f := download.File{URL: url, Path: to, Header: h.header}
	switch digest := strings.Trim(strings.TrimPrefix(cmp.Or(stated.Get("X-Linked-Etag"), stated.Get("Etag")), "W/"), `"`); {
	case isHex(digest, 32):
		f.SHA256 = digest
	case isHex(digest, sha1.Size):
		f.Check = func(path string) error { return checkGitBlob(path, digest) }
	}
	return h.fetcher.Fetch(ctx, f)
}

func (h *hub) head(ctx context.Context, url string) (http.Header, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodHead, url, nil)
	if err != nil {
		return nil, backoff.Permanent(err)
	}
	req.Header = h.header.Clone()
	resp, err := h.heads.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	switch code := resp.StatusCode; {
	case code < http.StatusBadRequest:
		return resp.Header, nil
	case code == http.StatusNotFound:
		return nil, backoff.Permanent(download.ErrNotFound)
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return nil, backoff.Permanent(fmt.Errorf("%s answered %s: check the model's name, and set HF_TOKEN if it is private", req.URL.Host, resp.Status))
	}
	return nil, fmt.Errorf("%s answered %s", req.URL.Host, resp.Status)
}

// checkGitBlob checks a small file, whose digest is its object id in Git.
func checkGitBlob(path, want string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	sum := sha1.Sum(append(fmt.Appendf(nil, "blob %d\x00", len(data)), data...))
	if got := hex.EncodeToString(sum[:]); !strings.EqualFold(got, want) {
		return fmt.Errorf("%w: its Git id is %s, not %s", download.ErrChecksum, got, want)
	}
	return nil
}

func isHex(text string, bytes int) bool {
	decoded, err := hex.DecodeString(text)
	return err == nil && len(decoded) == bytes
}
