// Command generate writes the JSON Schemas and the AsyncAPI file from the Go types, into the working directory.
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
	"path/filepath"
)

func main() {
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for name, data := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(name, data, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns each file's content by its path below schemas/.
func generate() (map[string][]byte, error) {
	documents := map[string]object{asyncAPIFile: asyncAPI()}
	for _, c := range channels {
		if c.payload == nil {
			continue
		}
		schema, err := jsonSchema(c.payload)
		if err != nil {
			return nil, err
		}
		documents[schemaFile(c.payload)] = schema
	}
	files := map[string][]byte{}
	for name, document := range documents {
		var text bytes.Buffer
		enc := json.NewEncoder(&text)
		enc.SetIndent("", "  ")
		enc.SetEscapeHTML(false)
		if err := enc.Encode(document); err != nil {
			return nil, err
		}
		files[name] = text.Bytes()
	}
	return files, nil
}
