package web

import (
	"net/http"
	"strconv"

	"github.com/labelwire/labelwire/internal/app/status"
	"github.com/labelwire/labelwire/internal/change/webhook"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/paging"
)

type statusPage struct {
	status.Report
	Letters paging.Page[backlog.DeadLetter]
	Hooks   []webhook.Webhook
}

func (s *site) status(r *http.Request) (_ view, err error) {
	ctx := r.Context()
	var p statusPage
	p.Report, err = fetch[status.Report](ctx, s.api, "/status", nil)
	if err == nil && access.CallerOf(ctx).Scope.Allows(access.Admin) {
		if p.Letters, err = fetchPage[backlog.DeadLetter](ctx, s.api, "/dead-letters", r.URL.Query().Get("cursor")); err == nil {
			p.Hooks, err = fetchAll[webhook.Webhook](ctx, s.api, "/webhooks", nil)
		}
	}
	return view{template: "status", Title: "Status", Tab: "/status", Data: p}, err
}

func (s *site) settleDeadLetters(r *http.Request) (view, error) {
	action := r.PostFormValue("do")
	notice, known := map[string]string{"redrive": "queued", "discard": "deleted"}[action]
	if !known {
		return view{}, errNoAction
	}
	choice, err := chosenIDs(r)
	if err != nil {
		return view{}, err
	}
	return redirect("/status?done=" + notice), s.api.Post(r.Context(), "/dead-letters/"+action, choice, nil)
}

func (s *site) acknowledgeGap(r *http.Request) (view, error) {
	form := r.PostForm
	version, _ := strconv.Atoi(form.Get("version"))
	gap := poll.GapAcknowledgement{SetID: form.Get("set_id"), Version: version, History: form.Has("history"), Reason: form.Get("reason")}
	return redirect("/status?done=saved"), s.api.Post(r.Context(), "/polls/acknowledgements", gap, nil)
}
