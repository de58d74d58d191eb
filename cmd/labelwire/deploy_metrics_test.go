package main

import (
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/platform/testenv"
)

// queries returns the PromQL of each alert rule, panel and scaler.
func queries(t *testing.T) (all []string) {
	rules := documents[struct {
		Groups []struct{ Rules []struct{ Expr string } }
	}](t, []byte(checkoutFile(t, "deploy/prometheus/alerts.yml")))[0]
	for _, group := range rules.Groups {
		for _, rule := range group.Rules {
			all = append(all, rule.Expr)
		}
	}
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	if err := json.Unmarshal([]byte(checkoutFile(t, "deploy/grafana/labelwire.json")), &dashboard); err != nil {
		t.Fatal(err)
	}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			all = append(all, strings.ReplaceAll(target.Expr, "$__rate_interval", "1m"))
		}
	}
	return append(all, matches(`query: (.*)`, checkoutFile(t, "deploy/kubernetes/scaling.yaml"))...)
}

func TestDeployAlerts(t *testing.T) {
	tests, guide := checkoutFile(t, "deploy/prometheus/alerts_test.yml"), checkoutFile(t, "docs/operations.md")
	for _, alert := range matches(`alert: (\w+)`, checkoutFile(t, "deploy/prometheus/alerts.yml")) {
		if !strings.Contains(tests, "- alertname: "+alert+"\n") || !strings.Contains(guide, "`"+alert+"`") {
			t.Errorf("%s needs a test in which it fires, and a row in docs/operations.md", alert)
		}
	}
	tool(t, "promtool", "check", "config", "deploy/prometheus/prometheus.yml")
	tool(t, "promtool", "test", "rules", "deploy/prometheus/alerts_test.yml")

	// Written as rules, the panels' and scalers' queries are parsed too.
	var rules []map[string]string
	for _, query := range queries(t) {
		rules = append(rules, map[string]string{"record": "query" + strings.Repeat("_", len(rules)), "expr": query})
	}
	file, err := json.Marshal(map[string]any{"groups": []any{map[string]any{"name": "all", "rules": rules}}})
	if err != nil {
		t.Fatal(err)
	}
	tool(t, "promtool", "check", "rules", sampleFile(t, file))
}

func TestDeployMetricsExist(t *testing.T) {
	in, mock := newInstall(t), "http://"+refuser(t)
	url, _ := in.upWithLog(append(os.Environ(), "LABELWIRE_POLL=true", "LABELWIRE_DAILYMED_URL="+mock, "LABELWIRE_RXNAV_URL=off"))
	in.run("notify", "add", "desk", mock)
	in.run("ask", "What are the side effects of lisinopril?")
	var served string
	testenv.Eventually(t, "a poll has begun and an event is out", func() bool {
		served = fetch(t, http.MethodGet, url+"/metrics", "")
		return strings.Contains(served, "labelwire_poll_") && strings.Contains(served, "labelwire_published_")
	})
	for _, counted := range []string{`labelwire_answers_total{status="refused"} 1`, `labelwire_refusals_total{reason="drug_not_found"} 1`} {
		if !strings.Contains(served, counted+"\n") {
			t.Errorf("there is no %s", counted)
		}
	}

	// A name with an underscore that no bracket follows is a metric's.
	selector := regexp.MustCompile(`\b([a-z]+_\w+)(\{.*?\}|\()?`)
	for _, query := range queries(t) {
		grouping := strings.FieldsFunc(strings.Join(matches(`by \((.*?)\)`, query), ","), func(r rune) bool { return r == ',' || r == ' ' })
		found := slices.DeleteFunc(selector.FindAllStringSubmatch(query, -1), func(m []string) bool { return m[2] == "(" })
		if len(found) == 0 {
			t.Errorf("no metric is named in %q", query)
		}
		for _, m := range found {
			series := strings.Join(matches(`(?m)^(`+m[1]+`[{ ].*)`, served), "\n")
			for _, part := range slices.Concat([]string{m[1]}, grouping, matches(`(\w+!?=".*?")`, m[2])) {
				if !regexp.MustCompile(`(^|[{,])` + regexp.QuoteMeta(strings.Replace(part, "!=", "=", 1)) + `[{}=, ]`).MatchString(series) {
					t.Errorf("no series of %s has %s, which is used in %s", m[1], part, query)
				}
			}
		}
	}
	scaled := matches(`stage_lag\{stage="(\w+)"`, checkoutFile(t, "deploy/kubernetes/scaling.yaml"))
	for _, stage := range matches(`labelwire_stage_lag\{stage="(\w+)"`, served) {
		if !slices.Contains(scaled, stage) {
			t.Errorf("nothing scales %s", stage)
		}
	}
}
