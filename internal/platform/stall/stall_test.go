package stall_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/platform/stall"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

const limit = 300 * time.Millisecond

func dial(t *testing.T, handler http.HandlerFunc, request string) net.Conn {
	server := httptest.NewServer(stall.Limit(limit, handler))
	t.Cleanup(server.Close)
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	testenv.Must(t, err)
	t.Cleanup(func() { conn.Close() })
	testenv.Must(t, conn.SetDeadline(time.Now().Add(20*time.Second)))
	fmt.Fprint(conn, request)
	return conn
}

func TestAStalledBodyEndsItsConnectionWhetherOrNotItIsRead(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"read":    func(_ http.ResponseWriter, r *http.Request) { _, _ = io.ReadAll(r.Body) },
		"refused": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
	} {
		if _, err := io.ReadAll(dial(t, handler, "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\nhalf")); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAStalledReaderFailsTheWrite(t *testing.T) {
	failed := make(chan error, 1)
	dial(t, func(w http.ResponseWriter, _ *http.Request) {
		_, err := w.Write(make([]byte, 32<<20))
		failed <- err
	}, "GET / HTTP/1.1\r\nHost: x\r\n\r\n")
	select {
	case err := <-failed:
		if err == nil {
			t.Error("the write succeeded")
		}
	case <-time.After(20 * time.Second):
		t.Error("the write is still waiting")
	}
}

func TestASlowHandlerIsNotEnded(t *testing.T) {
	reply, err := io.ReadAll(dial(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, "began ")
		time.Sleep(3 * limit)
		fmt.Fprintf(w, "%s %v", body, r.Context().Err())
	}, "POST / HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Length: 5\r\n\r\nwhole"))
	if err != nil || !strings.HasSuffix(string(reply), "began whole <nil>") {
		t.Errorf("got %q, %v", reply, err)
	}
}
