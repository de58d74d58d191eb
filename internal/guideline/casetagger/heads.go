package casetagger

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/text/neural"
	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/internal/text/words"
)

var (
	//go:embed heads.bin
	weights []byte
	//go:embed names.txt
	nameFile string
)

const (
	width = 2 * 384 // two of the encoder's layers
	kinds = 3       // case, emergency, lookup
)

// heads are two linear layers: one over a word's vector, for its label, site, status and danger, and one over the mean vector.
type heads struct {
	labels, sites        []string
	wordWeight, wordBias []float32
	kindWeight, kindBias []float32
}

var trained = sync.OnceValue(func() *heads {
	inOrder := func(section string) []string {
		_, rest, _ := strings.Cut(nameFile, "["+section+"]")
		list, _, _ := strings.Cut(rest, "\n[")
		return append([]string{""}, strings.Fields(list)...)
	}
	h := &heads{labels: inOrder("labels"), sites: inOrder("sites")}
	outputs := len(h.labels) + len(h.sites) + int(clinical.Statuses) + 2
	all := make([]float32, (outputs+kinds)*(width+1))
	if len(weights) != binary.Size(all) || binary.Read(bytes.NewReader(weights), binary.LittleEndian, all) != nil {
		panic(fmt.Sprintf("casetagger: heads.bin has %d bytes, and names.txt needs %d", len(weights), binary.Size(all)))
	}
	word, kind := all[:outputs*(width+1)], all[outputs*(width+1):]
	h.wordWeight, h.wordBias, h.kindWeight, h.kindBias = word[:outputs*width], word[outputs*width:], kind[:kinds*width], kind[kinds*width:]
	return h
})

var seen = sync.OnceValue(func() words.Set { return rulefile.List(nameFile, "seen") })

// HasSeen reports whether a lower-case word recurs in the training messages.
func HasSeen(word string) bool { return seen()[word] }

// Knows reports whether a name of the vocabulary is one of the labels.
func Knows(name string) bool { return slices.Contains(trained().labels, name) }

func (h *heads) word(vector []float32) (w Word) {
	logits := neural.Linear(h.wordWeight, h.wordBias, vector)
	next := func(n int) []float64 {
		own := logits[:n]
		logits = logits[n:]
		return neural.Softmax(own)
	}
	odds := func(names []string) Odds {
		o := Odds{}
		for i, p := range next(len(names)) {
			if p >= 0.001 {
				o[names[i]] = p
			}
		}
		return o
	}
	w.Labels, w.Sites = odds(h.labels), odds(h.sites)
	copy(w.Status[:], next(len(w.Status)))
	w.Danger = next(2)[1]
	return w
}

func (h *heads) kind(vectors [][]float32) (emergency, lookup float64) {
	if len(vectors) == 0 {
		return 0, 0
	}
	mean := make([]float32, width)
	for _, vector := range vectors {
		for i, value := range vector {
			mean[i] += value / float32(len(vectors))
		}
	}
	p := neural.Softmax(neural.Linear(h.kindWeight, h.kindBias, mean))
	return p[1], p[2]
}
