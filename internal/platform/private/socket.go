// Package private makes places for Unix sockets that only their owner can reach.
package private

import (
	"os"
	"path/filepath"
	"strings"
)

// maxSocketDir leaves room for a file name within the 108 bytes that Linux allows a socket's path.
const maxSocketDir = 80

// SocketDir makes an empty folder closed to other users: dir itself or, if that path will not do, a temporary one.
// The caller removes it.
func SocketDir(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	// Postgres clients read a comma as the end of an address.
	if len(dir) > maxSocketDir || strings.Contains(dir, ",") {
		return os.MkdirTemp("/tmp", "labelwire-")
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	return dir, os.Mkdir(dir, 0o700)
}
