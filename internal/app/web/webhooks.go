package web

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/change/webhook"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/paging"
)

type webhooksPage struct {
	Hooks      []webhook.Webhook
	Watchlists []watchlist.Watchlist
}

type webhookPage struct {
	webhook.Webhook
	Deliveries paging.Page[webhook.Delivery]
}

func (s *site) webhooks(r *http.Request) (_ view, err error) {
	var p webhooksPage
	if p.Hooks, err = fetchAll[webhook.Webhook](r.Context(), s.api, "/webhooks", nil); err == nil {
		p.Watchlists, err = fetchAll[watchlist.Watchlist](r.Context(), s.api, "/watchlists", nil)
	}
	return view{template: "webhooks", Title: "Webhooks", Tab: "/watchlists", Data: p}, err
}

func (s *site) webhook(r *http.Request) (view, error) {
	hook, err := fetch[webhook.Webhook](r.Context(), s.api, at("/webhooks", r.PathValue("id")), nil)
	if err != nil {
		return view{}, err
	}
	return s.showWebhook(r, hook)
}

// showWebhook also answers a form that made a secret, which is given once and so cannot wait for a redirect.
func (s *site) showWebhook(r *http.Request, hook webhook.Webhook) (view, error) {
	log, err := fetchPage[webhook.Delivery](r.Context(), s.api, at("/webhooks", hook.Name, "deliveries"), r.URL.Query().Get("cursor"))
	return view{template: "webhook", Title: hook.Name, Tab: "/watchlists", Data: webhookPage{hook, log}}, err
}

func (s *site) addWebhook(r *http.Request) (view, error) {
	form := r.PostForm
	format, digest, _ := strings.Cut(form.Get("format"), " ")
	var hook webhook.Webhook
	err := s.api.Post(r.Context(), "/webhooks", webhook.NewWebhook{
		Name: form.Get("name"), URL: strings.TrimSpace(form.Get("url")), Format: format,
		Watchlist: form.Get("watchlist"), Category: form.Get("category"), Importance: form.Get("importance"), Digest: digest,
	}, &hook)
	if err != nil || hook.Format != webhook.JSON {
		return redirect(at("/webhooks", hook.Name) + "?done=saved"), err
	}
	return s.showWebhook(r, hook)
}

func (s *site) editWebhook(r *http.Request) (view, error) {
	ctx, path := r.Context(), at("/webhooks", r.PathValue("id"))
	var edit webhook.WebhookEdit
	switch action := r.PostFormValue("do"); action {
	case "pause", "resume":
		edit.Paused = new(action == "pause")
	case "move":
		edit.URL = strings.TrimSpace(r.PostFormValue("url"))
	case "rotate":
		edit.RotateSecret = true
	case "test":
		return redirect(path), s.api.Post(ctx, path+"/test", nil, nil)
	case "redeliver":
		choice, err := chosenIDs(r)
		if err == nil {
			err = s.api.Post(ctx, path+"/redeliver", choice, nil)
		}
		return redirect(path + "?done=queued"), err
	case "delete":
		return redirect("/webhooks?done=deleted"), s.api.Call(ctx, http.MethodDelete, path, nil, nil, nil)
	default:
		return view{}, errNoAction
	}
	var hook webhook.Webhook
	if err := s.api.Call(ctx, http.MethodPatch, path, nil, edit, &hook); err != nil || hook.Secret == "" {
		return redirect(path + "?done=saved"), err
	}
	return s.showWebhook(r, hook)
}

// chosenIDs makes the body that names the form's deliveries or dead letters. Naming none means all.
func chosenIDs(r *http.Request) (map[string][]int64, error) {
	body := map[string][]int64{}
	for _, text := range r.PostForm["id"] {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, apierr.Invalid("%q is not an id", text)
		}
		body["ids"] = append(body["ids"], id)
	}
	return body, nil
}
