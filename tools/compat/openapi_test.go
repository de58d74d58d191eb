// Package compat checks the HTTP API and the Go API against the record of each release in testdata.
// The commands are checked in cmd/labelwire. `make record-release` adds a record, which is never edited afterwards.
package compat

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/platform/testenv/compat"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type object = map[string]any

func TestTheHTTPAPIOfEachReleaseStillHolds(t *testing.T) {
	var now object
	must(t, apptest.Start(t).API.Get(t.Context(), "/openapi.json", nil, &now))
	// The version differs from build to build.
	delete(now, "info")
	record, err := json.MarshalIndent(now, "", " ")
	must(t, err)
	compat.Check(t, "openapi.json", string(record)+"\n", func(released string) []string { return apiBreaks(decode(t, released), now) })
}

// apiComparison collects what would break a client of the old API.
type apiComparison struct {
	old, next object
	breaks    []string
}

func apiBreaks(old, next object) []string {
	c := &apiComparison{old: old, next: next}
	c.each("schema", old, next, func(string, object, object) {}, "components", "schemas")
	c.each("security scheme", old, next, func(at string, old, next object) { c.same(at, old, next, "type", "scheme") }, "components", "securitySchemes")
	c.each("path", old, next, func(at string, old, next object) { c.each(at, old, next, c.operation) }, "paths")
	slices.Sort(c.breaks)
	return c.breaks
}

func (c *apiComparison) failf(format string, args ...any) {
	c.breaks = append(c.breaks, fmt.Sprintf(format, args...))
}

// each requires every member of the old object under keys to be in the new one, and compares the two.
func (c *apiComparison) each(at string, old, next object, compare func(at string, old, next object), keys ...string) {
	old, next = compat.At(old, keys...), compat.At(next, keys...)
	for name := range old {
		if next[name] == nil {
			c.failf("%s %s is gone", at, name)
		} else {
			compare(at+" "+name, compat.At(old, name), compat.At(next, name))
		}
	}
}

func (c *apiComparison) same(at string, old, next object, keys ...string) {
	for _, key := range keys {
		if old[key] != next[key] {
			c.failf("%s: %s went from %v to %v", at, key, old[key], next[key])
		}
	}
}

func (c *apiComparison) operation(at string, old, next object) {
	c.same(at, old, next, "operationId")
	// Each scope includes those before it.
	scopes := []string{"<nil>", "[map[key:[read]]]", "[map[key:[ask]]]", "[map[key:[admin]]]"}
	if was, is := fmt.Sprint(old["security"]), fmt.Sprint(next["security"]); was != is &&
		!slices.Contains(scopes[:max(slices.Index(scopes, was), 0)], is) {
		c.failf("%s: scope went from %s to %s", at, was, is)
	}
	was, is := inputs(old), inputs(next)
	for name := range is {
		if compat.At(is, name)["required"] == true && compat.At(was, name)["required"] != true {
			c.failf("%s %s is now required", at, name)
		}
	}
	c.each(at, was, is, func(at string, old, next object) { c.value(at, old, next, true) })
	c.each(at, old, next, func(at string, old, next object) { c.value(at, old, next, false) }, "responses")
}

// inputs returns an operation's parameters and its body, by name.
func inputs(operation object) object {
	all := object{}
	parameters, _ := operation["parameters"].([]any)
	for _, parameter := range parameters {
		all[fmt.Sprint(parameter.(object)["in"], " ", parameter.(object)["name"])] = parameter
	}
	if body := operation["requestBody"]; body != nil {
		all["body"] = body
	}
	return all
}

// value compares a parameter, a body or a response, or one of their media types or headers.
func (c *apiComparison) value(at string, old, next object, incoming bool) {
	schema := func(at string, old, next object) {
		rules := compat.Schemas{Old: c.old, New: c.next, Incoming: incoming, OpenEnums: true, Named: true}
		c.breaks = append(c.breaks, rules.Breaks(at+" $", old, next)...)
	}
	if old["schema"] != nil {
		schema(at, compat.At(old, "schema"), compat.At(next, "schema"))
	}
	c.same(at, old, next, "explode", "style")
	c.each(at, old, next, schema, "x-events")
	for _, key := range []string{"content", "headers"} {
		c.each(at, old, next, func(at string, old, next object) { c.value(at, old, next, incoming) }, key)
	}
}

