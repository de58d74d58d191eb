package model

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"sync"
)

//go:embed delta.safetensors.gz
var deltaFile []byte

// delta is what training added to a model's weights.
type delta struct {
	data []byte
	// name is part of the model's id, and of its graph's file name, so releases can share a cache.
	name func() string
}

// labelDelta is for the pinned default reranker. tools/train/reranker writes it.
var labelDelta = &delta{deltaFile, sync.OnceValue(func() string { return fmt.Sprintf("+labels-%.4x", sha256.Sum256(deltaFile)) })}

// untrained leaves a model as it is.
var untrained = &delta{name: func() string { return "" }}
