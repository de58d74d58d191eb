package faults

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/platform/testenv"
)

// mutation replaces text in one source file of a build.
type mutation struct{ file, old, new string }

// build returns the path of a labelwire binary.
func build(t *testing.T, bugs ...mutation) string {
	root, dir := testenv.Root(t), t.TempDir()
	replace := map[string]string{}
	for _, bug := range bugs {
		path := filepath.Join(root, bug.file)
		source, err := os.ReadFile(path)
		must(t, err)
		if strings.Count(string(source), bug.old) != 1 {
			t.Fatalf("cannot plant the bug: %s does not hold %q once", bug.file, bug.old)
		}
		replace[path] = filepath.Join(dir, filepath.Base(path))
		must(t, os.WriteFile(replace[path], []byte(strings.Replace(string(source), bug.old, bug.new, 1)), 0o600))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600))
	binary := filepath.Join(dir, "labelwire")
	cmd := exec.Command("go", "build", "-overlay", filepath.Join(dir, "overlay.json"), "-o", binary, "./cmd/labelwire")
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}

// worker is a labelwire process that is started again whenever it ends, as under a service manager.
type worker struct {
	name string
	// peak is the most memory that any of its processes has held, in bytes.
	peak atomic.Int64

	mu      sync.Mutex
	process *os.Process
	stopped bool
}

func startWorker(t *testing.T, name, binary string, args ...string) *worker {
	w := &worker{name: name}
	log, err := os.Create(filepath.Join(t.ArtifactDir(), name+".log"))
	must(t, err)
	var running sync.WaitGroup
	running.Go(func() {
		for ; ; time.Sleep(500 * time.Millisecond) {
			cmd := exec.Command(binary, args...)
			cmd.Stdout, cmd.Stderr = log, log
			cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
			if !w.start(t, cmd) {
				return
			}
			ended := make(chan struct{})
			running.Go(func() { w.capMemory(cmd.Process, ended) })
			_ = cmd.Wait()
			close(ended)
		}
	})
	t.Cleanup(func() {
		w.mu.Lock()
		w.stopped = true
		w.mu.Unlock()
		w.signal(syscall.SIGKILL)
		running.Wait()
		log.Close()
		written, _ := os.ReadFile(log.Name())
		if at := strings.Index(string(written), "panic"); at >= 0 {
			t.Errorf("%s: %.2000s", name, written[at:])
		}
	})
	return w
}

func (w *worker) start(t *testing.T, cmd *exec.Cmd) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stopped {
		return false
	}
	if err := cmd.Start(); err != nil {
		t.Error(err)
		return false
	}
	w.process = cmd.Process
	return true
}

// memoryCap is the limit in the Kubernetes manifests.
const memoryCap = 2 << 30

// capMemory kills a process that passes the cap, as the kernel would in a container.
func (w *worker) capMemory(process *os.Process, ended <-chan struct{}) {
	for {
		var mapped, resident int64
		pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", process.Pid))
		_, _ = fmt.Sscan(string(pages), &mapped, &resident)
		resident *= int64(os.Getpagesize())
		if w.peak.Store(max(w.peak.Load(), resident)); resident > memoryCap {
			_ = process.Kill()
		}
		select {
		case <-ended:
			return
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// signal does nothing to a process that has ended.
func (w *worker) signal(s syscall.Signal) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.process != nil {
		_ = w.process.Signal(s)
	}
}
