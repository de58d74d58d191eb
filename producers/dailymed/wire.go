package dailymed

import (
	"time"

	"github.com/labelwire/labelwire/internal/platform/apierr"
)

// PollOrder is the body of POST /v1/polls.
type PollOrder struct {
	Drugs    []string `json:"drugs,omitempty" maxItems:"1000" doc:"brand or generic names"`
	Labelers []string `json:"labelers,omitempty" maxItems:"1000"`
	NDCs     []string `json:"ndcs,omitempty" maxItems:"1000"`
	SetIDs   []string `json:"set_ids,omitempty" maxItems:"10000"`
	Since    string   `json:"since,omitempty" format:"date" doc:"the first publication day"`
	History  bool     `json:"history,omitempty" doc:"fetch earlier versions too"`
	AllGaps  bool     `json:"all_gaps,omitempty" doc:"try every gap again, whatever its backoff"`

	Watchlists []string `json:"watchlists,omitempty" maxItems:"100" doc:"poll for what these watchlists name"`
	Watched    bool     `json:"watched,omitempty" doc:"poll for what any watchlist names"`

	DailyMedURL string `json:"dailymed_url,omitempty" doc:"only for the owner of the data directory"`
	RxNavURL    string `json:"rxnav_url,omitempty" doc:"off; or an address, only for the owner of the data directory"`
}

// Request checks an order, and returns what it asks for, apart from its watchlists.
func (o PollOrder) Request() (Request, error) {
	r := Request{Drugs: o.Drugs, Labelers: o.Labelers, NDCs: o.NDCs, SetIDs: o.SetIDs, History: o.History, AllGaps: o.AllGaps}
	if o.Since != "" {
		var err error
		if r.Since, err = time.Parse(time.DateOnly, o.Since); err != nil {
			return r, apierr.Invalid("since must be a date written YYYY-MM-DD")
		}
	}
	_, err := r.scopes()
	return r, err
}

// PollUpdate is one line of the response. The last has the report, and the error if the poll failed.
type PollUpdate struct {
	Doing  string      `json:"doing,omitempty"`
	Done   int         `json:"done,omitempty"`
	Total  int         `json:"total,omitempty"`
	Report *PollReport `json:"report,omitempty"`
	Error  string      `json:"error,omitempty"`
}
