package web_test

import (
	"bytes"
	"html"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// visitor is a browser without scripts.
type visitor struct {
	t      *testing.T
	base   string
	client *http.Client
	header http.Header
}

type page struct {
	t      *testing.T
	status int
	url    *url.URL
	header http.Header
	source string
}

func visit(t *testing.T, s *apptest.System) *visitor {
	jar, _ := cookiejar.New(nil)
	return &visitor{t, s.URL, &http.Client{Jar: jar}, http.Header{"Accept": {"text/html"}}}
}

func signedIn(t *testing.T, s *apptest.System, secret string) *visitor {
	v := visit(t, s)
	v.post("/sign-in", "key", secret).has(http.StatusOK, "Sign out")
	return v
}

func (v *visitor) do(method, path, contentType string, body io.Reader) page {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.base+path, body)
	if err != nil {
		v.t.Fatal(err)
	}
	request.Header = v.header.Clone()
	request.Header.Set("Content-Type", contentType)
	response, err := v.client.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	source, _ := io.ReadAll(response.Body)
	return page{v.t, response.StatusCode, response.Request.URL, response.Header, string(source)}
}

func (v *visitor) get(path string) page { return v.do(http.MethodGet, path, "", nil) }

// post takes names and values in turn.
func (v *visitor) post(path string, fields ...string) page {
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return v.do(http.MethodPost, path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

func (v *visitor) upload(path, name, content string, fields ...string) page {
	return v.uploadAs("sheet", path, name, content, fields...)
}

func (v *visitor) uploadAs(field, path, name, content string, fields ...string) page {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(fields); i += 2 {
		_ = form.WriteField(fields[i], fields[i+1])
	}
	file, _ := form.CreateFormFile(field, name)
	_, _ = io.WriteString(file, content)
	form.Close()
	return v.do(http.MethodPost, path, form.FormDataContentType(), &body)
}

var tag = regexp.MustCompile(`<[^>]*>`)

func (p page) text() string {
	return strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(p.source, ""))), " ")
}

func (p page) has(status int, texts ...string) page {
	p.t.Helper()
	if p.status != status {
		p.t.Errorf("%s: status %d, want %d: %s", p.url, p.status, status, p.text())
	}
	for _, text := range texts {
		if !strings.Contains(p.text(), text) {
			p.t.Errorf("%s lacks %q: %s", p.url, text, p.text())
		}
	}
	return p
}

func (p page) lacks(text string) page {
	p.t.Helper()
	if strings.Contains(p.text(), text) {
		p.t.Errorf("%s has %q: %s", p.url, text, p.text())
	}
	return p
}

func warned(drug, labeler string, version int, warnings string) []byte {
	return samples.Spec{SetID: samples.SetID(drug + labeler), Drug: drug, Labeler: labeler, Version: version, Sections: []samples.Section{
		{Code: samples.Warnings, Title: "WARNINGS", Text: warnings},
	}}.XML()
}

