package webhook

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/change/email"
	"github.com/labelwire/labelwire/internal/platform/apierr"
)

func TestCheckURL(t *testing.T) {
	for _, bad := range []string{
		"", "example.com/hook", "ftp://example.com", "http://", "http://169.254.7.7/hush", "http://[fe80::7%25eth0]/hush", "http://[::ffff:169.254.7.7]/",
		"http://[64:ff9b::a9fe:707]/", "http://2851997447/", "http://0xa9fe0707/", "http://0.0.0.0/", "http://224.0.0.7/", "http://a b/hush",
		"http://100.100.100.200/", "http://[fd00:ec2::254]/",
	} {
		if err := checkURL(bad); !errors.Is(err, apierr.ErrInvalid) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q gave %v", bad, err)
		}
	}
	for _, good := range []string{"https://example.com/a?b", "http://127.0.0.1:9/", "http://10.1.2.3/", "http://[::1]:9/", "http://host1/"} {
		if err := checkURL(good); err != nil {
			t.Errorf("%q gave %v", good, err)
		}
	}
}

// The lookup and the dialer are both stand-ins, so nothing here opens a socket, even if the guard is broken.
func TestNamesAreCheckedOnceResolved(t *testing.T) {
	names := map[string][]string{
		"good.test": {"192.0.2.1", "192.0.2.2"}, "proxy.test": {"192.0.2.9"},
		"local.test": {"169.254.7.7"}, "mixed.test": {"192.0.2.1", "fe80::7"}, "mapped.test": {"::ffff:169.254.7.7"},
	}
	for _, c := range []struct {
		host    string
		proxied bool
		dialled []string
	}{
		{"good.test", false, []string{"192.0.2.1:80", "192.0.2.2:80"}},
		{"local.test", false, nil},
		{"mixed.test", false, nil},
		{"mapped.test", false, nil},
		{"local.test", true, nil},
		{"known-only-to-the-proxy.test", true, []string{"192.0.2.9:3128"}},
	} {
		var dialled []string
		fake := network{
			lookup: func(_ context.Context, _, host string) (found []netip.Addr, err error) {
				for _, address := range names[host] {
					found = append(found, netip.MustParseAddr(address))
				}
				if found == nil {
					err = errors.New("no such host")
				}
				return found, err
			},
			dial: func(_ context.Context, _, address string) (net.Conn, error) {
				dialled = append(dialled, address)
				return nil, errors.New("no network")
			},
		}
		transport := &http.Transport{}
		if c.proxied {
			transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: "proxy.test:3128"})
		}
		o := message{URL: "http://" + c.host + "/hush", Secret: newSecret()}.send(t.Context(), fake.client(transport), email.Config{})
		if !slices.Equal(dialled, c.dialled) || strings.Contains(o.Error, "is refused") != (c.dialled == nil) || strings.Contains(o.Error, "hush") {
			t.Errorf("%+v: dialled %v, error %q", c, dialled, o.Error)
		}
	}
}
