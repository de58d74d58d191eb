package model

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/labelwire/labelwire/internal/semantic/model/bert"
)

// RuntimePath returns where the ONNX Runtime library is expected: at LABELWIRE_ONNXRUNTIME, or else in the cache.
func RuntimePath(cache string) string {
	if path := os.Getenv("LABELWIRE_ONNXRUNTIME"); path != "" {
		return path
	}
	return filepath.Join(cache, "onnxruntime", "libonnxruntime.so")
}

// runtimeMu guards the library's environment, of which a process has one.
var runtimeMu sync.Mutex

// CheckRuntime loads the library at path. A process keeps the first one that loads, and after that
// only the file's presence is checked.
func CheckRuntime(path string) error {
	if err := runtimeMissing(path); err != nil {
		return err
	}
	runtimeMu.Lock()
	defer runtimeMu.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	// A bare file name would be looked for on the system's library path.
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	ort.SetSharedLibraryPath(absolute)
	if err := ort.InitializeEnvironment(ort.WithLogLevelError()); err != nil {
		return fmt.Errorf("%s does not load as ONNX Runtime 1.24 or later (`labelwire setup` fetches one): %w", path, err)
	}
	return ort.DisableTelemetry()
}

func runtimeMissing(path string) error {
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &MissingError{Piece: "ONNX Runtime", Path: path}
	}
	return err
}

// session is a loaded graph. It computes on the caller's thread and has none of its own, so nothing
// spins while idle, and the gate alone decides who gets the cores.
type session struct {
	graph *ort.DynamicAdvancedSession
	// tokenWidth is the length of a token's vector, if the graph gives those.
	width, tokenWidth int
}

func openSession(path string, checkpoint *bert.Checkpoint) (*session, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer options.Destroy() //nolint:errcheck // only frees memory
	err = errors.Join(
		options.SetIntraOpNumThreads(1),
		options.SetInterOpNumThreads(1),
		// A memory pattern is kept for each length of input, and there are hundreds.
		options.SetMemPattern(false),
	)
	if err != nil {
		return nil, err
	}
	s, outputs := &session{width: checkpoint.Width(), tokenWidth: checkpoint.TokenWidth()}, []string{bert.Output}
	if s.tokenWidth > 0 {
		outputs = append(outputs, bert.OutputTokens)
	}
	if s.graph, err = ort.NewDynamicAdvancedSession(path, []string{bert.InputTokens, bert.InputSegments}, outputs, options); err != nil {
		return nil, err
	}
	return s, nil
}

// run computes one sequence, whose second segment begins at split. It returns one of the graph's outputs.
func (s *session) run(ids []int32, split int, output string) (result []float32, err error) {
	segments := make([]int32, len(ids))
	for i := split; i < len(ids); i++ {
		segments[i] = 1
	}
	var values []ort.Value
	defer func() {
		for _, value := range values {
			err = errors.Join(err, value.Destroy())
		}
	}()
	for _, input := range [][]int32{ids, segments} {
		tensor, err := ort.NewTensor(ort.NewShape(1, int64(len(input))), input)
		if err != nil {
			return nil, err
		}
		values = append(values, tensor)
	}
	results := map[string][]float32{bert.Output: make([]float32, s.width), bert.OutputTokens: make([]float32, len(ids)*s.tokenWidth)}
	for _, name := range []string{bert.Output, bert.OutputTokens} {
		if size := len(results[name]); size > 0 {
			tensor, err := ort.NewTensor(ort.NewShape(1, int64(size)), results[name])
			if err != nil {
				return nil, err
			}
			values = append(values, tensor)
		}
	}
	return results[output], s.graph.Run(values[:2], values[2:])
}
