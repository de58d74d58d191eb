package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// comparison finds what would break a program that was written against the old schema.
type comparison struct {
	old, new object
	// incoming is set when that program writes the value, and unset when it reads it.
	incoming bool
	breaks   []string
}

func schemaBreaks(old, next object, incoming bool) []string {
	c := comparison{old: old, new: next, incoming: incoming}
	c.compare("$", old, next)
	return c.breaks
}

func resolve(root, schema object) object {
	if ref, ok := schema["$ref"].(string); ok {
		return child(child(root, "definitions"), strings.TrimPrefix(ref, "#/definitions/"))
	}
	return schema
}

func (c *comparison) compare(path string, old, next object) {
	old, next = resolve(c.old, old), resolve(c.new, next)
	fail := func(format string, args ...any) { c.breaks = append(c.breaks, path+fmt.Sprintf(format, args...)) }
	if next == nil {
		fail(" is gone")
		return
	}
	// Whatever the writer may send, the reader must accept.
	writer, reader := next, old
	if c.incoming {
		writer, reader = old, next
	}
	for _, keyword := range []string{"type", "enum"} {
		sent, accepted := texts(writer[keyword]), texts(reader[keyword])
		if accepted != nil && (sent == nil || slices.ContainsFunc(sent, func(s string) bool { return !slices.Contains(accepted, s) })) {
			fail(": %s went from %v to %v", keyword, old[keyword], next[keyword])
		}
	}
	for _, name := range texts(reader["required"]) {
		if !slices.Contains(texts(writer["required"]), name) {
			fail(".%s: whether it is required has changed", name)
		}
	}
	for _, keyword := range []string{"format", "pattern", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"} {
		if reader[keyword] != nil && !within(keyword, writer[keyword], reader[keyword]) {
			fail(": %s went from %v to %v", keyword, old[keyword], next[keyword])
		}
	}
	properties := child(old, "properties")
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		c.compare(path+"."+name, child(properties, name), child(child(next, "properties"), name))
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if inner := child(old, keyword); inner != nil {
			c.compare(path+"[]", inner, child(next, keyword))
		}
	}
}

func within(keyword string, sent, accepted any) bool {
	a, isNumber := sent.(float64)
	b, _ := accepted.(float64)
	switch {
	case !isNumber:
		return sent == accepted
	case strings.HasPrefix(keyword, "min"):
		return a >= b
	}
	return a <= b
}

func TestWhatCountsAsABreak(t *testing.T) {
	type Inner struct {
		State string `json:"state" enum:"a,b"`
	}
	type Value struct {
		Name  string  `json:"name" maxLength:"10"`
		Note  string  `json:"note,omitempty"`
		Items []Inner `json:"items"`
	}
	schema, err := jsonSchema(reflect.TypeFor[Value]())
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(schema)
	for _, c := range []struct {
		from, to         string
		readers, writers bool
	}{
		{`"note":`, `"extra":{"type":"string"},"note":`, false, false},
		{`Inner`, `Renamed`, false, false},
		{`"note":`, `"remark":`, true, true},
		{`"note":{"type":"string"}`, `"note":{"type":"integer"}`, true, true},
		{`"note":{"type":"string"}`, `"note":{"type":["string","null"]}`, true, false},
		{`["name","items"]`, `["name"]`, true, false},
		{`["name","items"]`, `["name","items","note"]`, false, true},
		{`["a","b"]`, `["a","b","c"]`, true, false},
		{`["a","b"]`, `["a"]`, false, true},
		{`"maxLength":10`, `"maxLength":5`, false, true},
		{`"maxLength":10,`, ``, true, false},
	} {
		old, next := decode(t, text), decode(t, []byte(strings.ReplaceAll(string(text), c.from, c.to)))
		if reflect.DeepEqual(old, next) {
			t.Fatalf("%s is not in %s", c.from, text)
		}
		for incoming, want := range map[bool]bool{false: c.readers, true: c.writers} {
			if got := schemaBreaks(old, next, incoming); (len(got) > 0) != want {
				t.Errorf("%s to %s, incoming %v: breaks are %q", c.from, c.to, incoming, got)
			}
		}
	}
}

func decode(t *testing.T, data []byte) object {
	t.Helper()
	var o object
	if err := json.Unmarshal(data, &o); err != nil {
		t.Fatal(err)
	}
	return o
}
