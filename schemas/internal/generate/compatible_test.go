package main

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/platform/testenv/compat"
)

func schemaBreaks(old, next object, incoming bool) []string {
	return compat.Schemas{Old: old, New: next, Incoming: incoming}.Breaks("$", old, next)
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
