package compat

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

type object = map[string]any

// Schemas compares JSON Schemas, for a program that was written against the old one.
type Schemas struct {
	// Old and New are the documents to which each $ref points.
	Old, New object
	// Incoming is set when that program writes the value, and unset when it reads it.
	Incoming bool
	// OpenEnums is set when a reader is expected to cope with a value that it does not know.
	OpenEnums bool
	// Named is set when the names of definitions count, as they do for a generated client.
	Named bool
}

// Breaks returns what would break that program.
func (s Schemas) Breaks(path string, old, next object) []string {
	return s.compare(path, old, next, nil)
}

func (s Schemas) compare(path string, old, next object, inside []string) (breaks []string) {
	changed := func(keyword string) {
		breaks = append(breaks, fmt.Sprintf("%s: %s went from %v to %v", path, keyword, old[keyword], next[keyword]))
	}
	if ref, ok := old["$ref"].(string); ok && next != nil {
		if s.Named && next["$ref"] != ref {
			changed("$ref")
		}
		if slices.Contains(inside, ref) {
			return breaks
		}
		inside = append(inside, ref)
	}
	if old, next = resolve(s.Old, old), resolve(s.New, next); next == nil {
		return append(breaks, path+" is gone")
	}
	// Whatever the writer may send, the reader must accept.
	writer, reader := next, old
	if s.Incoming {
		writer, reader = old, next
	}
	for _, keyword := range []string{
		"type", "enum", "format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems",
	} {
		open := keyword == "enum" && s.OpenEnums && !s.Incoming
		if reader[keyword] != nil && !open && !within(keyword, writer[keyword], reader[keyword]) {
			changed(keyword)
		}
	}
	if s.Incoming && old["default"] != nil && !reflect.DeepEqual(old["default"], next["default"]) {
		changed("default")
	}
	if s.Incoming && old["additionalProperties"] != false && next["additionalProperties"] == false {
		changed("additionalProperties")
	}
	for _, name := range list(reader["required"]) {
		if !slices.Contains(list(writer["required"]), name) {
			breaks = append(breaks, fmt.Sprintf("%s.%s: whether it is required has changed", path, name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(At(old, "properties"))) {
		breaks = append(breaks, s.compare(path+"."+name, At(old, "properties", name), At(next, "properties", name), inside)...)
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if inner := At(old, keyword); inner != nil {
			breaks = append(breaks, s.compare(path+"[]", inner, At(next, keyword), inside)...)
		}
	}
	return breaks
}

func within(keyword string, sent, accepted any) bool {
	a, isNumber := sent.(float64)
	b, _ := accepted.(float64)
	switch {
	case !isNumber:
		return sent != nil && !slices.ContainsFunc(list(sent), func(v any) bool { return !slices.Contains(list(accepted), v) })
	case strings.Contains(strings.ToLower(keyword), "min"):
		return a >= b
	}
	return a <= b
}

func resolve(root, schema object) object {
	if ref, ok := schema["$ref"].(string); ok {
		return At(root, strings.Split(ref, "/")[1:]...)
	}
	return schema
}

// At returns the JSON object at a path of keys, or nil.
func At(o object, keys ...string) object {
	for _, key := range keys {
		o, _ = o[key].(object)
	}
	return o
}

// list reads a keyword that holds one value or several.
func list(value any) []any {
	if several, ok := value.([]any); ok || value == nil {
		return several
	}
	return []any{value}
}
