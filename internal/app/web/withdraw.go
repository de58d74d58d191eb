package web

import (
	"net/http"
	"net/url"
	"strconv"

	labelstore "github.com/labelwire/labelwire/internal/label/store"
)

type withdrawalsPage struct {
	// Set has only its id if no version is left.
	Set         labelstore.Set
	Withdrawals []labelstore.Withdrawal
}

func (s *site) withdrawals(r *http.Request) (_ view, err error) {
	ctx, id := r.Context(), r.PathValue("id")
	p := withdrawalsPage{Set: labelstore.Set{SetID: id}}
	if p.Withdrawals, err = fetchAll[labelstore.Withdrawal](ctx, s.api, at("/labels", id, "withdrawals"), nil); err != nil {
		return view{}, err
	}
	sets, err := fetchAll[labelstore.Set](ctx, s.api, "/labels", url.Values{"name": {id}})
	if len(sets) == 1 {
		p.Set = sets[0]
	}
	return view{template: "withdrawals", Title: "Withdrawn versions", Tab: "/labels", Data: p}, err
}

func (s *site) withdraw(r *http.Request) (view, error) {
	version, _ := strconv.Atoi(r.PostForm.Get("version"))
	path := at("/labels", r.PathValue("id"), "withdrawals")
	err := s.api.Post(r.Context(), path, labelstore.WithdrawalOrder{Version: version, Reason: r.PostForm.Get("reason")}, nil)
	return redirect(path), err
}
