package web

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/change/digest"
	"github.com/labelwire/labelwire/internal/change/news"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/change/wording"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/feed"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/schemas"
)

const (
	inboxDays = 30
	// allDates stands for no first day, which the digest would take for the last week.
	allDates       = "1900-01-01"
	entriesPerPage = 30
	headlinesShown = 3
	// changesAtOnce is how many changes are read, and have their shared edits grouped, for one page.
	changesAtOnce = 200
	everyEvent    = "changed,added,removed,replaced"
)

type inbox struct {
	Digest     digest.Digest
	Tally      string
	Entries    []entry
	Watchlists []watchlist.Watchlist
	// Since and Review are the filters in force, defaults included.
	Since, Review string
	Export        string
	// Mine is the assignee whom the link to one's own changes names, if that is known.
	Mine     string
	watched  wording.Watched
	LastPoll time.Time
	// Cursor is the place in the feed after which a change is news to this page.
	Cursor         string
	Previous, Next string
}

// entry is some edits, and the changes that made them.
type entry struct {
	Number    int
	Category  string
	Changes   []member
	Headlines []schemas.Headline
	// MoreNews counts the headlines that are left for the redline.
	MoreNews int
	wording.Preview

	// rank puts each change's first headline first, the gravest kind leading, then its others, and then goes by severity.
	rank     int
	sections []schemas.SectionChange
}

type member struct {
	schemas.Change
	// Partial is set if the change has edits under other entries too, which a review would cover as well.
	Partial bool
}

func (s *site) inbox(r *http.Request) (view, error) {
	ctx, query := r.Context(), r.URL.Query()
	if empty, err := s.isEmpty(ctx); empty || err != nil {
		return view{template: "welcome", Title: "No labels yet", Tab: "/"}, err
	}
	news, err := fetch[feed.FeedPage](ctx, s.api, "/feed", url.Values{"cursor": {"now"}})
	if err != nil {
		return view{}, err
	}
	in := inbox{Since: query.Get("since"), Review: cmp.Or(query.Get("review"), changestore.Unreviewed), Cursor: news.Cursor}
	if query.Get("assignee") != "" && query.Get("review") == "" {
		in.Review = changestore.Open
	}
	if !query.Has("since") && query.Get("until") == "" {
		if in.Since, err = s.firstDay(ctx); err != nil {
			return view{}, err
		}
	}
	if in.Watchlists, err = fetchAll[watchlist.Watchlist](ctx, s.api, "/watchlists", nil); err != nil {
		return view{}, err
	}
	if access.CallerOf(ctx).Key != nil {
		in.Mine = changestore.Me
	}
	page := view{template: "inbox", Title: "Inbox", Tab: "/", Data: &in}
	if err := in.load(ctx, s, query); statusOf(err) == http.StatusUnprocessableEntity {
		// The filters stay on the page, to be put right.
		page.status, page.Problem = statusOf(err), err.Error()
	} else if err != nil {
		return view{}, err
	}
	return page, nil
}

func (in *inbox) load(ctx context.Context, s *site, query url.Values) (err error) {
	filter := pick(query, "watchlist", "category", "importance", "assignee", "until", "set_id")
	filter.Set("since", cmp.Or(in.Since, allDates))
	// An export is a record, so it keeps the reviewed changes that the inbox hides by default.
	in.Export = "/v1/digest/export?" + filter.Encode()
	if in.Review != "any" {
		if filter.Set("review", in.Review); in.Review != changestore.Unreviewed {
			in.Export = "/v1/digest/export?" + filter.Encode()
		}
	}
	filter.Set("limit", strconv.Itoa(changesAtOnce))
	filter.Set("first", "importance")
	filter.Set("cursor", query.Get("cursor"))
	if in.Digest, err = fetch[digest.Digest](ctx, s.api, "/digest", filter); err != nil {
		return err
	}
	for _, list := range in.Watchlists {
		if strings.EqualFold(list.Name, query.Get("watchlist")) {
			list.Category = cmp.Or(query.Get("category"), list.Category)
			in.watched = list.Watched()
		}
	}
	switch in.Tally = wording.Tally(in.Digest.Changes); {
	case query.Get("cursor") != "":
		in.Tally = "The next " + in.Tally
	case in.Digest.Next != "":
		in.Tally = "The most important " + in.Tally
	}
	if in.Digest.Next != "" {
		in.Tally += " More follow."
	}
	for _, scope := range in.Digest.Coverage.Scopes {
		if scope.LastGood != nil && scope.LastGood.After(in.LastPoll) {
			in.LastPoll = *scope.LastGood
		}
	}
	in.paginate(query.Get("page"), entries(in.Digest))
	return nil
}

