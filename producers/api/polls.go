package api

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/producers/dailymed"
	"github.com/labelwire/labelwire/topics"
)

// Polls adds the routes that poll DailyMed and say what polling has covered.
func Polls(api huma.API, db postgres.DB,
	requestFor func(context.Context, dailymed.PollOrder) (dailymed.Request, error),
	pollerFor func(context.Context, dailymed.PollOrder) (*dailymed.Poller, error),
) {
	const lines = "application/x-ndjson"
	once := op(http.MethodPost, "/polls", "poll", "Poll DailyMed once, and wait until the new versions are answerable")
	once.Responses = map[string]*huma.Response{"200": {
		Description: "One JSON value a line: progress, and last the report",
		Content:     map[string]*huma.MediaType{lines: {Schema: schemaOf[dailymed.PollUpdate](api.OpenAPI())}},
	}}
	register(api, once, func(ctx context.Context, in *struct{ Body dailymed.PollOrder }) (*huma.StreamResponse, error) {
		request, err := requestFor(ctx, in.Body)
		if err != nil {
			return nil, err
		}
		poller, err := pollerFor(ctx, in.Body)
		if err != nil {
			return nil, err
		}
		// The addresses are left out, since one may hold a password.
		detail := in.Body
		detail.DailyMedURL, detail.RxNavURL = "", ""
		if err := audit.Record(ctx, db, audit.Entry{Kind: "poll.requested", Subject: "poll", Detail: detail}); err != nil {
			return nil, err
		}
		return &huma.StreamResponse{Body: func(out huma.Context) {
			out.SetHeader("Content-Type", lines)
			send := func(update dailymed.PollUpdate) {
				// A caller that has gone ends ctx, and with it the poll.
				_ = json.NewEncoder(out.BodyWriter()).Encode(update)
				if w, ok := out.BodyWriter().(http.ResponseWriter); ok {
					_ = http.NewResponseController(w).Flush()
				}
			}
			poller.Progress = func(doing string, done, total int) {
				send(dailymed.PollUpdate{Doing: doing, Done: done, Total: total})
			}
			report, err := poller.Once(ctx, request)
			last := dailymed.PollUpdate{Report: &report}
			if err != nil {
				last.Error = err.Error()
			}
			send(last)
		}}, nil
	})

	route(api, op(http.MethodGet, "/polls/coverage", "get-poll-coverage", "Get what was polled and when, and the gaps"), func(ctx context.Context, in *struct {
		From  time.Time `query:"from" doc:"count the polls that began at this time or later"`
		Until time.Time `query:"until" doc:"and before this time"`
	},
	) (poll.PollCoverage, error) {
		return poll.Coverage(ctx, db, in.From, in.Until)
	})
}

// Gaps adds the route that acknowledges a gap.
func Gaps(api huma.API, pool *pgxpool.Pool) {
	acknowledge := op(http.MethodPost, "/polls/acknowledgements", "acknowledge-gap", "Accept a gap that will never close, and get the coverage")
	route(api, acknowledge, func(ctx context.Context, in *struct{ Body poll.GapAcknowledgement }) (poll.PollCoverage, error) {
		if err := topics.InTx(ctx, pool, func(tx *topics.Tx) error { return poll.Acknowledge(ctx, tx, in.Body) }); err != nil {
			return poll.PollCoverage{}, err
		}
		return poll.Coverage(ctx, pool, time.Time{}, time.Time{})
	})
}
