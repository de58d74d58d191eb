package dailymedtest

import (
	"net/http"
	"net/http/httptest"
	"strconv"
)

// Reply is how a fault answers. It can call proper for the reply that the request should have had.
type Reply func(w http.ResponseWriter, r *http.Request, proper func(http.ResponseWriter))

// Faults that come with status 200.
var (
	None         = Body([]byte("None"))
	HomePage     = Body([]byte("<!DOCTYPE html><html><body>Welcome</body></html>"))
	BlankHistory = Body([]byte(`{"data":{"spl":{"title":"","setid":""},"history":[]},"metadata":{"total_elements":0,"total_pages":0,"current_page":1}}`))
	EmptyListing = Body([]byte(`{"data":[],"metadata":{"total_elements":0,"total_pages":0,"current_page":1,"next_page":"null"}}`))
)

// Body answers 200 with these bytes: another label, say.
func Body(body []byte) Reply {
	return func(w http.ResponseWriter, _ *http.Request, _ func(http.ResponseWriter)) { _, _ = w.Write(body) }
}

// Status answers with an error status.
func Status(code int) Reply {
	return func(w http.ResponseWriter, _ *http.Request, _ func(http.ResponseWriter)) {
		http.Error(w, http.StatusText(code), code)
	}
}

// TooManyRequests answers 429 with a Retry-After of so many seconds.
func TooManyRequests(seconds int) Reply {
	return func(w http.ResponseWriter, _ *http.Request, _ func(http.ResponseWriter)) {
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
		w.WriteHeader(http.StatusTooManyRequests)
	}
}

// Redirect sends the client to the home page.
func Redirect(w http.ResponseWriter, r *http.Request, _ func(http.ResponseWriter)) {
	http.Redirect(w, r, "/dailymed/index.cfm", http.StatusFound)
}

// HangUp closes the connection without a word.
func HangUp(http.ResponseWriter, *http.Request, func(http.ResponseWriter)) {
	panic(http.ErrAbortHandler)
}

// BreakOff promises the proper reply and sends half of it.
func BreakOff(w http.ResponseWriter, _ *http.Request, proper func(http.ResponseWriter)) {
	whole := recorded(proper)
	w.Header().Set("Content-Length", strconv.Itoa(len(whole)))
	_, _ = w.Write(whole[:len(whole)/2])
}

// Rewrite sends an edited copy of the proper reply.
func Rewrite(edit func([]byte) []byte) Reply {
	return func(w http.ResponseWriter, _ *http.Request, proper func(http.ResponseWriter)) {
		_, _ = w.Write(edit(recorded(proper)))
	}
}

// CutShort sends half of the proper reply as if it were all.
var CutShort = Rewrite(func(whole []byte) []byte { return whole[:len(whole)/2] })

// After runs f and then answers properly. With Publish as f, it is a load in the middle of paging.
func After(f func()) Reply {
	return func(w http.ResponseWriter, _ *http.Request, proper func(http.ResponseWriter)) {
		f()
		proper(w)
	}
}

func recorded(proper func(http.ResponseWriter)) []byte {
	recorder := httptest.NewRecorder()
	proper(recorder)
	return recorder.Body.Bytes()
}
