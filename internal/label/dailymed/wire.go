package dailymed

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const pageSize = 100 // the most that DailyMed serves

// Entry is one published version of a label.
type Entry struct {
	SetID   string
	Version int
	// Published is the day on which DailyMed published it, which is not its effective date. It can be zero.
	Published time.Time
	Title     string
}

var setIDPattern = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// CleanSetID folds a set id's case, and reports whether it is one. Only such ids are put into an address.
func CleanSetID(text string) (string, bool) {
	id := strings.ToLower(strings.TrimSpace(text))
	return id, setIDPattern.MatchString(id)
}

type row struct {
	SetID     string `json:"setid"`
	Version   number `json:"spl_version"`
	Published string `json:"published_date"`
	Title     string `json:"title"`
}

func (r row) entry() (Entry, bool) {
	id, ok := CleanSetID(r.SetID)
	published, _ := time.Parse("Jan 2, 2006", r.Published)
	return Entry{SetID: id, Version: int(r.Version), Published: published, Title: r.Title}, ok && r.Version > 0
}

type metadata struct {
	// Load names the daily load of the database. It is only compared, since its time zone is unreliable.
	Load  string  `json:"db_published_date"`
	Total *number `json:"total_elements"`
	Pages number  `json:"total_pages"`
	Page  number  `json:"current_page"`
}

// number reads a JSON number, quoted or not. Anything else, such as the string "null", is zero.
type number int

func (n *number) UnmarshalJSON(data []byte) error {
	if value, err := strconv.ParseInt(strings.Trim(string(data), `"`), 10, 64); err == nil {
		*n = number(value)
	}
	return nil
}

// page fetches one page. Addresses are built here because the links in a reply name the public host.
func page[T any](ctx context.Context, c *Client, path string, query url.Values, n int) (T, metadata, error) {
	var reply struct {
		Data     T        `json:"data"`
		Metadata metadata `json:"metadata"`
	}
	query.Set("page", strconv.Itoa(n))
	if !query.Has("pagesize") {
		query.Set("pagesize", strconv.Itoa(pageSize))
	}
	body, err := c.get(ctx, "/services/v2"+path, query, maxJSONBytes)
	switch {
	case err != nil:
	case json.Unmarshal(body, &reply) != nil || reply.Metadata.Total == nil:
		err = fmt.Errorf("%w: expected a page of JSON, got %.40q", ErrBadReply, body)
	case n > 1 && int(reply.Metadata.Page) != n:
		err = fmt.Errorf("%w: asked for page %d, got page %d", ErrBadReply, n, reply.Metadata.Page)
	}
	return reply.Data, reply.Metadata, err
}