func TestWhatBreaksTheHTTPAPI(t *testing.T) {
	released, err := os.ReadFile("testdata/v1/openapi.json")
	must(t, err)
	const (
		ask     = "paths|/v1/questions|post|"
		request = "components|schemas|Request|"
		answer  = "components|schemas|Answer|"
		scope   = "components|schemas|KeyOrder|properties|scope|"
	)
	// Each case sets the value at a path, or removes it if the value is empty.
	for _, c := range []struct{ path, value, want string }{
		{"paths|/v1/new", `{"get": {}}`, ""},
		{"paths|/v1/questions|put", `{}`, ""},
		{ask + "responses|418", `{}`, ""},
		{ask + "security", `[{"key": ["read"]}]`, ""},
		{ask + "requestBody|required", ``, ""},
		{"paths|/v1/status|get|parameters", `[{"in": "query", "name": "new"}]`, ""},
		{request + "properties|new", `{"type": "string"}`, ""},
		{scope + "enum", `["read", "ask", "admin", "new"]`, ""},
		{answer + "properties|new", `{"type": "string"}`, ""},
		{answer + "properties|status|enum", `["new"]`, ""},

		{"paths|/v1/questions", ``, "/v1/questions is gone"},
		{"paths|/v1/questions|post", ``, "post is gone"},
		{ask + "operationId", `"other"`, "operationId went"},
		{ask + "security", `[{"key": ["admin"]}]`, "scope went"},
		{ask + "parameters", `[]`, "query wait is gone"},
		{ask + "parameters", `[{"in": "query", "name": "wait", "schema": {"maximum": 60}}]`, "maximum went from 600 to 60"},
		{ask + "parameters", `[{"in": "query", "name": "wait", "required": true}]`, "query wait is now required"},
		{ask + "parameters", `[{"in": "query", "name": "wait", "explode": true}]`, "explode went"},
		{"paths|/v1/status|get|parameters", `[{"in": "query", "name": "new", "required": true}]`, "query new is now required"},
		{"paths|/v1/status|get|requestBody", `{"required": true}`, "body is now required"},
		{ask + "requestBody", ``, "body is gone"},
		{ask + "requestBody|content|application/json", ``, "body application/json is gone"},
		{ask + "responses|202", ``, "202 is gone"},
		{ask + "responses|202|headers|Location", ``, "Location is gone"},
		{ask + "responses|200|content|application/json", ``, "200 application/json is gone"},
		{ask + "responses|200|content|application/json|schema|$ref", `"#/components/schemas/Job"`, "$ref went"},
		{"paths|/v1/questions/{id}/events|get|responses|200|content|text/event-stream|x-events|stage", ``, "stage is gone"},
		{"components|securitySchemes|key|scheme", `"basic"`, "scheme went"},
		{"components|schemas|Quote", ``, "schema Quote is gone"},
		{request + "required", `["question", "ref"]`, "$.ref: whether it is required"},
		{request + "properties|ref", ``, "$.ref is gone"},
		{scope + "enum", `["read", "ask"]`, "$.scope: enum went"},
		{"components|schemas|KeyOrder|properties|rate_limit|default", `60`, "default went"},
		{answer + "required", `[]`, "$.id: whether it is required"},
		{answer + "properties|id", ``, "$.id is gone"},
		{"components|schemas|Quote|properties|start|type", `"string"`, "$.quotes[].start: type went"},
	} {
		next, keys := decode(t, string(released)), strings.Split(c.path, "|")
		parent, key := compat.At(next, keys[:len(keys)-1]...), keys[len(keys)-1]
		switch {
		case c.value != "":
			parent[key] = decode(t, `{"value": `+c.value+`}`)["value"]
		case parent[key] == nil:
			t.Fatalf("there is no %s to remove", c.path)
		default:
			delete(parent, key)
		}
		wantBreak(t, c.path+" = "+c.value, apiBreaks(decode(t, string(released)), next), c.want)
	}
}

// wantBreak requires a break that holds want, or none at all if want is empty.
func wantBreak(t *testing.T, change string, breaks []string, want string) {
	t.Helper()
	if got := strings.Join(breaks, "\n"); !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("%s: want %q, got %q", change, want, breaks)
	}
}

func decode(t *testing.T, text string) (o object) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &o))
	return o
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
