package spl

import (
	_ "embed"

	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/internal/text/words"
)

var (
	//go:embed data/words.txt
	wordFile string
	//go:embed data/characters.tsv
	characterFile string
	//go:embed data/documents.tsv
	documentFile string
)

func wordList(name string) words.Set { return rulefile.List(wordFile, name) }

type documentType struct {
	name  string
	label bool
}

var documentTypes = func() map[string]documentType {
	types := map[string]documentType{}
	for _, row := range rulefile.Rows(documentFile) {
		types[row[0]] = documentType{name: row[2], label: row[1] == "label"}
	}
	return types
}()
