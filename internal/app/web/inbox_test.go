package web_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/label/samples"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

func TestATeamsWeek(t *testing.T) {
	s := apptest.Start(t, "--require-keys")
	key, err := access.CreateKey(t.Context(), s.Pool, access.KeyOrder{Name: "safety-desk", Scope: access.Admin, RateLimit: 100_000})
	testenv.Must(t, err)
	v := signedIn(t, s, key.Secret)
	const old, news = "Non-steroidal drugs may raise blood pressure.\nTake with food at night.", "Fatal agranulocytosis has occurred."
	edited := strings.Replace(old, "Non-steroidal", "Nonsteroidal", 1)
	s.Ingest(warned("Ibuprofen", "Acme", 1, old), warned("Otherol", "Acme", 1, old))
	s.Ingest(warned("Ibuprofen", "Acme", 3, strings.Replace(edited, "at night", "at bedtime", 1)+"\n"+news), warned("Otherol", "Acme", 2, edited))
	s.Settle()
	setID := samples.SetID("IbuprofenAcme")
	change := "/changes/" + setID + "_v1_v3"

	t.Run("news leads, and filters say what they leave out", func(t *testing.T) {
		v.get("/").has(http.StatusOK, "Warning added", news, "Otherol")
		v.get("/?importance=major").has(http.StatusOK, news, "Left out as less important: 1").lacks("Otherol")
		v.get("/?since=2999-01-01").has(http.StatusOK, "Not reviewed, from before this period: 2")
		for _, wrong := range []string{"since=2026-02-01&until=2026-01-01", "since=2026-02-30"} {
			if p := v.get("/?"+wrong).has(http.StatusUnprocessableEntity, "Filter"); !strings.Contains(p.source, `value="2026-02-`) {
				t.Errorf("%s: the form is lost", wrong)
			}
		}
	})

	t.Run("a list shows its term, yields to the filter and points out slips", func(t *testing.T) {
		v.post("/watchlists", "name", "ours", "kind", "drug", "items", "NSAIDs\nOtherol\nmetformin, lisinopril").
			has(http.StatusOK, "covering 2 loaded labels", "give it a line of its own")
		v.post("/watchlists", "name", "Ours", "kind", "drug", "items", "aspirin").has(http.StatusUnprocessableEntity, "a list named ours already")
		v.get("/?watchlist=ours").has(http.StatusOK, "Left out for their category: 1", "Watched items that were never polled: 3").lacks("Otherol")
		v.get("/?watchlist=ours&category=editorial").has(http.StatusOK, "Otherol")
		v.post("/watchlists/ours", "do", "rules", "category", "other", "terms", "bedtime")
		v.get("/?watchlist=ours").has(http.StatusOK, news, "night bedtime", "on bedtime")
	})

	t.Run("a sentence keeps its age through an editorial edit", func(t *testing.T) {
		var origins struct{ Sections map[string][]int }
		testenv.Must(t, s.API.Get(t.Context(), "/labels/"+setID+"/origins", nil, &origins))
		found := false
		for _, since := range origins.Sections {
			found = found || len(since) == 3 && since[0] == 1 && since[1] == 3 && since[2] == 3
		}
		if !found {
			t.Errorf("got %v", origins.Sections)
		}
	})

	t.Run("an earlier release's change gets its headlines", func(t *testing.T) {
		_, err := s.Pool.Exec(t.Context(), `UPDATE changes SET headlines = NULL WHERE category = 'safety'`)
		testenv.Must(t, err)
		v.get(change).lacks("Warning added")
		testenv.Must(t, changestore.RateStored(t.Context(), s.Pool, labelstore.New(s.Pool, nil)))
		v.get(change).has(http.StatusOK, "Warning added")
	})

	t.Run("assignments and reviews name the key, follow a split and are exported", func(t *testing.T) {
		const mine = "/?assignee=me&review=open&since="
		v.get(mine).lacks(news)
		v.post(change, "do", "assign", "change", setID+"_v1_v3", "assignee", "me", "due", "2020-02-30").has(http.StatusUnprocessableEntity, "Assign to")
		v.post(change, "do", "assign", "change", setID+"_v1_v3", "assignee", "me", "due", "2020-01-01").has(http.StatusOK, "Assigned to safety-desk, overdue since 2020-01-01")
		v.post(change, "change", setID+"_v1_v3", "reviewer", "someone else", "decision", "action_needed", "note", "first note")
		v.post(change, "change", setID+"_v1_v3", "reviewer", "someone else", "decision", "escalated", "note", "second note").has(http.StatusOK, "key safety-desk, as someone else")
		s.Ingest(warned("Ibuprofen", "Acme", 2, edited))
		s.Settle()
		v.get(mine).has(http.StatusOK, news, "v2 to v3", "escalated, key safety-desk")
		inbox := v.get("/").has(http.StatusOK, "Left out by the review filter: 2").lacks(news)
		export := regexp.MustCompile(`/v1/digest/export[^"]*format=md`).FindString(inbox.source)
		v.get(strings.ReplaceAll(export, "&amp;", "&")).has(http.StatusOK, news, "first note", "second note", "key safety-desk", "made before a late version")
	})

	t.Run("reloading a page repeats no action", func(t *testing.T) {
		secret := func(fields ...string) string {
			return regexp.MustCompile(`whsec_[^<]+`).FindString(v.post(fields[0], fields[1:]...).has(http.StatusOK, "whsec_").source)
		}
		add := []string{"/webhooks", "name", "a", "url", "http://127.0.0.1:9/", "format", "json", "once", "1"}
		made, rotated := secret(add...), secret("/webhooks/a", "do", "rotate", "once", "2")
		if secret(add...) != made || secret("/webhooks/a", "do", "rotate", "once", "2") != rotated || secret("/webhooks/a", "do", "rotate", "once", "3") == rotated {
			t.Error("a reload made another secret, or a new form made none")
		}
		if !strings.Contains(v.get("/webhooks/a").source, `name="once" value="`) {
			t.Error("the form has no random field")
		}
	})
}
