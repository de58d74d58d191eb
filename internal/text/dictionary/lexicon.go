// Package dictionary knows English words and the names of drugs, whether or not their labels are loaded.
// It never chooses a label: it keeps a real drug from being taken for a typo, and a plain word for a drug.
package dictionary

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"slices"
	"strings"
	"sync"
)

var (
	//go:embed words.tsv.gz
	wordFile []byte
	//go:embed drugs.tsv.gz
	drugFile []byte

	words = sync.OnceValue(func() table { return unpack(wordFile) })
	drugs = sync.OnceValue(func() table { return unpack(drugFile) })
)

// table holds sorted lines, each a key, a tab and a value.
type table []string

func unpack(file []byte) table {
	reader, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		panic(err)
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		panic(err)
	}
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

func (t table) get(key string) (string, bool) {
	i, _ := slices.BinarySearch(t, key+"\t")
	if i == len(t) {
		return "", false
	}
	return strings.CutPrefix(t[i], key+"\t")
}

// IsWord reports whether a lower-case word is in the dictionary.
func IsWord(word string) bool {
	_, ok := words().get(word)
	return ok
}

// IsCommon reports whether a lower-case word is one that most readers know.
func IsCommon(word string) bool {
	level, ok := words().get(word)
	return ok && level == "c"
}

// Drug is a generic or trade name.
type Drug struct {
	Name string
	// Generic equals Name, unless that is a trade name or a synonym.
	Generic string
	// InUse marks drugs that MedlinePlus describes for patients, as opposed to obsolete and experimental ones.
	InUse bool
}

// FindDrug looks up a name, given as lower-case words with single spaces.
func FindDrug(name string) (Drug, bool) {
	value, ok := drugs().get(name)
	if !ok {
		return Drug{}, false
	}
	generic, use, _ := strings.Cut(value, "\t")
	if generic == "" {
		generic = name
	}
	return Drug{Name: name, Generic: generic, InUse: use != ""}, true
}

// DrugsNear returns the drugs in use whose names the word could be a misspelling of.
func DrugsNear(word string) []Drug {
	var near []Drug
	for _, drug := range drugsInUse() {
		if _, ok := Misspells(word, drug.Name); ok {
			near = append(near, drug)
		}
	}
	return near
}

var drugsInUse = sync.OnceValue(func() []Drug {
	var used []Drug
	for _, line := range drugs() {
		if name, _, _ := strings.Cut(line, "\t"); strings.HasSuffix(line, "\tused") {
			drug, _ := FindDrug(name)
			used = append(used, drug)
		}
	}
	return used
})
