package web

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/schemas"
)

func (s *site) askForm(r *http.Request) (view, error) {
	empty, err := s.isEmpty(r.Context())
	if empty && r.Method == http.MethodGet {
		return view{template: "welcome", Title: "No labels yet", Tab: "/ask"}, err
	}
	return view{template: "ask", Title: "Ask", Tab: "/ask"}, err
}

func (s *site) ask(r *http.Request) (view, error) {
	form := r.PostForm
	request := schemas.Request{
		Question: form.Get("question"), SetID: strings.TrimSpace(form.Get("set_id")), AsOf: form.Get("as_of"), Standing: form.Has("standing"),
	}
	var err error
	if request.Version, err = strconv.Atoi(cmp.Or(form.Get("version"), "0")); err != nil {
		return view{}, apierr.Invalid("the version must be a whole number")
	}
	var accepted answers.QuestionProgress
	err = s.api.Call(r.Context(), http.MethodPost, "/questions", url.Values{"wait": {"0"}}, request, &accepted)
	return redirect(at("/answers", accepted.ID)), err
}

// stage is a step on the way to an answer.
type stage struct {
	Name, Text string
	Done       bool
}

var stageTexts = map[string]string{
	"retrieve": "Choose the label and search it", "extract": "Pick the passages that answer", "validate": "Check each quote against the source",
}

func (s *site) answer(r *http.Request) (view, error) {
	// The route gives the one or the other.
	outcome, err := fetch[struct {
		schemas.Answer
		Stages []answers.PassedStage `json:"stages"`
	}](r.Context(), s.api, at("/questions", r.PathValue("id")), nil)
	if err != nil {
		return view{}, err
	}
	if outcome.Status != "" {
		// The title stays in the browser's history, where a question does not belong.
		return view{template: "answer", Title: present("Answer", outcome.Metadata.DrugName), Tab: "/ask", Data: showAnswer(outcome.Answer)}, nil
	}
	var stages []stage
	for i, name := range answers.Stages {
		stages = append(stages, stage{name, stageTexts[name], i < len(outcome.Stages)})
	}
	return view{template: "progress", Title: "Answering", Tab: "/ask", Data: map[string]any{"ID": outcome.ID, "Stages": stages}}, nil
}

func (s *site) audit(r *http.Request) (view, error) {
	id := r.PathValue("id")
	steps, err := fetchAll[audit.Step](r.Context(), s.api, at("/audit/subjects", id), nil)
	return view{template: "audit", Title: "Audit steps", Tab: "/ask", Data: map[string]any{"ID": id, "Steps": steps}}, err
}
