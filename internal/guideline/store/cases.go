package store

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/schemas"
)

// OpenCase is a conversation that holds a patient, as its last answer about them left it.
type OpenCase struct {
	ID        string    `json:"id" doc:"the conversation's"`
	Summary   string    `json:"summary" doc:"the facts that are not absent"`
	Urgency   string    `json:"urgency,omitempty"`
	Emergency bool      `json:"emergency"`
	Unread    int       `json:"unread" doc:"how many entries case.unread has"`
	Confirmed bool      `json:"confirmed"`
	UpdatedAt time.Time `json:"updated_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Standing says in a few words what the case needs.
func (c OpenCase) Standing() string {
	standing := cmp.Or(c.Urgency, "no urgency met")
	if c.Emergency {
		standing = "EMERGENCY"
	}
	if c.Unread > 0 {
		return fmt.Sprintf("%s, %d to check", standing, c.Unread)
	} else if c.Confirmed {
		return standing + ", confirmed"
	}
	return standing
}

// Latest returns the last answer that was about the patient. Its Case is nil if there is none.
func (c Conversation) Latest() (latest schemas.Answer) {
	for _, answer := range c.Answers {
		if answer.Case != nil {
			latest = answer
		}
	}
	return latest
}

// Cases lists the caller's open cases, latest first. A page covers limit conversations, and is shorter if some hold only lookups.
func (s Conversations) Cases(ctx context.Context, cursor string, limit int) (page paging.Page[OpenCase], err error) {
	below, err := strconv.ParseInt(cmp.Or(cursor, strconv.Itoa(math.MaxInt64)), 10, 64)
	if err != nil {
		return page, apierr.Invalid("the cursor is not one that this list gave")
	}
	if err := s.Expire(ctx); err != nil {
		return page, err
	}
	conversations, err := answers.Conversations(ctx, s.Pool, below, limit)
	if err != nil {
		return page, fmt.Errorf("list the conversations: %w", err)
	}
	page.Items = []OpenCase{}
	page.Next = paging.Of(conversations, limit, func(c answers.Conversation) string { return strconv.FormatInt(c.Seq, 10) }).Next
	for _, c := range conversations {
		given, err := answers.GetAll(ctx, s.Pool, c.Questions)
		if err != nil {
			return page, err
		}
		var whole Conversation
		for _, id := range c.Questions {
			whole.Answers = append(whole.Answers, given[id])
		}
		latest := whole.Latest()
		if report := latest.Case; report != nil {
			page.Items = append(page.Items, OpenCase{
				ID: c.ID, Summary: summary(report), Urgency: report.Urgency, Emergency: latest.Reason == schemas.ReasonEmergency,
				Unread: len(report.Unread), Confirmed: report.Confirmed, UpdatedAt: c.Last.UTC(), ExpiresAt: c.Last.Add(s.Retention).UTC(),
			})
		}
	}
	return page, nil
}

func summary(report *schemas.Case) string {
	var texts []string
	for _, fact := range report.Facts {
		if fact.State != schemas.FactAbsent {
			texts = append(texts, fact.Text)
		}
	}
	return cmp.Or(strings.Join(texts, "; "), "no facts yet")
}
