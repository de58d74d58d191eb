package model

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"sync"
)

var (
	//go:embed delta.safetensors.gz
	deltaFile []byte
	//go:embed cases.safetensors.gz
	casesFile []byte
)

// delta is what training added to a model's weights.
type delta struct {
	data []byte
	// name is part of the model's id, and of its graph's file name, so releases can share a cache.
	name func() string
}

func newDelta(subject string, data []byte) *delta {
	return &delta{data, sync.OnceValue(func() string { return fmt.Sprintf("+%s-%.4x", subject, sha256.Sum256(data)) })}
}

var (
	// labelDelta is for the pinned default reranker. tools/train/reranker writes it.
	labelDelta = newDelta("labels", deltaFile)
	// caseDelta is for the pinned default embedder. tools/train/cases writes it.
	caseDelta = newDelta("cases", casesFile)
)

// untrained leaves a model as it is.
var untrained = &delta{name: func() string { return "" }}
