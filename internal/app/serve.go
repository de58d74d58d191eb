package app

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/labelwire/labelwire/internal/access"
	"github.com/labelwire/labelwire/internal/private"
)

// serve opens the API on a private socket for commands and, under `up`, on the network.
func (a *App) serve(context.Context) error {
	if err := a.serveSocket(); err != nil || !a.needs.Serve {
		return err
	}
	listener, err := net.Listen("tcp", a.Config.Listen)
	if err != nil {
		return fmt.Errorf("serve the API: %w (choose another address with --listen)", err)
	}
	a.URL = "http://" + listener.Addr().String()
	a.serveOn(context.Background(), listener, a.mux)
	if !a.ownsDataDir {
		return nil
	}
	notice := filepath.Join(a.Config.DataDir, serverFile)
	a.onClose(func() { os.Remove(notice) })
	return os.WriteFile(notice, []byte(a.socket), 0o600)
}

func (a *App) serveSocket() (err error) {
	var dir string
	if a.ownsDataDir {
		// A killed server's notice would send other commands to a socket that ends with this one.
		os.Remove(filepath.Join(a.Config.DataDir, serverFile))
		dir, err = private.SocketDir(filepath.Join(a.Config.DataDir, "api-socket"))
	} else {
		dir, err = os.MkdirTemp("/tmp", "labelwire-")
	}
	if err != nil {
		return fmt.Errorf("serve the API: %w", err)
	}
	a.onClose(func() { os.RemoveAll(dir) })
	a.socket = filepath.Join(dir, "api")
	listener, err := net.Listen("unix", a.socket)
	if err != nil {
		return fmt.Errorf("serve the API: %w", err)
	}
	a.serveOn(access.AsOwner(context.Background()), listener, a.mux)
	return nil
}

// serveOn serves until Close, which gives requests a moment to finish and then ends those that wait or stream.
func (a *App) serveOn(base context.Context, listener net.Listener, handler http.Handler) {
	base, cancel := context.WithCancel(base)
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		BaseContext: func(net.Listener) context.Context { return base },
		ErrorLog:    slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
	}
	go server.Serve(listener) //nolint:errcheck // it returns only when it is shut down
	a.onClose(func() {
		grace, stop := context.WithTimeout(context.Background(), 2*time.Second)
		defer stop()
		_ = server.Shutdown(grace)
		cancel()
		server.Close()
	})
}
