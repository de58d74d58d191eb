// Package neural holds the arithmetic of the small networks that read an encoder's vectors.
package neural

import (
	"math"
	"slices"
)

// Linear applies a layer whose matrix has a row for each output.
func Linear(matrix, bias, input []float32) []float32 {
	out := slices.Clone(bias)
	for i := range out {
		var sum float32
		for j, weight := range matrix[i*len(input):][:len(input)] {
			sum += weight * input[j]
		}
		out[i] += sum
	}
	return out
}

// Softmax turns logits into probabilities.
func Softmax(logits []float32) []float64 {
	out, total, top := make([]float64, len(logits)), 0.0, slices.Max(logits)
	for i, logit := range logits {
		out[i] = math.Exp(float64(logit - top))
		total += out[i]
	}
	for i := range out {
		out[i] /= total
	}
	return out
}
