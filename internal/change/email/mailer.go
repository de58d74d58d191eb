// Package email writes alerts and digests as letters, and sends them over SMTP.
package email

import (
	"context"
	"errors"
	"fmt"
	netmail "net/mail"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"github.com/wneessen/go-mail"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/download"
)

// Config holds the settings for e-mail.
type Config struct{ URL, User, Password, From, Site string }

// Bind declares the settings as flags.
func (c *Config) Bind(flags *pflag.FlagSet) {
	flags.StringVar(&c.URL, "smtp-url", "", "mail server: smtp://HOST:587, which must offer STARTTLS, or smtps://HOST:465")
	flags.StringVar(&c.User, "smtp-user", "", "user name for --smtp-url")
	flags.StringVar(&c.Password, "smtp-password", "", "password for --smtp-url")
	flags.StringVar(&c.From, "smtp-from", "", "sender's address, such as labelwire@example.com")
	flags.StringVar(&c.Site, "public-url", "", "address at which readers of an e-mail reach the web page")
}

// Check names the first setting that cannot work.
func (c Config) Check() error {
	if c.URL == "" {
		return nil
	}
	server, err := url.Parse(c.URL)
	if err != nil || server.Scheme != "smtp" && server.Scheme != "smtps" || server.Hostname() == "" || server.User != nil {
		return apierr.Invalid("--smtp-url must be smtp://HOST:PORT or smtps://HOST:PORT; the name and password go in --smtp-user and --smtp-password")
	}
	if _, err := netmail.ParseAddress(c.From); err != nil {
		return apierr.Invalid("--smtp-url needs --smtp-from, the sender's e-mail address")
	}
	if site, err := url.Parse(c.Site); err != nil || site.Scheme != "http" && site.Scheme != "https" || site.Host == "" {
		return apierr.Invalid("--smtp-url needs --public-url, the http or https address of the web page, for the links in each message")
	}
	return nil
}

// Scheme starts the URL of a webhook that is sent as e-mail. Addresses follow, with commas between.
const Scheme = "mailto:"

const mostRecipients = 50

// Recipients reads such a URL.
func Recipients(to string) (addresses []string, err error) {
	list, err := netmail.ParseAddressList(strings.TrimPrefix(to, Scheme))
	if err != nil || len(list) > mostRecipients {
		return nil, apierr.Invalid("%.80q is no list of up to %d e-mail addresses with commas between", strings.TrimPrefix(to, Scheme), mostRecipients)
	}
	for _, address := range list {
		addresses = append(addresses, address.String())
	}
	return addresses, nil
}

// Send delivers a letter, and returns the server's reply code if there was one. id is the same in each attempt.
func (c Config) Send(ctx context.Context, to, id string, letter Letter) (code int, err error) {
	if c.URL == "" {
		return 0, errors.New("no mail server is set: start labelwire with --smtp-url")
	}
	message, err := c.message(to, id, letter)
	if err != nil {
		return 0, err
	}
	client, err := c.client()
	if err != nil {
		return 0, err
	}
	err = client.DialAndSendWithContext(ctx, message)
	// A server that takes the message and then drops the connection has it all the same.
	if err == nil || message.IsDelivered() {
		return 250, nil
	}
	if refusal, ok := errors.AsType[*mail.SendError](err); ok {
		code = refusal.ErrorCode()
	}
	return code, err
}

func (c Config) message(to, id string, letter Letter) (*mail.Msg, error) {
	addresses, err := Recipients(to)
	if err != nil {
		return nil, err
	}
	m := mail.NewMsg(mail.WithNoDefaultUserAgent())
	m.Subject(strings.Join(strings.Fields(letter.Subject), " "))
	m.SetMessageIDWithValue(id + "@labelwire")
	m.SetGenHeader("Auto-Submitted", "auto-generated")
	page := placed{letter, strings.TrimRight(c.Site, "/")}
	err = errors.Join(m.From(c.From), m.To(addresses...), m.SetBodyTextTemplate(textPage, page), m.AddAlternativeHTMLTemplate(htmlPage, page))
	if err == nil && letter.FileName != "" {
		err = m.AttachReader(letter.FileName, strings.NewReader(letter.File))
	}
	return m, err
}

func (c Config) client() (*mail.Client, error) {
	server, err := url.Parse(c.URL)
	if err != nil {
		return nil, err
	}
	options := []mail.Option{mail.WithPort(587), mail.WithTLSPolicy(mail.TLSMandatory)}
	if server.Scheme == "smtps" {
		options = []mail.Option{mail.WithPort(465), mail.WithSSL()}
	}
	if port, err := strconv.Atoi(server.Port()); err == nil {
		options = append(options, mail.WithPort(port))
	}
	if c.User != "" {
		options = append(options, mail.WithSMTPAuth(mail.SMTPAuthAutoDiscover), mail.WithUsername(c.User), mail.WithPassword(c.Password))
	}
	// The mail server is trusted as web servers are.
	transport, err := download.Transport()
	if err != nil {
		return nil, err
	}
	if trust := transport.TLSClientConfig; trust != nil {
		trust.ServerName, trust.NextProtos = server.Hostname(), nil
		options = append(options, mail.WithTLSConfig(trust))
	}
	client, err := mail.NewClient(server.Hostname(), options...)
	if err != nil {
		return nil, fmt.Errorf("--smtp-url: %w", err)
	}
	return client, nil
}