func (s *site) isEmpty(ctx context.Context) (bool, error) {
	sets, err := fetch[paging.Page[labelstore.Set]](ctx, s.api, "/labels", url.Values{"limit": {"1"}})
	return len(sets.Items) == 0, err
}

// firstDay starts the default period. An install that holds only history gets all of it, not an empty month.
func (s *site) firstDay(ctx context.Context) (string, error) {
	since := time.Now().UTC().AddDate(0, 0, 1-inboxDays).Format(time.DateOnly)
	recent, err := fetch[paging.Page[schemas.Change]](ctx, s.api, "/changes", url.Values{"since": {since}, "event": {everyEvent}, "limit": {"1"}})
	if len(recent.Items) == 0 {
		since = ""
	}
	return since, err
}

// entries lists a digest's groups, and among them the changes that are too minor to have one.
func entries(d digest.Digest) (all []entry) {
	changes, groupsOf := map[string]schemas.Change{}, map[string]int{}
	for _, group := range d.Groups {
		for _, id := range group.ChangeIDs {
			groupsOf[id]++
		}
	}
	var minor []entry
	for _, change := range d.Changes {
		if changes[change.ID] = change; groupsOf[change.ID] == 0 {
			minor = append(minor, entry{Category: change.Category, rank: change.Severity, Changes: []member{{Change: change}}})
		}
	}
	for _, group := range d.Groups {
		e := entry{Category: group.Category, rank: group.Severity, sections: group.Sections}
		e.Headlines = group.Headlines[:min(len(group.Headlines), headlinesShown)]
		e.MoreNews = len(group.Headlines) - len(e.Headlines)
		for _, id := range group.ChangeIDs {
			if m := (member{changes[id], groupsOf[id] > 1}); id == group.HeadlinesOf {
				e.Changes = slices.Insert(e.Changes, 0, m)
			} else {
				e.Changes = append(e.Changes, m)
			}
		}
		if own := changes[group.HeadlinesOf].Headlines; len(own) > 0 {
			if e.rank += 1000; own[0].Text == e.Headlines[0].Text {
				e.rank += 1000 * news.Gravity(own)
			}
		}
		all = append(all, e)
	}
	all = append(all, minor...)
	slices.SortStableFunc(all, func(a, b entry) int { return b.rank - a.rank })
	return all
}

func (in *inbox) paginate(asked string, all []entry) {
	last := max(1, (len(all)+entriesPerPage-1)/entriesPerPage)
	number, _ := strconv.Atoi(asked)
	number = min(max(number, 1), last)
	in.Entries = all[(number-1)*entriesPerPage : min(number*entriesPerPage, len(all))]
	for i := range in.Entries {
		in.Entries[i].Number = i + 1
		in.Entries[i].Preview = wording.NewPreview(in.Entries[i].sections, in.watched, len(in.Entries[i].Headlines) > 0)
	}
	if number > 1 {
		in.Previous = strconv.Itoa(number - 1)
	}
	if number < last {
		in.Next = strconv.Itoa(number + 1)
	}
}

// Shown lays out the edits of the preview.
func (e entry) Shown() (all []sectionEdits) {
	for _, section := range e.Preview.Sections {
		var edits []placedEdit
		for _, edit := range section.Edits {
			edits = append(edits, placedEdit{Edit: edit})
		}
		all = append(all, sectionEdits{SectionChange: section, Passages: passages(edits)})
	}
	return all
}
