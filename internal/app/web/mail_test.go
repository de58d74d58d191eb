package web_test

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/wneessen/go-mail"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/change/webhook"
	fake "github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/tlstest"
)

// mailbox is an SMTP server that takes mail only over TLS, from one user.
type mailbox struct {
	letters chan []byte
	// busy makes it put off the next letter.
	busy atomic.Bool
}

type mailSession struct {
	*mailbox
	signedIn bool
}

func (s *mailSession) AuthMechanisms() []string { return []string{sasl.Plain} }
func (s *mailSession) Reset()                   {}
func (s *mailSession) Logout() error            { return nil }

func (s *mailSession) Rcpt(string, *smtp.RcptOptions) error { return nil }

func (s *mailSession) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.signedIn = user == "desk" && password == "hush"; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *mailSession) Mail(string, *smtp.MailOptions) error {
	switch {
	case !s.signedIn:
		return smtp.ErrAuthRequired
	case s.busy.Swap(false):
		return &smtp.SMTPError{Code: 451, Message: "try again later"}
	}
	return nil
}

func (s *mailSession) Data(r io.Reader) error {
	letter, err := io.ReadAll(r)
	s.letters <- letter
	return err
}

func newMailbox(t *testing.T) (box *mailbox, address string) {
	authority := tlstest.New(t)
	t.Setenv("CURL_CA_BUNDLE", authority.File)
	file := authority.Issue("mail")
	certificate, err := tls.LoadX509KeyPair(file, file)
	listener, listenErr := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(t, errors.Join(err, listenErr))
	box = &mailbox{letters: make(chan []byte, 10)}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &mailSession{mailbox: box}, nil }))
	server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{certificate}}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { server.Close() })
	return box, "smtp://" + listener.Addr().String()
}

// next returns a letter with its plain text and its HTML. LABELWIRE_TEST_MAIL names a folder in which to keep the HTML, to be looked at.
func (b *mailbox) next(t *testing.T) (letter *mail.Msg, text, html string) {
	t.Helper()
	select {
	case raw := <-b.letters:
		letter, err := mail.EMLToMsgFromReader(bytes.NewReader(raw))
		testenv.Must(t, err)
		parts := map[mail.ContentType]string{}
		for _, part := range letter.GetParts() {
			content, _ := part.GetContent()
			parts[part.GetContentType()] = string(content)
		}
		if dir := os.Getenv("LABELWIRE_TEST_MAIL"); dir != "" {
			testenv.Must(t, os.WriteFile(filepath.Join(dir, time.Now().Format("150405.000.html")), []byte(parts[mail.TypeTextHTML]), 0o600))
		}
		return letter, parts[mail.TypeTextPlain], parts[mail.TypeTextHTML]
	case <-time.After(time.Minute):
		t.Fatal("no letter came")
		return nil, "", ""
	}
}

func TestAPollLeadsToMailWithItsHeadlineAndAWorkingLink(t *testing.T) {
	box, address := newMailbox(t)
	dailyMed := fake.New(t)
	var behind *url.URL
	public := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(behind) }})
	t.Cleanup(public.Close)
	s := apptest.Start(t, "--smtp-url", address, "--smtp-user", "desk", "--smtp-password", "hush", "--smtp-from", "labelwire@example.com",
		"--public-url", public.URL, "--dailymed-url", dailyMed.URL, "--rxnav-url", "off")
	behind, _ = url.Parse(s.URL)
	v := visit(t, s)
	publish := func(version int, warnings string) {
		dailyMed.Publish(fake.Version{
			SetID: samples.SetID("ExamplolAcme"), Version: version, Published: time.Now().UTC().Format(time.DateOnly),
			Title: "EXAMPLOL TABLET [ACME]", XML: warned("Examplol", "Acme", version, warnings),
		})
		v.post("/fetch", "name", "Examplol 10 mg").has(http.StatusOK)
		s.Settle()
	}
	const news = "Fatal agranulocytosis has occurred at counts <500 & in children."
	publish(1, "Monitor blood pressure during treatment.")
	v.post("/watchlists", "name", "ours", "kind", "drug", "items", "examplol\nlisinopril").has(http.StatusOK, "never polled")
	v.post("/webhooks", "name", "now", "url", "a@example.com, b@example.com", "format", "email", "watchlist", "ours").has(http.StatusOK, "major only")
	v.post("/webhooks", "name", "daily", "url", "a@example.com", "format", "email daily", "watchlist", "ours").has(http.StatusOK, "daily")
	v.post("/webhooks", "name", "bad", "url", "a@example.com\r\nBcc: c@example.com", "format", "email").has(http.StatusUnprocessableEntity, "no list of")

	publish(2, "During treatment, monitor the blood pressure.")
	box.busy.Store(true)
	publish(3, "During treatment, monitor the blood pressure.\n"+news)
	letter, text, html := box.next(t)
	subject := letter.GetGenHeader(mail.HeaderSubject)[0]
	if !strings.Contains(text, news) || !strings.Contains(html, "&lt;500 &amp; in") || !strings.HasPrefix(subject, "Examplol, v2 to v3: warning added: Fatal") || len(letter.GetTo()) != 2 {
		t.Errorf("got %q to %v:\n%s", subject, letter.GetTo(), text)
	}
	link := regexp.MustCompile(`href="([^"]+)"`).FindStringSubmatch(html)[1]
	(&visitor{t, "", v.client, v.header}).get(link).has(http.StatusOK, "Warning added", news)
	testenv.Eventually(t, "the log has it", func() bool { return strings.Contains(v.get("/webhooks/now").text(), "SMTP 250") })
	v.get("/webhooks/now").has(http.StatusOK, "Examplol (Acme): major safety change, v2 to v3", "try again later").lacks("v1 to v2")

	testenv.Must(t, webhook.QueueDigests(t.Context(), s.Pool, time.Now().AddDate(0, 0, 1)))
	letter, text, _ = box.next(t)
	for _, want := range []string{"2 changes", news, "Watched items that were never polled: 1", "lisinopril: matches no loaded label; never polled", public.URL + "/?"} {
		if !strings.Contains(text, want) || len(letter.GetAttachments()) != 1 {
			t.Errorf("the digest lacks %q, or its file:\n%s", want, text)
		}
	}
}
