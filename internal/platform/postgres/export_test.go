package postgres

import (
	"context"
	"os/exec"
	"syscall"
)

// Command returns a server for dataDir that takes any arguments, as an outside one does. It may read the given files.
func Command(ctx context.Context, dataDir, cache string, files []string, args ...string) (*exec.Cmd, error) {
	c, err := openCluster(ctx, dataDir, cache)
	for i := 0; err == nil && i < len(files); i++ {
		err = c.give(files[i])
	}
	cmd := c.command(ctx, "postgres", append([]string{"-D", c.dir}, args...)...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGINT) }
	return cmd, err
}
