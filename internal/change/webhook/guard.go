package webhook

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/change/email"
	"github.com/labelwire/labelwire/internal/platform/apierr"
)

// Two clouds serve their instances' credentials at addresses outside the link-local ranges.
var metadata = []netip.Addr{netip.MustParseAddr("fd00:ec2::254"), netip.MustParseAddr("100.100.100.200")}

// nat64 addresses end in the IPv4 address to which a gateway passes them.
var nat64 = netip.MustParsePrefix("64:ff9b::/96")

// numeric matches hosts such as 0x7f.1, which some resolvers and proxies read as addresses.
var numeric = regexp.MustCompile(`(?i)(^|\.)(\d+|0x[0-9a-f]*)\.?$`)

// checkAddress allows loopback and private networks, where most receivers are.
func checkAddress(address netip.Addr) error {
	plain := address.WithZone("").Unmap()
	if nat64.Contains(plain) {
		plain = netip.AddrFrom4([4]byte(plain.AsSlice()[12:]))
	}
	if plain.IsLinkLocalUnicast() || plain.IsMulticast() || plain.IsUnspecified() || slices.Contains(metadata, plain) {
		return apierr.Invalid("%s is refused: webhooks never go to a link-local, metadata, multicast or unspecified address", address)
	}
	return nil
}

const maxURL = 2000

// checkURL never repeats the URL, which for Slack is the secret.
func checkURL(text string) error {
	target, err := url.Parse(text)
	if err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" || len(text) > maxURL {
		return apierr.Invalid("the URL must start with https:// or http://, name a host, and have at most %d characters", maxURL)
	}
	if address, err := netip.ParseAddr(target.Hostname()); err == nil {
		return checkAddress(address)
	}
	if numeric.MatchString(target.Hostname()) {
		return apierr.Invalid("the URL's host is neither a name nor an IP address in its usual form")
	}
	return nil
}

// origin is as much of a URL as may be shown.
func origin(text string) string {
	if strings.HasPrefix(text, email.Scheme) {
		return text
	}
	target, err := url.Parse(text)
	if err != nil {
		return ""
	}
	return target.Scheme + "://" + target.Host
}

// network is the guard's way to the outside.
type network struct {
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial   func(ctx context.Context, network, address string) (net.Conn, error)
}

// dialTimeout leaves time for a host's next address.
const dialTimeout = 5 * time.Second

func realNetwork() network {
	return network{lookup: net.DefaultResolver.LookupNetIP, dial: (&net.Dialer{Timeout: dialTimeout}).DialContext}
}

func (n network) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	addresses, err := n.lookup(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	for _, address := range addresses {
		if err := checkAddress(address); err != nil {
			return nil, fmt.Errorf("%s: %w", host, err)
		}
	}
	return addresses, nil
}

// connect dials the very addresses that it has checked, so a name cannot change its answer in between.
func (n network) connect(ctx context.Context, protocol, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addresses, err := n.resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	err = fmt.Errorf("%s has no address", host)
	for _, address := range addresses {
		var conn net.Conn
		if conn, err = n.dial(ctx, protocol, net.JoinHostPort(address.Unmap().String(), port)); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// client puts the guard on a transport.
func (n network) client(transport *http.Transport) *http.Client {
	transport.DialContext = n.connect
	if proxyFor := transport.Proxy; proxyFor != nil {
		// Through a proxy the target is never dialled, so it is checked here. A name that only the proxy knows is left to it.
		transport.Proxy = func(r *http.Request) (*url.URL, error) {
			proxy, err := proxyFor(r)
			if proxy == nil {
				return nil, err
			}
			if _, err := n.resolve(r.Context(), r.URL.Hostname()); errors.Is(err, apierr.ErrInvalid) {
				return nil, err
			}
			return proxy, nil
		}
	}
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// reason says why a request failed, without the URLs that net/http quotes.
func reason(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Sprintf("no answer within %s", timeout)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	// A receiver's malformed reply is quoted in the error.
	text, _, _ := strings.Cut(err.Error(), ` "`)
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "")
}
