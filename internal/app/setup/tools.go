package setup

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

// run runs a program in dir, and returns what it printed. Package managers read the proxy and certificate
// variables and their own settings, which is why labelwire never talks to a registry itself.
func (in *installer) run(ctx context.Context, dir, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	// Downloaded conda packages go with the scratch folder.
	cmd.Env = append(os.Environ(), "LC_ALL=C", "CONDA_PKGS_DIRS="+filepath.Join(in.scratch, "conda"))
	// An interrupted build must take its children with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second

	stop := in.heartbeat(filepath.Base(program))
	out, err := cmd.CombinedOutput()
	stop()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, cause(string(out)))
	}
	return string(out), nil
}

var errorLine = regexp.MustCompile(`(?i)\b(error|critical|fatal)\b|^E: `)

// cause cuts a failed program's output to its first error, which a summary may have pushed far up, and its last lines.
func cause(output string) string {
	const kept = 8
	lines := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' || r == '\r' })
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	if len(lines) == 0 {
		return "it printed nothing"
	}
	tail := max(0, len(lines)-kept)
	if first := slices.IndexFunc(lines[:tail], errorLine.MatchString); first >= 0 {
		return strings.Join(slices.Concat(lines[first:first+1], []string{"…"}, lines[tail:]), "\n")
	}
	return strings.Join(lines[tail:], "\n")
}

// heartbeat shows that a silent program is still at work.
func (in *installer) heartbeat(program string) (stop func()) {
	start, ticks, done := time.Now(), time.Tick(15*time.Second), make(chan struct{})
	go func() {
		for {
			select {
			case <-ticks:
				in.say("  %s has been working for %s", program, time.Since(start).Round(time.Second))
			case <-done:
				return
			}
		}
	}()
	return func() { done <- struct{}{} }
}

// requirePrograms returns an error that wraps exec.ErrNotFound unless all the programs are installed.
func requirePrograms(programs ...string) error {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%s: %w", program, exec.ErrNotFound)
		}
	}
	return nil
}

// condaCreate makes an environment at prefix, where it must stay: packages have the path written into them.
func (in *installer) condaCreate(ctx context.Context, prefix, spec string) error {
	for _, program := range []string{micromamba, "mamba", "conda"} {
		if requirePrograms(program) != nil {
			continue
		}
		in.say("getting %s from conda-forge with %s", spec, program)
		if err := os.RemoveAll(prefix); err != nil {
			return err
		}
		_, err := in.run(ctx, in.scratch, program, "create", "--yes", "--prefix", prefix,
			"--override-channels", "--channel", "conda-forge", spec)
		return err
	}
	return requirePrograms(micromamba)
}
