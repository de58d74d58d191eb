// Package files feeds XML files, folders and ZIPs to the pipeline, through the API.
package files

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/labelwire/labelwire/internal/label/archive"
	"github.com/labelwire/labelwire/internal/label/ingest"
	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/paging"
)

const (
	// ahead bounds the files that are submitted and not yet finished.
	ahead = 512
	// waitBatch is how many files one request waits for.
	waitBatch = 32
)

// Result is what became of one file.
type Result struct {
	File string `json:"file"`
	labelstore.Outcome
	// New is false if the same bytes were taken in before.
	New bool `json:"new"`
	// Entry counts the files on disk, and the members of ZIPs on disk, up to this one.
	Entry int `json:"-"`
}

// Failed reports whether the file should have gone in and did not.
func (r Result) Failed() bool {
	return r.State == labelstore.Rejected || r.State == labelstore.Conflict || r.State == ingest.DeadLetter
}

// Ingest is one run over some paths.
type Ingest struct {
	Client   *apiclient.Client
	Backfill bool
	// Until is "answerable" or "indexed".
	Until string
	// Report is called for each file, in order, once it has got that far.
	Report func(Result) error

	began time.Time
}

// Run submits every file under paths and waits for them. A bad file is a Result, and the rest go on.
func (in *Ingest) Run(ctx context.Context, paths []string) error {
	var found ingest.Found
	if err := in.Client.Post(ctx, "/documents/lookup", ingest.Lookup{Fingerprints: []string{}}, &found); err != nil {
		return err
	}
	in.began = found.Now
	submitted := make(chan Result, ahead)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(submitted)
		count := 0
		for entry := range archive.Walk(paths...) {
			count++
			err := in.submitEntry(ctx, entry, func(r Result) {
				r.Entry = count
				select {
				case submitted <- r:
				case <-ctx.Done():
				}
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	group.Go(func() error { return in.await(ctx, submitted) })
	return group.Wait()
}

func (in *Ingest) submitEntry(ctx context.Context, entry archive.Entry, emit func(Result)) error {
	fingerprint := ""
	if entry.Fingerprint != "" {
		fingerprint = fmt.Sprintf("%x", sha256.Sum256([]byte(entry.Fingerprint)))
		var found ingest.Found
		if err := in.Client.Post(ctx, "/documents/lookup", ingest.Lookup{Fingerprints: []string{fingerprint}}, &found); err != nil {
			return err
		}
		if hash, known := found.Known[fingerprint]; known {
			emit(Result{File: entry.Name, Outcome: labelstore.Outcome{SHA256: hash}})
			return nil
		}
	}
	// A fingerprint stands for one document, so each file is held back until it is clear whether the entry holds others.
	var held *archive.File
	for file := range entry.Files() {
		if held != nil {
			fingerprint = ""
			if err := in.submit(ctx, *held, "", emit); err != nil {
				return err
			}
		}
		held = &file
	}
	if held == nil {
		return nil
	}
	return in.submit(ctx, *held, fingerprint, emit)
}

func (in *Ingest) submit(ctx context.Context, file archive.File, fingerprint string, emit func(Result)) error {
	result := Result{File: file.Name}
	if file.Err == nil && len(file.Data) == 0 {
		file.Err = spl.ErrEmpty
	}
	if file.Err == nil {
		file.Err = spl.CheckAdmitted(file.Data)
	}
	if file.Err != nil {
		result.State, result.Detail = labelstore.Rejected, file.Err.Error()
		emit(result)
		return ctx.Err()
	}
	query := url.Values{
		"name": {file.Name}, "fingerprint": {fingerprint},
		"backfill": {strconv.FormatBool(in.Backfill)}, "unknown_at": {in.began.Format(time.RFC3339Nano)},
	}
	var receipt ingest.Receipt
	if err := in.Client.Upload(ctx, "/documents", query, "application/xml", bytes.NewReader(file.Data), &receipt); err != nil {
		return fmt.Errorf("submit %s: %w", file.Name, err)
	}
	result.SHA256, result.New = receipt.SHA256, receipt.New
	emit(result)
	return nil
}

func (in *Ingest) await(ctx context.Context, submitted <-chan Result) error {
	for first := range submitted {
		batch := []Result{first}
		for len(batch) < waitBatch && len(submitted) > 0 {
			batch = append(batch, <-submitted)
		}
		wait := ingest.Wait{Until: in.Until}
		for _, result := range batch {
			wait.SHA256 = append(wait.SHA256, result.SHA256)
		}
		var ended paging.Page[labelstore.Outcome]
		if err := in.Client.Post(ctx, "/documents/wait", wait, &ended); err != nil {
			return err
		}
		for _, result := range batch {
			for _, outcome := range ended.Items {
				if outcome.SHA256 == result.SHA256 {
					result.Outcome = outcome
				}
			}
			if err := in.Report(result); err != nil {
				return err
			}
		}
	}
	return nil
}
