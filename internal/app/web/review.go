package web

import (
	"fmt"
	"net/http"
	"strconv"

	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
)

// review records one assessment or assignment of the ticked changes, and returns to the page that sent it.
func (s *site) review(r *http.Request) (view, error) {
	form := r.PostForm
	if len(form["change"]) == 0 {
		return view{}, apierr.Invalid("tick at least one label")
	}
	done, method, part := "reviewed", http.MethodPost, "reviews"
	var body any = changestore.Assessment{Reviewer: form.Get("reviewer"), Decision: form.Get("decision"), Note: form.Get("note")}
	if form.Get("do") == "assign" {
		done, method, part = "assigned", http.MethodPut, "assignment"
		body = changestore.AssignmentOrder{Assignee: form.Get("assignee"), Due: form.Get("due")}
	}
	for i, id := range form["change"] {
		if err := s.api.Call(r.Context(), method, at("/changes", id, part), nil, body, nil); err != nil {
			if i > 0 {
				err = fmt.Errorf("only the first %d of %d labels were %s: %w", i, len(form["change"]), done, err)
			}
			return view{}, err
		}
	}
	back := withQuery(r.URL.EscapedPath(), r.URL.Query(), "done", done)
	if number, _ := strconv.Atoi(form.Get("entry")); number > 1 {
		back += fmt.Sprint("#entry-", number)
	}
	return redirect(back), nil
}
