package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/producers/dailymed"
	"github.com/labelwire/labelwire/schemas"
)

// wanted fills the form that does what an answer's fetch command would.
type wanted struct {
	Name    string
	History bool
}

var fetchCommand = regexp.MustCompile(`--(?:drug|set-id|ndc) (?:NAME|SET_ID|"([^"]*)"|(\S+))( --history)?$`)

func wantedBy(a schemas.Answer) *wanted {
	m := fetchCommand.FindStringSubmatch(a.FetchCommand)
	if m == nil {
		return nil
	}
	return &wanted{cmp.Or(m[1], m[2]), m[3] != ""}
}

func (s *site) fetchForm(*http.Request) (view, error) {
	return view{template: "fetch", Title: "Fetch from DailyMed", Tab: "/labels"}, nil
}

// fetchLabels polls DailyMed once, and then lists the labels, to which a refused question can be put again.
func (s *site) fetchLabels(r *http.Request) (view, error) {
	name := strings.TrimSpace(r.PostFormValue("name"))
	order := dailymed.PollOrder{History: r.PostForm.Has("history")}
	switch {
	case name == "": // such an order would fetch every drug
		return view{}, apierr.Invalid("give a drug's name or a set id")
	case uuid.Validate(name) == nil:
		order.SetIDs = []string{name}
	default:
		order.Drugs = []string{name}
	}
	last, err := s.poll(r, order)
	switch {
	case err != nil:
		return view{}, err
	case last.Error != "":
		return view{}, errors.New(last.Error)
	case len(last.Report.Failed) > 0:
		return view{}, fmt.Errorf("%d of the fetched versions did not go in; the first: %s", len(last.Report.Failed), last.Report.Failed[0].Detail)
	case last.Report.Listed == 0 && len(last.Report.Fetched) == 0:
		return view{}, apierr.NotFound("DailyMed lists no label for %q", name)
	}
	next := pick(r.PostForm, "answer")
	next.Set("q", name)
	if next.Set("done", "fetched"); last.Report.GapCount > 0 {
		next.Set("done", "fetched-some")
	}
	return redirect((&url.URL{Path: "/labels", RawQuery: next.Encode()}).String()), nil
}

// poll returns the update that holds the report.
func (s *site) poll(r *http.Request, order dailymed.PollOrder) (last dailymed.PollUpdate, err error) {
	body, err := json.Marshal(order)
	if err != nil {
		return last, err
	}
	lines, err := s.api.Do(r.Context(), http.MethodPost, "/polls", nil, "application/json", bytes.NewReader(body))
	if err != nil {
		return last, err
	}
	defer lines.Close()
	for updates := json.NewDecoder(lines); last.Report == nil; {
		if err := updates.Decode(&last); err != nil {
			return last, fmt.Errorf("read the poll's report: %w", err)
		}
	}
	return last, nil
}
