package web

import (
	"cmp"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/labelwire/labelwire/internal/guideline/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/schemas"
)

type guidelinePage struct {
	// Edition is nil until one is loaded.
	Edition   *store.Edition
	Turns     []shownAnswer
	ExpiresAt time.Time
	// Case is how the patient stood after the last message that was about one.
	Case *schemas.Case
}

func (p guidelinePage) Last() int { return len(p.Turns) - 1 }

func (s *site) guideline(r *http.Request) (view, error) {
	var p guidelinePage
	editions, err := fetchAll[store.Edition](r.Context(), s.api, "/guideline/editions", nil)
	if err != nil {
		return view{}, err
	}
	for i := range editions {
		if editions[i].Current {
			p.Edition = &editions[i]
		}
	}
	if id := r.PathValue("id"); id != "" {
		conversation, err := fetch[store.Conversation](r.Context(), s.api, at("/guideline/conversations", id), nil)
		if err != nil {
			return view{}, err
		}
		p.ExpiresAt = conversation.ExpiresAt
		for _, answer := range conversation.Answers {
			p.Turns, p.Case = append(p.Turns, showAnswer(answer)), cmp.Or(answer.Case, p.Case)
		}
	}
	return view{template: "guideline", Title: "Guideline", Tab: "/guideline", Data: p}, nil
}

func (s *site) converse(r *http.Request) (view, error) {
	id := cmp.Or(r.PathValue("id"), uuid.NewString())
	path := at("/guideline/conversations", id)
	if r.PostFormValue("do") == "erase" {
		return redirect("/guideline?done=erased"), s.api.Call(r.Context(), http.MethodDelete, path, nil, nil, nil)
	}
	request := schemas.Request{Corpus: schemas.CorpusGuideline, SessionID: id, Question: r.PostFormValue("message")}
	return redirect(path + "#latest"), s.api.Post(r.Context(), "/questions", request, nil)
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
}

func (s *site) recommendations(r *http.Request) (view, error) {
	all, err := fetchAll[store.Recommendation](r.Context(), s.api, "/guideline/recommendations", pick(r.URL.Query(), "version"))
	var shown []recommendation
	for i, rec := range all {
		shown = append(shown, recommendation{rec, anchor(rec.RuleID), i == 0 || all[i-1].SectionPath != rec.SectionPath})
	}
	return view{template: "recommendations", Title: "Recommendations", Tab: "/guideline", Data: shown}, err
}
