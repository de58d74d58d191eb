package dailymed

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Filter narrows a listing. The zero value lists the whole catalogue.
type Filter struct {
	// Since keeps what was published on that day or later.
	Since   time.Time
	Drug    string
	Labeler string
	NDC     string
}

// Listing holds the current version of each matching set. It is no change log: see Client.History.
type Listing struct {
	Entries []Entry
	// Notes describe faults that were worked around.
	Notes []string
}

const (
	listingPath = "/spls.json"
	maxPages    = 10_000 // six times the catalogue
	passes      = 3
)

var errShifted = fmt.Errorf("%w: the listing kept changing while it was read", ErrBadReply)

// List returns everything that matches, or an error: never part of a listing.
func (c *Client) List(ctx context.Context, filter Filter) (Listing, error) {
	if err := c.checkFilters(ctx, filter); err != nil {
		return Listing{}, fmt.Errorf("list labels: %w", err)
	}
	for pass := 1; ; pass++ {
		listing, err := c.readListing(ctx, filter)
		if err == nil {
			return listing, nil
		}
		if !errors.Is(err, errShifted) || pass == passes {
			return Listing{}, fmt.Errorf("list labels: %w", err)
		}
	}
}

func (f Filter) query() url.Values {
	query := url.Values{}
	for name, value := range map[string]string{"drug_name": f.Drug, "labeler": f.Labeler, "ndc": f.NDC} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if !f.Since.IsZero() {
		// "gt" is the one comparison that is known to work.
		query.Set("published_date", f.Since.AddDate(0, 0, -1).Format(time.DateOnly))
		query.Set("published_date_comparison", "gt")
	}
	return query
}

// checkFilters asks for something that cannot exist. Rows could not show an ignored filter by themselves,
// since a title may lack the generic name and never holds an NDC.
func (c *Client) checkFilters(ctx context.Context, filter Filter) error {
	used := filter.query()
	for name, nothing := range map[string]string{"drug_name": "zzqnosuchdrug", "labeler": "zzqnosuchlabeler", "ndc": "99999-9871-93"} {
		if !used.Has(name) {
			continue
		}
		rows, _, err := page[[]row](ctx, c, listingPath, url.Values{name: {nothing}}, 1)
		if err != nil {
			return err
		}
		if len(rows) > 0 {
			return fmt.Errorf("%w: %s makes no difference to its reply; poll by set id or date meanwhile", ErrFilterIgnored, name)
		}
	}
	return nil
}

func (c *Client) readListing(ctx context.Context, filter Filter) (Listing, error) {
	scan := scan{since: filter.Since, pageOf: map[string]int{}}
	var first metadata
	for n := 1; n <= maxPages; n++ {
		rows, meta, err := page[[]row](ctx, c, listingPath, filter.query(), n)
		if err != nil {
			return Listing{}, err
		}
		if n == 1 {
			first = meta
		}
		// A load between two pages moves every row, so that some would never be seen.
		if meta.Load != first.Load || *meta.Total != *first.Total || !scan.add(rows, n) {
			return Listing{}, errShifted
		}
		if scan.rows >= int(*meta.Total) || scan.pastSince() {
			return scan.listing(), nil
		}
		if len(rows) == 0 || n >= int(meta.Pages) {
			return Listing{}, fmt.Errorf("%w: the listing counts %d labels but holds %d", ErrBadReply, *meta.Total, scan.rows)
		}
	}
	return Listing{}, fmt.Errorf("%w: the listing does not end", ErrBadReply)
}

// scan gathers one pass over a listing.
type scan struct {
	since   time.Time
	entries []Entry
	pageOf  map[string]int

	rows, tooOld int
	unreadable   []string
	previous     time.Time
	unsorted     bool
}

// add reports false if a row was on an earlier page too, which means that another was on none.
func (s *scan) add(rows []row, page int) bool {
	for _, r := range rows {
		s.rows++
		entry, ok := r.entry()
		if !ok {
			s.unreadable = append(s.unreadable, fmt.Sprintf("%.40q", r.SetID))
			continue
		}
		if earlier, seen := s.pageOf[entry.SetID]; seen && earlier != page {
			return false
		}
		s.pageOf[entry.SetID] = page
		if day := entry.Published; !day.IsZero() {
			s.unsorted = s.unsorted || !s.previous.IsZero() && day.After(s.previous)
			s.previous = day
			if day.Before(s.since) {
				s.tooOld++
				continue
			}
		}
		s.entries = append(s.entries, entry)
	}
	return true
}

