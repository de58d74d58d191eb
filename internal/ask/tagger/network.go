package tagger

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/labelwire/labelwire/internal/text/neural"
)

const (
	inputWidth  = 2*384 + 2 // two of the embedder's layers, and two marks of case
	hiddenWidth = 128
	stateWidth  = 64
)

// network is a projection, a bidirectional GRU and linear heads. Its fields are PyTorch's parameters, in their order.
type network struct {
	Project             [hiddenWidth * inputWidth]float32
	ProjectBias         [hiddenWidth]float32
	Forwards, Backwards gru
	Kind                [kinds * 4 * stateWidth]float32
	KindBias            [kinds]float32
	Role                [3 * 2 * stateWidth]float32
	RoleBias            [3]float32
	Joined              [2 * 2 * stateWidth]float32
	JoinedBias          [2]float32
	// Whole adds to Kind what the mean of the input vectors says.
	Whole     [kinds * inputWidth]float32
	WholeBias [kinds]float32
}

// gru holds its reset, update and candidate gates one after another.
type gru struct {
	Input                [3 * stateWidth * hiddenWidth]float32
	State                [3 * stateWidth * stateWidth]float32
	InputBias, StateBias [3 * stateWidth]float32
}

//go:embed weights.bin
var weights []byte

// ensemble is networks that were trained from different seeds. Each has blind spots, which their mean evens out.
type ensemble [3]network

var trained = sync.OnceValue(func() *ensemble {
	n := new(ensemble)
	if len(weights) != binary.Size(n) || binary.Read(bytes.NewReader(weights), binary.LittleEndian, n) != nil {
		panic(fmt.Sprintf("tagger: weights.bin has %d bytes, and the networks need %d", len(weights), binary.Size(n)))
	}
	return n
})

// ID differs between any two trainings.
var ID = sync.OnceValue(func() string {
	sum := sha256.Sum256(slices.Concat(weights, []byte(wordFile)))
	return fmt.Sprintf("tagger:%x", sum[:6])
})

// run returns the mean of the networks' results.
func (e *ensemble) run(inputs [][inputWidth]float32) (kind [kinds]float64, words []Word) {
	const share = 1.0 / float64(len(e))
	words = make([]Word, len(inputs))
	for i := range e {
		ownKind, ownWords := e[i].run(inputs)
		for k, p := range ownKind {
			kind[k] += share * p
		}
		for t, w := range ownWords {
			words[t] = Word{words[t].Subject + share*w.Subject, words[t].Other + share*w.Other, words[t].Joined + share*w.Joined}
		}
	}
	return kind, words
}

// run returns the probability of each kind, and a Word for each token.
func (n *network) run(inputs [][inputWidth]float32) (kind [kinds]float64, words []Word) {
	hidden := make([][]float32, len(inputs))
	for i := range inputs {
		hidden[i] = neural.Linear(n.Project[:], n.ProjectBias[:], inputs[i][:])
		for j, value := range hidden[i] {
			hidden[i][j] = max(0, value)
		}
	}
	forwards := n.Forwards.run(hidden)
	slices.Reverse(hidden)
	backwards := n.Backwards.run(hidden)
	slices.Reverse(backwards)

	highest, mean := slices.Repeat([]float32{-1}, 2*stateWidth), make([]float32, 2*stateWidth)
	for i := range inputs {
		state := slices.Concat(forwards[i], backwards[i])
		for j, value := range state {
			highest[j], mean[j] = max(highest[j], value), mean[j]+value/float32(len(inputs))
		}
		role, joined := neural.Softmax(neural.Linear(n.Role[:], n.RoleBias[:], state)), neural.Softmax(neural.Linear(n.Joined[:], n.JoinedBias[:], state))
		words = append(words, Word{Subject: role[1], Other: role[2], Joined: joined[1]})
	}
	logits := neural.Linear(n.Kind[:], n.KindBias[:], slices.Concat(highest, mean))
	for i := range inputs {
		for k, logit := range neural.Linear(n.Whole[:], n.WholeBias[:], inputs[i][:]) {
			logits[k] += logit / float32(len(inputs))
		}
	}
	return [kinds]float64(neural.Softmax(logits)), words
}

func (g *gru) run(inputs [][]float32) (states [][]float32) {
	sigmoid := func(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }
	state := make([]float32, stateWidth)
	for _, input := range inputs {
		x, h := neural.Linear(g.Input[:], g.InputBias[:], input), neural.Linear(g.State[:], g.StateBias[:], state)
		state = slices.Clone(state)
		for i := range state {
			reset, update := sigmoid(x[i]+h[i]), sigmoid(x[stateWidth+i]+h[stateWidth+i])
			candidate := float32(math.Tanh(float64(x[2*stateWidth+i] + reset*h[2*stateWidth+i])))
			state[i] = (1-update)*candidate + update*state[i]
		}
		states = append(states, state)
	}
	return states
}
