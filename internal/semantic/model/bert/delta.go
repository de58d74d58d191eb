package bert

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strings"
)

const scaleSuffix = ".scale"

// add merges a delta: a gzipped safetensors file of differences. A matrix has whole levels, and beside it a scale for each row.
func (w weights) add(delta []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(delta))
	if err != nil {
		return fmt.Errorf("read the delta: %w", err)
	}
	data, err := io.ReadAll(unzipped)
	if err != nil {
		return fmt.Errorf("read the delta: %w", err)
	}
	differences, err := parseSafetensors(data)
	if err != nil {
		return fmt.Errorf("read the delta: %w", err)
	}
	for name, difference := range differences {
		if strings.HasSuffix(name, scaleSuffix) {
			continue
		}
		base, scales := w[name], differences[name+scaleSuffix].values
		if !slices.Equal(base.shape, difference.shape) {
			return fmt.Errorf("the delta was made for another model: its %s has the shape %v, not %v", name, difference.shape, base.shape)
		}
		for i, value := range difference.values {
			if scales != nil {
				value *= scales[i/base.shape[1]]
			}
			base.values[i] += value
		}
	}
	return nil
}
