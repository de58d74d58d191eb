package bert

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/nlpodyssey/gopickle/pytorch"
	"github.com/nlpodyssey/gopickle/types"
)

// weights are a checkpoint's floating-point tensors, by canonical name.
type weights map[string]tensor

type tensor struct {
	shape  []int
	values []float32
}

// canonical evens out the names that different versions and heads of BERT give to the same tensor.
func canonical(name string) string {
	return strings.NewReplacer(".gamma", ".weight", ".beta", ".bias").Replace(strings.TrimPrefix(name, "bert."))
}

func readWeights(dir string) (weights, error) {
	name := WeightFiles[0]
	all, err := readSafetensors(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		name = WeightFiles[1]
		all, err = readPickle(filepath.Join(dir, name))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return all, nil
}

var errDamaged = errors.New("the file is cut short, or holds no weights (a clone made without Git LFS holds only pointers)")

func readSafetensors(path string) (weights, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseSafetensors(data)
}

func parseSafetensors(data []byte) (weights, error) {
	if len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64(len(data)-8) {
		return nil, errDamaged
	}
	start := 8 + binary.LittleEndian.Uint64(data)
	var header map[string]struct {
		Type    string    `json:"dtype"`
		Shape   []int     `json:"shape"`
		Offsets [2]uint64 `json:"data_offsets"`
	}
	if err := json.Unmarshal(data[8:start], &header); err != nil {
		return nil, err
	}
	all, body := weights{}, data[start:]
	for name, entry := range header {
		from, to := entry.Offsets[0], entry.Offsets[1]
		if from > to || to > uint64(len(body)) {
			return nil, errDamaged
		}
		if values := decode(entry.Type, body[from:to]); values != nil {
			all[canonical(name)] = tensor{entry.Shape, values}
		}
	}
	return all, nil
}

// decode returns nil for a type that holds no weights.
func decode(kind string, data []byte) []float32 {
	var values []float32
	switch kind {
	case "I8":
		values = make([]float32, len(data))
		for i, level := range data {
			values[i] = float32(int8(level))
		}
	case "F32":
		values = make([]float32, len(data)/4)
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	case "F16", "BF16":
		values = make([]float32, len(data)/2)
		for i := range values {
			half := binary.LittleEndian.Uint16(data[2*i:])
			bits := uint32(half) << 16
			if kind == "F16" {
				bits = pytorch.FloatBits16to32(half)
			}
			values[i] = math.Float32frombits(bits)
		}
	}
	return values
}

// readPickle reads PyTorch's own format. The library builds data only: nothing in the file is run.
func readPickle(path string) (all weights, err error) {
	defer func() {
		// The library trusts the sizes in the file.
		if cause := recover(); cause != nil {
			all, err = nil, fmt.Errorf("%w: %v", errDamaged, cause)
		}
	}()
	loaded, err := pytorch.Load(path)
	if err != nil {
		return nil, err
	}
	all = weights{}
	switch state := loaded.(type) {
	case *types.OrderedDict:
		for key, entry := range state.Map {
			all.addPickled(key, entry.Value)
		}
	case *types.Dict:
		for _, entry := range *state {
			all.addPickled(entry.Key, entry.Value)
		}
	default:
		return nil, errDamaged
	}
	return all, nil
}

func (w weights) addPickled(key, value any) {
	t, ok := value.(*pytorch.Tensor)
	if !ok {
		return
	}
	var storage []float32
	switch source := t.Source.(type) {
	case *pytorch.FloatStorage:
		storage = source.Data
	case *pytorch.HalfStorage:
		storage = source.Data
	default:
		return
	}
	// Checkpoints converted from TensorFlow hold transposed views, so the strides matter.
	values := make([]float32, product(t.Size))
	for i := range values {
		at := t.StorageOffset
		for axis, rest := len(t.Size)-1, i; axis >= 0; axis-- {
			at += rest % t.Size[axis] * t.Stride[axis]
			rest /= t.Size[axis]
		}
		values[i] = storage[at]
	}
	w[canonical(fmt.Sprint(key))] = tensor{t.Size, values}
}

func product(shape []int) int {
	n := 1
	for _, size := range shape {
		n *= size
	}
	return n
}
