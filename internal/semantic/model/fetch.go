package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/labelwire/labelwire/internal/platform/download"
	"github.com/labelwire/labelwire/internal/semantic/model/bert"
)

// Source says where models come from.
type Source struct {
	// Folder holds a copy of each model's repository, under owner/name, owner--name or name.
	// If it is empty they come from Hugging Face, or from the mirror that HF_ENDPOINT names.
	Folder string
	// Progress, if set, is told of each download.
	Progress io.Writer
}

// copier puts one file of a repository at a path. It returns download.ErrNotFound if there is no such file.
type copier func(ctx context.Context, file, to string) error

// Fetch installs the models that are missing or damaged, and builds their graphs. A sound model is kept
// as it is, with no request. The runtime is not needed.
func (s *Set) Fetch(ctx context.Context, from Source) error {
	from.Progress = cmp.Or(from.Progress, io.Discard)
	for _, m := range s.locals {
		if m.repo.notice != "" {
			fmt.Fprintln(from.Progress, "note:", m.repo.name, m.repo.notice)
		}
		if err := m.fetch(ctx, from); err != nil {
			return fmt.Errorf("fetch %s: %w", m, err)
		}
	}
	return nil
}

func (m *local) fetch(ctx context.Context, from Source) error {
	if err := os.MkdirAll(filepath.Dir(m.dir), 0o755); err != nil {
		return err
	}
	lock := flock.New(m.dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if m.sound() {
		return nil
	}

	var get copier
	var err error
	if from.Folder != "" {
		get, err = folderCopier(from.Folder, m.repo)
	} else {
		get, err = hubCopier(m.repo, from.Progress)
	}
	if err != nil {
		return err
	}
	// The model is put together beside its place, so that nobody sees a part of it.
	staged := &local{repo: m.repo, delta: m.delta, scores: m.scores, precision: m.precision, dir: m.dir + ".part"}
	if err := os.RemoveAll(staged.dir); err != nil {
		return err
	}
	defer os.RemoveAll(staged.dir)
	if err := staged.install(ctx, get); err != nil {
		return err
	}
	if err := os.RemoveAll(m.dir); err != nil {
		return err
	}
	return os.Rename(staged.dir, m.dir)
}

// sound reports whether the weights are those that were installed, and makes sure of their graph.
func (m *local) sound() bool {
	recorded, err := os.ReadFile(filepath.Join(m.dir, digestFile))
	if err != nil {
		return false
	}
	digest, err := m.weightsDigest()
	if err != nil || digest != strings.TrimSpace(string(recorded)) {
		return false
	}
	parts, err := m.read(digest)
	return err == nil && m.compile(parts.checkpoint) == nil
}

func (m *local) install(ctx context.Context, get copier) error {
	for _, file := range slices.Concat(bert.RequiredFiles, bert.OptionalFiles) {
		err := get(ctx, file, filepath.Join(m.dir, file))
		if errors.Is(err, download.ErrNotFound) && slices.Contains(bert.OptionalFiles, file) {
			continue
		} else if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		// A model that cannot run is refused before its weights are fetched.
		if _, err := m.checkpoint(); err != nil {
			return err
		}
	}
	var err error
	for _, file := range bert.WeightFiles {
		if err = get(ctx, file, filepath.Join(m.dir, file)); !errors.Is(err, download.ErrNotFound) {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", strings.Join(bert.WeightFiles, " or "), err)
	}
	digest, err := m.weightsDigest()
	if err != nil {
		return err
	}
	parts, err := m.read(digest)
	if err != nil {
		return err
	}
	if err := m.compile(parts.checkpoint); err != nil {
		return err
	}
	return download.WriteFile(filepath.Join(m.dir, digestFile), strings.NewReader(digest+"\n"), nil)
}

// weightsDigest hashes the weights, and checks them if they are pinned.
func (m *local) weightsDigest() (string, error) {
	name := bert.WeightFiles[0]
	digest, err := download.SHA256(filepath.Join(m.dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		name = bert.WeightFiles[1]
		digest, err = download.SHA256(filepath.Join(m.dir, name))
	}
	if err != nil {
		return "", err
	}
	if m.repo.weights != "" && digest != m.repo.weights {
		return "", fmt.Errorf("%w: %s has the SHA-256 %s, but %s of revision %s has %s",
			download.ErrChecksum, name, digest, bert.WeightFiles[0], m.repo.revision, m.repo.weights)
	}
	return digest, nil
}

func folderCopier(folder string, repo repository) (copier, error) {
	names := []string{repo.name, repo.folder(), path.Base(repo.name)}
	at := slices.IndexFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name, "config.json"))
		return err == nil
	})
	if at < 0 {
		return nil, fmt.Errorf("%s has no config.json under %s", folder, strings.Join(names, " or "))
	}
	dir := filepath.Join(folder, names[at])
	return func(ctx context.Context, file, to string) error {
		source, err := os.Open(filepath.Join(dir, file))
		if errors.Is(err, fs.ErrNotExist) {
			return absentError{dir}
		} else if err != nil {
			return err
		}
		defer source.Close()
		return cmp.Or(download.WriteFile(to, source, nil), ctx.Err())
	}, nil
}

// absentError is download.ErrNotFound, in words that fit a folder.
type absentError struct{ dir string }

func (e absentError) Error() string { return "no such file in " + e.dir }
func (e absentError) Unwrap() error { return download.ErrNotFound }
