package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/labelwire/labelwire/internal/change/email"
	"github.com/labelwire/labelwire/internal/platform/retryafter"
)

const (
	timeout = 15 * time.Second
	// maxRest bounds what a Retry-After can ask for.
	maxRest = time.Hour
	// slackPause is the least time between messages that Slack asks for.
	slackPause = time.Second
)

// schedule holds the waits between attempts, which add up to outlast a long weekend.
// A retry library would keep them in memory, and they must survive a restart.
var schedule = []time.Duration{
	5 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 4 * time.Hour, 8 * time.Hour, 12 * time.Hour, 24 * time.Hour, 24 * time.Hour, 24 * time.Hour,
}

// message is a delivery with all that is needed to send it.
type message struct {
	ID                int64
	Webhook, URL      string
	Format, Type      string
	Secret, OldSecret string
	MessageID         string
	ChangeID          string
	Body              []byte
	Tries             int
}

const selectMessage = `
	SELECT d.id, w.name, w.url, w.format, d.type, w.secret, CASE WHEN w.old_secret_end > now() THEN w.old_secret ELSE '' END,
		d.message_id, d.change_id, d.body, d.tries
	FROM webhook_deliveries d JOIN webhooks w ON w.name = d.webhook`

// outcome is an attempt, and how long the endpoint asked to be left alone.
type outcome struct {
	DeliveryAttempt
	rest time.Duration
}

func (o outcome) delivered() bool { return o.Error == "" }

// unreached tells an endpoint that is down from one that dislikes this message.
func (o outcome) unreached() bool {
	return o.Status == 0 || o.Status >= http.StatusBadGateway && o.Status <= http.StatusGatewayTimeout
}

// next returns the delivery's state after an attempt, and the wait before another.
func (m message) next(o outcome) (state string, wait time.Duration) {
	switch {
	case o.delivered():
		return Delivered, 0
	case m.Type == testType || m.Tries >= len(schedule):
		return Failed, 0
	}
	wait = schedule[m.Tries]
	return Pending, max(wait+rand.N(wait/10), o.rest)
}

func (m message) request(ctx context.Context, now time.Time) (*http.Request, error) {
	var signatures []string
	for secret := range strings.FieldsSeq(m.Secret + " " + m.OldSecret) {
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil {
			return nil, err
		}
		signature, err := signer.Sign(m.MessageID, now, m.Body)
		if err != nil {
			return nil, err
		}
		signatures = append(signatures, signature)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.URL, bytes.NewReader(m.Body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "labelwire")
	request.Header.Set("Webhook-Id", m.MessageID)
	request.Header.Set("Webhook-Timestamp", strconv.FormatInt(now.Unix(), 10))
	request.Header.Set("Webhook-Signature", strings.Join(signatures, " "))
	return request, nil
}

func (m message) send(ctx context.Context, client *http.Client, mail email.Config) (o outcome) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	start := time.Now()
	o.Time = start.UTC()
	defer func() { o.DurationMS = time.Since(start).Milliseconds() }()
	if m.Format == Email {
		var letter email.Letter
		err := json.Unmarshal(m.Body, &letter)
		if err == nil {
			o.Status, err = mail.Send(ctx, m.URL, m.MessageID, letter)
		}
		if err != nil {
			o.Error = strings.ToValidUTF8(strings.ReplaceAll(err.Error(), "\x00", ""), "")
		}
		return o
	}
	request, err := m.request(ctx, start)
	if err != nil {
		o.Error = reason(err)
		return o
	}
	response, err := client.Do(request)
	if err != nil {
		o.Error = reason(err)
		return o
	}
	defer response.Body.Close()
	// Reading a short reply to its end lets the connection be used again.
	_, _ = io.CopyN(io.Discard, response.Body, 4096)
	if o.Status = response.StatusCode; o.Status/100 == 2 {
		return o
	}
	o.Error = strings.TrimSpace(strconv.Itoa(o.Status) + " " + http.StatusText(o.Status))
	if o.Status/100 == 3 {
		o.Error += ": redirects are not followed"
	}
	o.rest = restAsked(response)
	return o
}

func restAsked(response *http.Response) time.Duration {
	if wait, stated := retryafter.Parse(response.Header); stated {
		return min(wait, maxRest)
	}
	if response.StatusCode == http.StatusTooManyRequests {
		return schedule[0]
	}
	return 0
}
