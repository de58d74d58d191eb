package web

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/store"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/schemas"
)

type guidelinePage struct {
	// Edition is nil until one is loaded.
	Edition   *store.Edition
	Turns     []shownAnswer
	ExpiresAt time.Time
	// Latest is the last answer that was about the patient.
	Latest schemas.Answer
	// Open lists the cases, where no conversation is shown.
	Open paging.Page[store.OpenCase]
	// Shared is set if there are no keys to keep one user's cases from another.
	Shared bool
}

func (p guidelinePage) Last() int { return len(p.Turns) - 1 }

// Terms are offered to someone who adds a fact.
func (guidelinePage) Terms() []string { return clinical.Terms() }

func (s *site) guideline(r *http.Request) (view, error) {
	p := guidelinePage{Shared: !s.guard.KeysRequired}
	editions, err := fetchAll[store.Edition](r.Context(), s.api, "/guideline/editions", nil)
	if err != nil {
		return view{}, err
	}
	for i := range editions {
		if editions[i].Current {
			p.Edition = &editions[i]
		}
	}
	conversation, err := s.conversation(r)
	// A message to a conversation that has gone is shown on the page that starts a new one.
	if err != nil && (r.Method == http.MethodGet || statusOf(err) != http.StatusNotFound) {
		return view{}, err
	}
	p.ExpiresAt, p.Latest = conversation.ExpiresAt, conversation.Latest()
	for _, answer := range conversation.Answers {
		p.Turns = append(p.Turns, showAnswer(answer))
	}
	if err = nil; p.Turns == nil && access.Require(r.Context(), access.Ask) == nil {
		p.Open, err = fetchPage[store.OpenCase](r.Context(), s.api, "/guideline/conversations", r.URL.Query().Get("cursor"))
	}
	return view{template: "guideline", Title: "Guideline", Tab: "/guideline", Data: p}, err
}

// conversation returns the one that the path names, or an empty one.
func (s *site) conversation(r *http.Request) (store.Conversation, error) {
	if r.PathValue("id") == "" {
		return store.Conversation{}, nil
	}
	return fetch[store.Conversation](r.Context(), s.api, at("/guideline/conversations", r.PathValue("id")), nil)
}

func (s *site) converse(r *http.Request) (view, error) {
	id := cmp.Or(r.PathValue("id"), uuid.NewString())
	path := at("/guideline/conversations", id)
	if r.PostFormValue("do") == "erase" {
		return redirect("/guideline?done=erased"), s.api.Call(r.Context(), http.MethodDelete, path, nil, nil, nil)
	}
	// Half a case must not start a new conversation.
	conversation, err := s.conversation(r)
	if err != nil && statusOf(err) == http.StatusNotFound {
		err = apierr.NotFound("nothing was sent, because the conversation has expired, was erased or is another key's. Describe the whole case again")
	}
	if err != nil {
		return view{}, err
	}
	request, anchor := schemas.Request{Corpus: schemas.CorpusGuideline, SessionID: id, Question: r.PostFormValue("message")}, "#latest"
	if r.PostForm.Has("do") {
		if r.PostFormValue("seen") != conversation.Latest().ID {
			return view{}, apierr.Invalid("the case has changed since that page was shown, so nothing was done. Check the facts, and try again")
		}
		if request.Case, err = caseUpdate(r.PostForm); err != nil {
			return view{}, err
		}
		anchor = "#case"
	}
	var answer schemas.Answer
	if err = s.api.Post(r.Context(), "/questions", request, &answer); err == nil && answer.Status == schemas.StatusError {
		err = apierr.Invalid("%s", strings.TrimPrefix(answer.Answer, "fact 1: "))
	}
	return redirect(path + anchor), err
}

func caseUpdate(form url.Values) (*schemas.CaseUpdate, error) {
	switch form.Get("do") {
	case "state":
		fact := schemas.Fact{ID: form.Get("id"), Kind: form.Get("kind"), Text: form.Get("text"), State: cmp.Or(form.Get("state"), schemas.FactPresent)}
		return &schemas.CaseUpdate{Facts: []schemas.Fact{fact}}, nil
	case "remove":
		return &schemas.CaseUpdate{Remove: []string{form.Get("id")}}, nil
	case "confirm":
		return &schemas.CaseUpdate{Confirm: true}, nil
	case "clear":
		return &schemas.CaseUpdate{ClearEmergency: true}, nil
	}
	return nil, errNoAction
}

func (s *site) addEdition(r *http.Request) (view, error) {
	file, _, err := r.FormFile("edition")
	if err != nil {
		return view{}, apierr.Invalid("choose a file")
	}
	defer file.Close()
	_, err = sendFile[store.Added](r.Context(), s.api, "/guideline/editions", nil, file)
	return redirect("/guideline?done=saved"), err
}

type recommendation struct {
	store.Recommendation
	Anchor string
	// Opens is set for the first under its heading.
	Opens bool
	// Annex is its Tables, laid out.
	Annex []quoted
}

func (s *site) recommendations(r *http.Request) (view, error) {
	all, err := fetchAll[store.Recommendation](r.Context(), s.api, "/guideline/recommendations", pick(r.URL.Query(), "version"))
	var shown []recommendation
	for i, rec := range all {
		var annex excerpt
		annex.add(schemas.Quote{Text: rec.Tables, Role: schemas.RoleContext, Metadata: schemas.Citation{Guideline: "any"}})
		shown = append(shown, recommendation{rec, anchor(rec.RuleID), i == 0 || all[i-1].SectionPath != rec.SectionPath, annex.Parts})
	}
	return view{template: "recommendations", Title: "Recommendations", Tab: "/guideline", Data: shown}, err
}