func TestSite(t *testing.T) {
	s := apptest.Start(t, "--require-keys")
	keys := map[access.Scope]string{}
	for _, scope := range []access.Scope{access.Read, access.Ask, access.Admin} {
		key, err := access.CreateKey(t.Context(), s.Pool, access.KeyOrder{Name: string(scope), Scope: scope, RateLimit: 100_000})
		if err != nil {
			t.Fatal(err)
		}
		keys[scope] = key.Secret
	}
	signedIn(t, s, keys[access.Read]).get("/").has(http.StatusOK, "No labels yet", "Ask an administrator")

	s.Ingest(samples.Veltrazor(1), samples.Generic())
	outdated := s.Ask(schemas.Request{Question: "What is the dose of Veltrazor in severe renal impairment?"})
	s.Ingest(samples.Veltrazor(2))
	s.Settle()
	s.Ingest(samples.Veltrazor(3))
	s.Settle()
	label := "/labels/" + samples.VeltrazorSetID
	changeID := redline.ChangeID(samples.VeltrazorSetID, 1, 2)
	change := "/changes/" + changeID

	t.Run("a sign-in leads back to the page that was wanted, and to no other site", func(t *testing.T) {
		v := visit(t, s)
		form := v.get(label+"?version=1").has(http.StatusOK, "Sign in").lacks("Inbox").url.RequestURI()
		v.post(form, "key", "wrong").has(http.StatusForbidden, "unknown")
		v.post(form, "key", keys[access.Read]).has(http.StatusOK, "This is not the current version")
		v.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		for _, next := range []string{"//other.invalid", `/\other.invalid`, "/\t/other.invalid", "https://other.invalid", ""} {
			if to := v.post("/sign-in?next="+url.QueryEscape(next), "key", keys[access.Read]).header.Get("Location"); to != "/" {
				t.Errorf("next=%q leads to %q", next, to)
			}
		}
		v.post("/sign-out")
		v.get(label).has(http.StatusSeeOther)
	})

	t.Run("the page allows what the key allows", func(t *testing.T) {
		reader, asker := signedIn(t, s, keys[access.Read]), signedIn(t, s, keys[access.Ask])
		reader.get(change).has(http.StatusOK).lacks("Record review")
		reader.get("/status").has(http.StatusOK, "Dead letters")
		for _, refused := range []page{
			reader.post(change, "change", changeID, "reviewer", "R", "decision", "done"),
			reader.post("/ask", "question", "What is Veltrazor for?"),
			reader.post("/guideline", "message", "Who needs an X-ray?"),
			reader.upload("/bulk", "q.txt", "What is Veltrazor for?"),
			asker.post("/watchlists", "name", "x", "kind", "drug", "items", "Veltrazor"),
			asker.post("/status", "do", "redrive"),
			asker.get("/webhooks"),
			asker.get("/answers/" + outdated.ID + "/audit"),
		} {
			refused.has(http.StatusForbidden, "needs a key with the")
		}
	})

	t.Run("another site cannot send a form, or frame the page", func(t *testing.T) {
		v := signedIn(t, s, keys[access.Admin])
		v.header.Set("Sec-Fetch-Site", "cross-site")
		v.post(change, "change", changeID, "reviewer", "Forged", "decision", "done").has(http.StatusForbidden)
		v.header.Del("Sec-Fetch-Site")
		policy := v.get(change).has(http.StatusOK).lacks("Forged").header.Get("Content-Security-Policy")
		if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("the content policy is %q", policy)
		}
	})

	t.Run("a wrong address or form says why, and keeps what was typed", func(t *testing.T) {
		v := signedIn(t, s, keys[access.Admin])
		v.get("/nothing").has(http.StatusNotFound, "no such page")
		v.get(label+"?as_of=2001-01-01").has(http.StatusNotFound, "effective on or before")
		v.get(label+"/compare?from=2&to=2").has(http.StatusUnprocessableEntity, "two different versions")
		v.get(change+"/uptake?first=9999").has(http.StatusNotFound, "no such edit")
		v.get("/?since=2025-02-01&until=2025-01-01").has(http.StatusUnprocessableEntity, "before it starts")
		v.post("/ask", "question", "A long question", "version", "two").has(http.StatusUnprocessableEntity, "whole number", "A long question")
		v.upload("/bulk", "empty.csv", "").has(http.StatusUnprocessableEntity, "Drop a sheet")
		refused := v.post(change, "change", changeID, "reviewer", " ", "decision", "done", "note", "hard-won words")
		if refused.has(http.StatusUnprocessableEntity, "reviewer's name"); !strings.Contains(refused.source, `value="hard-won words"`) {
			t.Error("the note was lost")
		}
	})

	t.Run("versions", func(t *testing.T) {
		v := signedIn(t, s, keys[access.Read])
		v.get(label+"?as_of=2025-04-01").has(http.StatusOK, "Veltrazor v2", "not the current version", "v3 2025-09-22 packaging", "v2 2025-03-10 safety")
		v.get(label+"/compare?from=1&to=3").has(http.StatusOK, "v1 to v3", "10 5 mg every other day", "Acute pancreatitis", "packaging or editorial edit")
		v.get(label+"/compare?from=3&to=1").has(http.StatusOK, "runs backwards")
		v.get(change+"/uptake").has(http.StatusOK, "Imaginary Generics LLC", outdated.Question+" superseded")
		v.get("/changes/"+redline.ChangeID(samples.VeltrazorSetID, 2, 3)+"/uptake").has(http.StatusOK, "None was superseded")
		v.get("/labels?q=00001-201").has(http.StatusOK, "Imaginary Generics LLC").lacks("Invented Pharma")
	})

	t.Run("another labeler in one column keeps the other columns", func(t *testing.T) {
		s.Ingest(warned("Quorvanib", "Gamma", 1, "It may cause hiccups."))
		v, other := signedIn(t, s, keys[access.Ask]), samples.SetID("QuorvanibGamma")
		first := s.Ask(schemas.Request{Question: "Compare the warnings of Quorvanib and Veltrazor"})
		link := regexp.MustCompile(`href="([^"]+)">Choose another`).FindStringSubmatch(v.get("/answers/" + first.ID).source)
		if link == nil {
			t.Fatalf("no column offers another label: %+v", first)
		}
		choices := v.get(html.UnescapeString(link[1])).has(http.StatusOK, "Imaginary Generics LLC", "Invented Pharma", "other columns keep")
		button := regexp.MustCompile(`(?s)Imaginary Generics LLC.*?name="set_id" value="([^"]+)"`).FindStringSubmatch(choices.source)
		if button == nil || !strings.HasPrefix(button[1], other+",") {
			t.Fatalf("the generic's button is %q", button)
		}
		second := v.post("/ask", "question", first.Question, "set_id", button[1]).url.Path
		testenv.Eventually(t, "the answer is shown", func() bool { return strings.Contains(v.get(second).text(), "Set id") })
		v.get(second).has(http.StatusOK, "It may cause hiccups.", "Imaginary Generics LLC", "Set id"+other).lacks("Set id" + samples.VeltrazorSetID)
	})

	t.Run("an edit that labelers share stands once, and a review of it spares their other edits", func(t *testing.T) {
		const old, shared, own = "It may cause a rash.", "Stop at once if the tongue swells.", "Fatal liver failure has occurred."
		s.Ingest(warned("Testamol", "Alpha", 1, old), warned("Testamol", "Beta", 1, old))
		s.Ingest(warned("Testamol", "Alpha", 2, old+"\n"+shared), warned("Testamol", "Beta", 2, old+"\n"+shared+"\n"+own))
		v := signedIn(t, s, keys[access.Ask])
		inbox := v.get("/").has(http.StatusOK, "the same edits in 2 labels", "never polled", own)
		if n := strings.Count(inbox.text(), shared); n != 1 {
			t.Errorf("the shared edit stands %d times", n)
		}
		ticked := regexp.MustCompile(`name="change" value="([^"]+)" checked`).FindAllStringSubmatch(inbox.source, -1)
		if len(ticked) != 1 || !strings.HasPrefix(ticked[0][1], samples.SetID("TestamolAlpha")) {
			t.Fatalf("ticked: %q", ticked)
		}
		v.post("/", "change", ticked[0][1], "reviewer", "Kim", "decision", "escalated").has(http.StatusOK, "recorded", "Beta").lacks("Alpha")
		v.get("/?review=escalated").has(http.StatusOK, "Alpha", "escalated, key ask, as Kim").lacks("Beta")
	})

	t.Run("labels' and users' text stays text", func(t *testing.T) {
		const markup = `<img src=x onerror="alert(1)">`
		s.Ingest(warned("Markupol", markup, 1, "It may cause a rash."))
		s.Ingest(warned("Markupol", markup, 2, "Never give it with "+markup+" in kidney failure."))
		v, setID := signedIn(t, s, keys[access.Admin]), samples.SetID("Markupol"+markup)
		id := redline.ChangeID(setID, 1, 2)
		answer := s.Ask(schemas.Request{Question: "What are the warnings of Markupol? " + markup})
		for _, p := range []page{
			v.get("/"), v.get("/labels/" + setID), v.get("/labels?q=" + url.QueryEscape(markup)), v.get("/changes/" + id + "?view=split"),
			v.get("/answers/" + answer.ID), v.upload("/bulk", markup, "What is Markupol for?"),
			v.post("/changes/"+id, "change", id, "reviewer", markup, "decision", "done", "note", markup),
			v.post("/watchlists", "name", "odd", "kind", "labeler", "items", markup),
		} {
			if p.has(http.StatusOK, markup); strings.Contains(p.source, "<img") {
				t.Errorf("%s holds the markup", p.url)
			}
		}
	})

	t.Run("watchlists", func(t *testing.T) {
		v := signedIn(t, s, keys[access.Admin])
		v.upload("/watchlists", "list.csv", "drug\nVeltrazor\nUnheardof\n", "name", "ours").has(http.StatusOK, "The sheet gave 2 items", "1 without a match")
		v.post("/watchlists/ours", "remove", "drug:Unheardof").has(http.StatusOK, "1 item,").lacks("Unheardof")
		v.get("/?watchlist=ours").has(http.StatusOK, "v1 to v2").lacks("Testamol")
		v.post("/watchlists/ours", "do", "rules", "category", "safety", "terms", "gout\r\n").has(http.StatusOK, "gout")
		v.get("/?watchlist=ours").has(http.StatusOK, "Nothing to review")
		v.post("/watchlists/ours", "do", "delete").has(http.StatusOK, "Deleted").lacks("ours")
	})

	t.Run("webhooks", func(t *testing.T) {
		receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		defer receiver.Close()
		v := signedIn(t, s, keys[access.Admin])
		v.post("/webhooks", "name", "team", "url", receiver.URL+"/private", "format", "json").has(http.StatusOK, "whsec_").lacks("/private")
		v.post("/webhooks/team", "do", "test").has(http.StatusOK, "delivered", "HTTP 200").lacks("whsec_")
		v.post("/webhooks/team", "do", "pause").has(http.StatusOK, "paused")
		v.post("/webhooks/team", "do", "rotate").has(http.StatusOK, "whsec_")
		v.get("/status").has(http.StatusOK, "team paused")
		v.post("/webhooks/team", "do", "delete").has(http.StatusOK, "There is none yet")
	})

	t.Run("dead letters", func(t *testing.T) {
		v := signedIn(t, s, keys[access.Admin])
		writer := kafka.Writer{Addr: kafka.TCP(s.Brokers...), Topic: s.Config.TopicPrefix + topics.QueryRequested.Name(), BatchSize: 1}
		defer writer.Close()
		if err := writer.WriteMessages(t.Context(), kafka.Message{Value: []byte("not JSON")}); err != nil {
			t.Fatal(err)
		}
		var id []string
		testenv.Eventually(t, "the dead letter is shown", func() bool {
			id = regexp.MustCompile(`name="id" value="(\d+)"`).FindStringSubmatch(v.get("/status").source)
			return id != nil
		})
		v.post("/status", "do", "discard", "id", id[1]).has(http.StatusOK, "There are none")
	})
}
