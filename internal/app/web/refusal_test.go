package web_test

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/guideline/guidelinetest"
	"github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/schemas"
)

func TestTheReaderIsGivenSomethingToDo(t *testing.T) {
	dailyMed := dailymedtest.New(t)
	// A DailyMed with no label at all counts as an outage.
	dailyMed.Publish(dailymedtest.Version{SetID: dailymedtest.SetID(1), Version: 1, Published: "2024-01-01", Title: "ANOTHER DRUG"})
	s := apptest.Start(t, "--require-keys", "--dailymed-url", dailyMed.URL, "--rxnav-url", "off")
	as := func(scope access.Scope) *visitor {
		key, err := access.CreateKey(t.Context(), s.Pool, access.KeyOrder{Name: string(scope), Scope: scope, RateLimit: 100_000})
		if err != nil {
			t.Fatal(err)
		}
		return signedIn(t, s, key.Secret)
	}
	admin, asker := as(access.Admin), as(access.Ask)
	shown := []page{visit(t, s).get("/sign-in"), admin.get("/").has(http.StatusOK, "Fetch from DailyMed"), asker.get("/"), asker.get("/guideline")}
	s.Ingest(samples.Veltrazor(1))

	personal := s.Ask(schemas.Request{Question: "My kidneys are failing. Should I stop my Veltrazor?", Standing: true})
	s.Ingest(samples.Veltrazor(2))
	s.Settle()
	refusal := asker.get("/answers/"+personal.ID).has(http.StatusOK, "may bear on this", "Renal Impairment").lacks("Superseded")
	link := regexp.MustCompile(`href="(/labels/[^"#]+)#([^"]+)">[^<]*Renal Impairment`).FindStringSubmatch(refusal.source)
	if link == nil {
		t.Fatalf("no link to the section: %s", refusal.source)
	}
	label := asker.get(html.UnescapeString(link[1])).has(http.StatusOK, "Veltrazor v1", "not the current version")
	if !regexp.MustCompile(`id="` + regexp.QuoteMeta(link[2]) + `"><h4>[^<]*Renal Impairment`).MatchString(label.source) {
		t.Errorf("the label has no such section as %s", link[2])
	}

	missing := s.Ask(schemas.Request{Question: "What are the warnings of lisinopril?"})
	shown = append(shown, asker.get("/answers/"+missing.ID).has(http.StatusOK, "ask an administrator").lacks("Fetch from DailyMed"))
	if form := admin.get("/answers/" + missing.ID); !strings.Contains(form.source, `name="name" value="lisinopril"`) {
		t.Errorf("the form is not filled in: %s", form.source)
	}
	asker.post("/fetch", "name", "lisinopril").has(http.StatusForbidden)
	admin.post("/fetch", "name", " ").has(http.StatusUnprocessableEntity, "name or a set id")
	if asked := dailyMed.Requests(); len(asked) > 0 {
		t.Errorf("DailyMed was asked: %+v", asked)
	}
	admin.post("/fetch", "name", "lisinopril").has(http.StatusNotFound, "DailyMed lists no label")
	dailyMed.Publish(dailymedtest.Version{
		SetID: samples.SetID("LisinoprilAlpha"), Version: 1, Published: "2024-01-01", Title: "LISINOPRIL TABLET [ALPHA]",
		XML: warned("Lisinopril", "Alpha", 1, "An invented warning."),
	})
	admin.post("/fetch", "name", "lisinopril", "answer", missing.ID).has(http.StatusOK, "are fetched", "Choose the label to ask", "Alpha")

	shown = append(shown, refusal,
		admin.get("/labels?q=nothing").has(http.StatusOK, "Fetch labels from DailyMed"),
		admin.get("/labels/"+samples.VeltrazorSetID+"?version=9").has(http.StatusNotFound, "is not loaded", "See the loaded labels"),
		admin.get("/watchlists/none").has(http.StatusNotFound, "See the watchlists"),
		admin.get("/webhooks/none"), admin.get("/changes/none"), admin.get("/guideline/recommendations"), admin.get("/status"),
		admin.get("/changes/"+samples.VeltrazorSetID+"_v1_v2/uptake").has(http.StatusOK, "No other label"))
	for _, p := range shown {
		if command := regexp.MustCompile("`| --[a-z]|labelwire (poll|keys|ingest|up|guideline)").FindString(p.text()); command != "" {
			t.Errorf("%s has %q: %s", p.url, command, p.text())
		}
	}

	edition := string(guidelinetest.Edition(1))
	asker.uploadAs("edition", "/guideline/editions", "g.md", edition).has(http.StatusForbidden)
	admin.uploadAs("edition", "/guideline/editions", "g.md", edition).has(http.StatusOK, "All recommendations")
}