// pastSince spares reading the whole catalogue when the date filter is ignored: the newest rows come first.
// A page's worth of older rows is the evidence that they still do.
func (s *scan) pastSince() bool { return s.tooOld >= pageSize && !s.unsorted }

func (s *scan) listing() Listing {
	listing := Listing{Entries: s.entries}
	if s.tooOld > 0 {
		listing.Notes = append(listing.Notes, "DailyMed ignored the date filter, so it was applied here")
	}
	if n := len(s.unreadable); n > 0 {
		listing.Notes = append(listing.Notes, fmt.Sprintf("%d listed rows have no usable set id or version: %s",
			n, strings.Join(s.unreadable[:min(n, 5)], ", ")))
	}
	return listing
}

// Catalogue is what the first page of the whole listing shows.
type Catalogue struct {
	// Newest is a label of the last day on which any was published.
	Newest Entry
	// Pages is how many requests the whole listing takes.
	Pages int
}

// Catalogue doubles as proof that the service is up and has its data.
func (c *Client) Catalogue(ctx context.Context) (Catalogue, error) {
	rows, meta, err := page[[]row](ctx, c, listingPath, url.Values{}, 1)
	if err != nil {
		return Catalogue{}, fmt.Errorf("list the newest labels: %w", err)
	}
	catalogue := Catalogue{Pages: int(meta.Pages)}
	for _, r := range rows {
		if entry, ok := r.entry(); ok && entry.Published.After(catalogue.Newest.Published) {
			catalogue.Newest = entry
		}
	}
	if catalogue.Newest.SetID == "" {
		return Catalogue{}, fmt.Errorf("%w: it lists no labels at all", ErrUnavailable)
	}
	return catalogue, nil
}

// Lookup returns a set's listed version. A set that is not listed is no error; see Client.Gone.
func (c *Client) Lookup(ctx context.Context, setID string) (entry Entry, listed bool, err error) {
	rows, meta, err := page[[]row](ctx, c, listingPath, url.Values{"setid": {setID}}, 1)
	if err != nil {
		return Entry{}, false, fmt.Errorf("look up %s: %w", setID, err)
	}
	if len(rows) == 0 && *meta.Total == 0 {
		return Entry{}, false, nil
	}
	if i := slices.IndexFunc(rows, func(r row) bool { return strings.EqualFold(r.SetID, setID) }); i >= 0 {
		if entry, ok := rows[i].entry(); ok {
			return entry, true, nil
		}
	}
	return Entry{}, false, fmt.Errorf("look up %s: %w: the reply does not hold that set", setID, ErrFilterIgnored)
}

// Gone reports whether DailyMed itself says that it has no such set: the listing lacks it and its XML answers 404,
// while both still work for another label. An outage can mimic either sign, but not the control.
func (c *Client) Gone(ctx context.Context, setID string) (bool, error) {
	if !setIDPattern.MatchString(setID) {
		return false, nil
	}
	if _, listed, err := c.Lookup(ctx, setID); listed || err != nil {
		return false, err
	}
	if served, err := c.serves(ctx, setID); served || err != nil {
		return false, err
	}
	control, err := c.Catalogue(ctx)
	if err != nil {
		return false, err
	}
	_, listed, err := c.Lookup(ctx, control.Newest.SetID)
	if err != nil {
		return false, err
	}
	served, err := c.serves(ctx, control.Newest.SetID)
	if err == nil && (!listed || !served) {
		err = fmt.Errorf("%w: it cannot find its newest label either", ErrUnavailable)
	}
	return err == nil, err
}

// serves reports whether a set's XML address answers 200, without reading the label.
func (c *Client) serves(ctx context.Context, setID string) (bool, error) {
	_, err := c.get(ctx, xmlPath(setID), nil, 0)
	switch {
	case err == nil, errors.Is(err, errTooLarge):
		return true, nil
	case errors.Is(err, ErrNotFound):
		return false, nil
	default:
		return false, err
	}
}
