package access

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// namesLoopback reports whether a Host header is one that no other site can have. A site that points its own name
// at 127.0.0.1 is of the same origin as this server to the browser, and shows only here.
func namesLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(strings.TrimSuffix(name, "."), "localhost") || err == nil && address.IsLoopback()
}

// crossOrigin reports whether a page of another origin made the request. Unlike http.CrossOriginProtection it
// covers reads too, apart from following a link to a page, which is how people arrive from an alert.
func crossOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	switch r.Header.Get("Sec-Fetch-Site") {
	case "same-origin":
		// The browser knows best: a proxy may rewrite Host, and a referrer policy turns Origin into "null".
		return false
	case "", "none":
		if origin == "" {
			return false
		}
		from, err := url.Parse(origin)
		return err != nil || from.Host == "" || !strings.EqualFold(from.Host, r.Host)
	default:
		return origin != "" || r.Method != http.MethodGet || r.Header.Get("Sec-Fetch-Dest") != "document" || forAPI(r)
	}
}

func forAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/v1/") }
