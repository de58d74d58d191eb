package bench

import (
	"io/fs"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/procfs"
)

// family returns a process and its descendants, among them a managed Postgres.
func family(pid int) []procfs.Proc {
	all, _ := procfs.AllProcs()
	children := map[int][]procfs.Proc{}
	var found []procfs.Proc
	for _, p := range all {
		if p.PID == pid {
			found = append(found, p)
		} else if stat, err := p.Stat(); err == nil {
			children[stat.PPID] = append(children[stat.PPID], p)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].PID]...)
	}
	return found
}

// memoryOf adds up a family's proportional set sizes, in which a shared page counts once.
func memoryOf(pid int) (bytes uint64) {
	for _, p := range family(pid) {
		if maps, err := p.ProcSMapsRollup(); err == nil {
			bytes += maps.Pss
		}
	}
	return bytes
}

// cpuOf adds up a family's processor time, with that of the members that have ended.
func cpuOf(pid int) (used time.Duration) {
	const tick = 10 * time.Millisecond
	for _, p := range family(pid) {
		if stat, err := p.Stat(); err == nil {
			used += time.Duration(int(stat.UTime+stat.STime)+stat.CUTime+stat.CSTime) * tick
		}
	}
	return used
}

// watchMemory samples a family's memory until peak is called.
func watchMemory(b *testing.B, pid int) (peak func() uint64) {
	result := make(chan uint64)
	go func() {
		for most := memoryOf(pid); ; most = max(most, memoryOf(pid)) {
			select {
			case result <- most:
				return
			case <-b.Context().Done():
				return
			case <-time.After(time.Second):
			}
		}
	}()
	return func() uint64 { return <-result }
}

// tablesOf returns the size of a stopped server's tables and indexes. The write-ahead log and the broker's are capped.
func tablesOf(b *testing.B, dir string) (bytes int64) {
	must(b, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Base(filepath.Dir(filepath.Dir(path))) != "base" {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			bytes += info.Size()
		}
		return err
	}))
	return bytes
}
