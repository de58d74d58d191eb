package dailymed

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/label/archive"
	"github.com/labelwire/labelwire/internal/label/spl"
)

const (
	maxZIPBytes     = 256 << 20 // with images
	maxHistoryPages = 100
)

func xmlPath(setID string) string { return "/services/v2/spls/" + url.PathEscape(setID) + ".xml" }

// History returns a set's versions in ascending order, each with the last day on which it was published.
// Numbers skip, and the listed version can be absent.
func (c *Client) History(ctx context.Context, setID string) ([]Entry, error) {
	type history struct {
		Set  row   `json:"spl"`
		Rows []row `json:"history"`
	}
	var entries []Entry
	for n := 1; n <= maxHistoryPages; n++ {
		data, meta, err := page[history](ctx, c, "/spls/"+url.PathEscape(setID)+"/history.json", url.Values{}, n)
		if err == nil && (!strings.EqualFold(data.Set.SetID, setID) || len(data.Rows) == 0) {
			err = fmt.Errorf("%w: a history of %d rows for set %.40q", ErrBadReply, len(data.Rows), data.Set.SetID)
		}
		if err != nil {
			return nil, fmt.Errorf("history: %w", err)
		}
		for _, r := range data.Rows {
			r.SetID, r.Title = setID, data.Set.Title
			if entry, ok := r.entry(); ok {
				entries = append(entries, entry)
			}
		}
		if n >= int(meta.Pages) {
			slices.SortFunc(entries, func(a, b Entry) int {
				return cmp.Or(cmp.Compare(a.Version, b.Version), b.Published.Compare(a.Published))
			})
			return slices.CompactFunc(entries, func(a, b Entry) bool { return a.Version == b.Version }), nil
		}
	}
	return nil, fmt.Errorf("history: %w: it does not end", ErrBadReply)
}

// Version downloads the XML of one version. It parses, and is of that set and version.
func (c *Client) Version(ctx context.Context, setID string, version int) ([]byte, error) {
	query := url.Values{"type": {"zip"}, "setid": {setID}, "version": {strconv.Itoa(version)}}
	return c.label(ctx, "/getFile.cfm", query, setID, version)
}

// Current is Version for the version that is listed, which two more addresses serve. Each of the three
// fails for some labels. The numbered one comes first, since it alone cannot move on to a later version.
func (c *Client) Current(ctx context.Context, setID string, version int) ([]byte, error) {
	xml, byNumber := c.Version(ctx, setID, version)
	if byNumber == nil {
		return xml, nil
	}
	xml, asXML := c.label(ctx, xmlPath(setID), nil, setID, version)
	if asXML == nil {
		return xml, nil
	}
	xml, asZIP := c.label(ctx, "/downloadzipfile.cfm", url.Values{"setId": {setID}}, setID, version)
	if asZIP == nil {
		return xml, nil
	}
	return nil, fmt.Errorf("by number: %w; as XML: %w; as the latest ZIP: %w", byNumber, asXML, asZIP)
}

func (c *Client) label(ctx context.Context, path string, query url.Values, setID string, version int) ([]byte, error) {
	body, err := c.get(ctx, path, query, maxZIPBytes)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(body, []byte("PK")) {
		if body, err = archive.LabelXML(body); err != nil {
			return nil, fmt.Errorf("%w: a bad ZIP: %w", ErrBadReply, err)
		}
	}
	// Only a whole parse shows that a file which starts well was not cut short.
	label, err := spl.Parse(body)
	if err != nil {
		return nil, fmt.Errorf("%w: %.20q: %w", ErrBadReply, body, err)
	}
	if label.SetID != setID || label.Version != version {
		return nil, fmt.Errorf("%w: version %d of set %s", ErrBadReply, label.Version, label.SetID)
	}
	return body, nil
}
