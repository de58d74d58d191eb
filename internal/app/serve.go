package app

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/private"
	"github.com/labelwire/labelwire/internal/platform/stall"
	"github.com/labelwire/labelwire/producers/api"
)

// serve opens the API on a private socket for commands and, under `up`, on the network.
func (a *App) serve(context.Context) error {
	a.routes()
	if err := a.serveSocket(); err != nil || !a.needs.Serve {
		return err
	}
	if err := a.serveNetwork(); err != nil {
		return err
	}
	if !a.ownsDataDir {
		return nil
	}
	if folder := filepath.Dir(a.socket); filepath.Base(folder) != socketFolder {
		dir, err := filepath.Abs(a.Config.DataDir)
		if err := errors.Join(err, os.Symlink(dir, filepath.Join(folder, servedLink))); err != nil {
			return err
		}
	}
	notice := filepath.Join(a.Config.DataDir, serverFile)
	a.onClose(func() { os.Remove(notice) })
	return os.WriteFile(notice, []byte(a.socket), 0o600)
}

func (a *App) serveNetwork() error {
	secure, err := a.Config.HTTP.tls(a.log)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", a.Config.Listen)
	if err != nil {
		return fmt.Errorf("serve the API: %w (choose another address with --listen)", err)
	}
	// The address that was bound decides, whatever name it was given by.
	exposed := !listener.Addr().(*net.TCPAddr).IP.IsLoopback()
	a.guard.KeysRequired = exposed || a.Config.HTTP.RequireKeys
	a.URL = "http://" + listener.Addr().String()
	if secure != nil {
		a.URL, listener = "https://"+listener.Addr().String(), tls.NewListener(listener, secure)
	} else if exposed {
		a.log.Warn("keys and questions cross the network unencrypted; set --tls-cert and --tls-key, or put a TLS proxy in front")
	}
	if a.guard.KeysRequired {
		a.log.Info("requests need a key; `labelwire keys create NAME --scope SCOPE` makes one")
		if len(a.Config.Kafka) == 0 && !a.Config.CloseBroker {
			a.log.Warn("the embedded broker needs no key, so whoever can reach --kafka-listen can read and write every question; --close-broker shuts them out")
		}
	}
	a.serveOn(context.Background(), listener, stall.Limit(time.Minute, a.guard.Wrap(api.Handler(a.mux))))
	return nil
}

func (a *App) serveSocket() (err error) {
	var dir string
	if a.ownsDataDir {
		// A killed server's notice would send other commands to a socket that ends with this one.
		os.Remove(filepath.Join(a.Config.DataDir, serverFile))
		dir, err = private.SocketDir(filepath.Join(a.Config.DataDir, socketFolder))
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
	a.serveOn(access.AsOwner(context.Background()), listener, api.Handler(a.mux))
	return nil
}

// serveOn serves until Close, which gives requests a moment to finish and then ends those that wait or stream.
func (a *App) serveOn(base context.Context, listener net.Listener, handler http.Handler) {
	base, cancel := context.WithCancel(base)
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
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
