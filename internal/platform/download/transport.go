package download

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
)

// Go reads SSL_CERT_FILE and SSL_CERT_DIR itself. Behind an inspecting proxy, people have often set only
// the variable of the tool that they used last.
var bundleVariables = []string{"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"}

// Transport returns an HTTP transport that honours HTTPS_PROXY, HTTP_PROXY and NO_PROXY, and trusts the
// system's certificates together with those that the usual certificate variables name.
func Transport() (*http.Transport, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	var roots *x509.CertPool
	for _, variable := range bundleVariables {
		path := os.Getenv(variable)
		if path == "" {
			continue
		}
		bundle, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("read the certificates that %s names: %w", variable, err)
		}
		if roots == nil {
			if roots, err = x509.SystemCertPool(); err != nil {
				roots = x509.NewCertPool()
			}
		}
		if !roots.AppendCertsFromPEM(bundle) {
			return nil, fmt.Errorf("%s names %s, which holds no PEM certificate", variable, path)
		}
	}
	if roots != nil {
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return transport, nil
}
