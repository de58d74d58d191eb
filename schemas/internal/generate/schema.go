package main

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// object is a JSON object. Its keys are written in sorted order, so the files change only when the types do.
type object = map[string]any

// jsonSchema describes a type in draft 7, the dialect of AsyncAPI. It reads the same struct tags as the OpenAPI file.
func jsonSchema(t reflect.Type) (object, error) {
	registry := huma.NewMapRegistry("#/definitions/", huma.DefaultSchemaNamer)
	registry.Schema(t, true, "")
	data, err := json.Marshal(registry.Map())
	if err != nil {
		return nil, err
	}
	var definitions object
	if err := json.Unmarshal(data, &definitions); err != nil {
		return nil, err
	}
	for _, definition := range definitions {
		loosen(definition.(object))
	}
	root := definitions[t.Name()].(object)
	delete(definitions, t.Name())
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", t.Name()
	if len(definitions) > 0 {
		root["definitions"] = definitions
	}
	return root, nil
}

// loosen allows unknown fields, so that a reader who validates survives the next release, and null for a map that is
// always written, since that is how Go writes an empty one.
func loosen(definition object) {
	delete(definition, "additionalProperties")
	for name, value := range child(definition, "properties") {
		field := value.(object)
		required := slices.Contains(texts(definition["required"]), name)
		switch types := texts(field["type"]); {
		case slices.Contains(types, "object") && required:
			field["type"] = []string{"object", "null"}
		case slices.Contains(types, "array") && !required:
			field["type"] = "array"
		}
	}
}

func schemaFile(t reflect.Type) string { return "json/" + strings.ToLower(t.Name()) + ".schema.json" }

func child(o object, key string) object {
	found, _ := o[key].(object)
	return found
}

// texts reads a keyword that holds one string or several.
func texts(value any) []string {
	switch v := value.(type) {
	case string:
		return []string{v}
	case []any:
		var all []string
		for _, item := range v {
			all = append(all, texts(item)...)
		}
		return all
	}
	return nil
}
