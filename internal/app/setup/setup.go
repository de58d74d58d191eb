// Package setup gets what labelwire needs beside its own binary: Postgres, ONNX Runtime and the models.
// It installs into labelwire's own folders only, and never changes the system.
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/labelwire/labelwire/internal/semantic/model"
)

// The routes by which a program can be had.
const (
	apt     = "apt"
	conda   = "conda"
	npm     = "npm"
	release = "release"
)

// micromamba is another name for the conda route, after the program that it tries first.
const micromamba = "micromamba"

// Routes lists the names that Options.Via accepts.
func Routes() []string { return []string{apt, conda, micromamba, npm, release} }

// Options says what to get, and from where.
type Options struct {
	Cache  string
	Models *model.Set
	// ModelFolder holds the models' files, for a machine that cannot reach Hugging Face.
	ModelFolder string
	// SkipPostgres is set when an outside server is used.
	SkipPostgres bool
	// Via keeps to these routes. Empty allows all.
	Via      []string
	Progress io.Writer
}

// Piece is the outcome for one thing that labelwire needs.
type Piece struct {
	Name string `json:"name"`
	// State is "present", "installed" or "missing".
	State string `json:"state"`
	Path  string `json:"path,omitempty"`
	Via   string `json:"via,omitempty"`
}

// Run gets whatever is missing. One piece's failure does not stop the others, so the pieces are valid
// with an error too. When all is there, it makes no request.
func Run(ctx context.Context, options Options) ([]Piece, error) {
	cache, err := filepath.Abs(options.Cache)
	if err != nil {
		return nil, err
	}
	options.Cache = cache
	if options.Progress == nil {
		options.Progress = io.Discard
	}
	if slices.Contains(options.Via, micromamba) {
		options.Via = append(slices.Clone(options.Via), conda)
	}
	in := &installer{Options: options}
	defer in.close()

	var pieces []Piece
	var failures []error
	add := func(piece Piece, err error) { pieces, failures = append(pieces, piece), append(failures, err) }
	if !options.SkipPostgres {
		add(in.provide(ctx, in.postgres()))
	}
	add(in.provide(ctx, in.runtime()))
	add(in.provideModels(ctx))
	return pieces, cmp.Or(ctx.Err(), errors.Join(failures...))
}

// need is one piece, with the routes to it in order of preference.
type need struct {
	name string
	// find returns where a usable copy is.
	find   func() (string, error)
	routes []route
	// advice says what to do when no route works.
	advice string
}

func (n need) noRoute() string {
	if len(n.routes) == 0 {
		return "setup has no route to it here"
	}
	var names []string
	for _, r := range n.routes {
		names = append(names, r.name)
	}
	return "--via allows none of its routes: " + strings.Join(names, ", ")
}

// route installs a piece and checks it. If it fails, it leaves nothing that find would accept.
type route struct {
	name    string
	install func(context.Context) error
}

type installer struct {
	Options
	lock *flock.Flock
	// scratch holds downloads until they have been checked.
	scratch string
}

func (in *installer) provide(ctx context.Context, n need) (Piece, error) {
	missing := Piece{Name: n.name, State: "missing"}
	path, err := n.find()
	if err != nil && in.lock == nil {
		if err := in.begin(ctx); err != nil {
			return missing, fmt.Errorf("get %s: %w; LABELWIRE_CACHE can name another folder", n.name, err)
		}
		path, err = n.find() // another setup may have held the lock
	}
	if err == nil {
		return Piece{Name: n.name, State: "present", Path: path}, nil
	}

	var report strings.Builder
	for _, r := range n.routes {
		if len(in.Via) > 0 && !slices.Contains(in.Via, r.name) || ctx.Err() != nil {
			continue
		}
		if err = r.install(ctx); err == nil {
			path, err = n.find()
		}
		if err == nil {
			return Piece{Name: n.name, State: "installed", Path: path, Via: r.name}, nil
		}
		why := strings.ReplaceAll(strings.TrimSpace(err.Error()), "\n", "\n    ")
		// Said at once, since the report is dropped if a later route works.
		in.say("%s did not come through %s: %s", n.name, r.name, why)
		fmt.Fprintf(&report, "\n  %s: %s", r.name, why)
	}
	if report.Len() == 0 {
		fmt.Fprintf(&report, "\n  %v\n  and %s", err, n.noRoute())
	}
	return missing, fmt.Errorf("could not get %s:%s\n%s", n.name, &report, n.advice)
}

// begin waits for any other setup to end, and clears away what a killed one left.
func (in *installer) begin(ctx context.Context) error {
	if err := os.MkdirAll(in.Cache, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(in.Cache, "setup.lock"))
	held, err := lock.TryLock()
	if err == nil && !held {
		in.say("waiting for another setup to finish")
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return err
	}
	in.lock, in.scratch = lock, filepath.Join(in.Cache, "setup.tmp")
	return emptyDir(in.scratch)
}

func (in *installer) close() {
	if in.lock != nil {
		os.RemoveAll(in.scratch)
		in.lock.Close()
	}
}

func (in *installer) say(format string, args ...any) {
	fmt.Fprintf(in.Progress, format+"\n", args...)
}

// provideModels always calls Fetch, which alone can tell a damaged model from a sound one.
func (in *installer) provideModels(ctx context.Context) (Piece, error) {
	piece := Piece{Name: "models", State: "present", Path: filepath.Join(in.Cache, "models")}
	missing := in.Models.Missing()
	err := in.Models.Fetch(ctx, model.Source{Folder: in.ModelFolder, Progress: in.Progress})
	switch readOnly := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS); {
	case missing == nil && (err == nil || readOnly):
	case err == nil:
		piece.State = "installed"
	case in.ModelFolder != "" || readOnly:
		return Piece{Name: piece.Name, State: "missing"}, fmt.Errorf("could not get the models: %w", err)
	default:
		return Piece{Name: piece.Name, State: "missing"}, fmt.Errorf("could not get the models: %w\n"+
			"Without a way to huggingface.co, copy their files to a folder and name it with --models-from", err)
	}
	return piece, nil
}

func emptyDir(path string) error {
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	return os.MkdirAll(path, 0o755)
}

// link points path at target in one step, replacing any file or link that is there.
func link(target, path string) error {
	draft := path + ".new"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	if err := os.Symlink(target, draft); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
