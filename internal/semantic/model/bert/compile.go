package bert

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// The graph takes one sequence at a time. So it needs neither padding nor a mask, and a result cannot
// depend on what else was being computed.
const (
	InputTokens   = "input_ids"
	InputSegments = "token_type_ids"
	Output        = "output"
	// OutputTokens has a row for each token: its vector in the middle layer, then in the last. See TokenWidth.
	OutputTokens = "tokens_output"
)

// Revision rises whenever Compile's output changes, so that graphs are built again. A change that
// alters the results, such as another way to quantize, needs new model ids too.
const Revision = 2

// activations gives the operator that adds a bias and applies each of config.json's functions.
var activations = map[string]string{"gelu": "BiasGelu", "gelu_new": "FastGelu", "gelu_pytorch_tanh": "FastGelu"}

// Compile returns an ONNX model, and the weights that it expects beside it in a file named dataFile.
// A delta, if there is one, is added to the weights first. With quantize, the layers multiply in 8-bit integers.
func (c *Checkpoint) Compile(dataFile string, delta []byte, quantize bool) (model, data []byte, err error) {
	all, err := readWeights(c.dir)
	if err == nil && delta != nil {
		err = all.add(delta)
	}
	if err != nil {
		return nil, nil, err
	}
	b := &builder{graph: graph{dataFile: dataFile}, config: c.config, weights: all, quantize: quantize}
	x := b.embeddings()
	var middle string
	for i := 0; i < b.Layers && b.err == nil; i++ {
		if i == b.Layers/2 {
			middle = x
		}
		x = b.layer(fmt.Sprintf("encoder.layer.%d.", i), x, c.firstToken && i == b.Layers-1)
	}
	switch {
	case c.Scores():
		x = b.classifier(x)
	case !c.firstToken:
		b.output(OutputTokens, b.node("", "Concat", []string{middle, x}, 1, intAttribute("axis", 2))[0], -1)
		x = b.op("ReduceMean", x, b.ints(1))
	}
	b.output(Output, x, c.Width())
	if b.err != nil {
		return nil, nil, b.err
	}
	return b.model(), b.data, nil
}

// TokenWidth is the length of a row of OutputTokens, or 0 if the graph lacks that output, as one that reads only the first token does.
func (c *Checkpoint) TokenWidth() int {
	if c.firstToken || c.Scores() {
		return 0
	}
	return 2 * c.config.Hidden
}

// builder keeps the first error, so that the network reads as a formula.
type builder struct {
	graph
	config
	weights  weights
	quantize bool
	err      error
}

func (b *builder) embeddings() string {
	b.input(InputTokens)
	b.input(InputSegments)
	return b.node(fused, "EmbedLayerNormalization", []string{
		InputTokens, InputSegments,
		b.parameter("embeddings.word_embeddings.weight", b.Vocabulary, b.Hidden),
		b.parameter("embeddings.position_embeddings.weight", b.Positions, b.Hidden),
		b.parameter("embeddings.token_type_embeddings.weight", b.Segments, b.Hidden),
		b.parameter("embeddings.LayerNorm.weight", b.Hidden),
		b.parameter("embeddings.LayerNorm.bias", b.Hidden),
	}, 2, floatAttribute("epsilon", b.Epsilon))[0]
}

// layer adds one encoder layer. With firstOnly it works out the first token alone, which saves most of
// the last layer where nothing else is read.
func (b *builder) layer(prefix, x string, firstOnly bool) string {
	rows := x
	if firstOnly {
		rows = b.op("Slice", x, b.ints(0), b.ints(1), b.ints(1))
	}
	project := func(name, from string) string {
		name = prefix + "attention.self." + name
		return b.op("Add", b.multiply(name, from, b.Hidden, b.Hidden), b.parameter(name+".bias", b.Hidden))
	}
	attended := b.node(fused, "MultiHeadAttention", []string{project("query", rows), project("key", x), project("value", x)},
		1, intAttribute("num_heads", b.Heads))[0]
	x = b.residual(prefix+"attention.output.", attended, rows, b.Hidden)
	inner := b.node(fused, activations[b.Activation], []string{
		b.multiply(prefix+"intermediate.dense", x, b.Hidden, b.Intermediate),
		b.parameter(prefix+"intermediate.dense.bias", b.Intermediate),
	}, 1)[0]
	return b.residual(prefix+"output.", inner, x, b.Intermediate)
}

// residual is LayerNorm(dense(x) + skip).
func (b *builder) residual(prefix, x, skip string, width int) string {
	return b.node(fused, "SkipLayerNormalization", []string{
		b.multiply(prefix+"dense", x, width, b.Hidden), skip,
		b.parameter(prefix+"LayerNorm.weight", b.Hidden),
		b.parameter(prefix+"LayerNorm.bias", b.Hidden),
		b.parameter(prefix+"dense.bias", b.Hidden),
	}, 1, floatAttribute("epsilon", b.Epsilon))[0]
}

func (b *builder) classifier(x string) string {
	linear := func(name, x string, out int) string {
		weight := b.constant(typeFloat, b.transposed(name, b.Hidden, out), b.Hidden, out)
		return b.op("Add", b.op("MatMul", x, weight), b.parameter(name+".bias", out))
	}
	return linear("classifier", b.op("Tanh", linear("pooler.dense", x, b.Hidden)), 1)
}

// multiply applies a dense layer's matrix, without its bias.
func (b *builder) multiply(name, x string, in, out int) string {
	matrix := b.transposed(name, in, out)
	if !b.quantize || b.err != nil {
		return b.op("MatMul", x, b.constant(typeFloat, matrix, in, out))
	}
	levels, scales := quantizeColumns(matrix, out)
	times := func(x string) string {
		return b.node(fused, "DynamicQuantizeMatMul", []string{x, b.constant(typeInt8, levels, in, out), b.constant(typeFloat, scales, out)}, 1)[0]
	}
	if in != b.Intermediate {
		return times(x)
	}
	// The operator has one scale for all of x, and after the activation a few tokens dwarf the rest.
	// Evening out the tokens first removes about 40% of the error.
	spread := b.op("Sub", b.op("ReduceMax", x, b.ints(2)), b.op("ReduceMin", x, b.ints(2)))
	spread = b.op("Add", spread, b.constant(typeFloat, []float32{1e-9}, 1))
	return b.op("Mul", times(b.op("Div", x, spread)), spread)
}

// quantizeColumns gives each column a scale of its own. It uses 7 bits, because on x86 processors without
// VNNI the sum of two 8-bit products can overflow.
func quantizeColumns(matrix []float32, columns int) (levels []int8, scales []float32) {
	const top = 64
	scales = make([]float32, columns)
	for i, value := range matrix {
		scales[i%columns] = max(scales[i%columns], value/top, -value/top)
	}
	levels = make([]int8, len(matrix))
	for i, value := range matrix {
		levels[i] = int8(math.Round(float64(value / cmp.Or(scales[i%columns], 1))))
	}
	return levels, scales
}

// transposed turns PyTorch's out-by-in matrix into the in-by-out one that MatMul takes.
func (b *builder) transposed(name string, in, out int) []float32 {
	values := b.values(name+".weight", out, in)
	matrix := make([]float32, len(values))
	for i, value := range values {
		matrix[i%in*out+i/in] = value
	}
	return matrix
}

func (b *builder) parameter(name string, shape ...int) string {
	return b.constant(typeFloat, b.values(name, shape...), shape...)
}

func (b *builder) values(name string, shape ...int) []float32 {
	t, ok := b.weights[name]
	switch {
	case !ok:
		b.err = cmp.Or(b.err, fmt.Errorf("the weights have no %s", name))
	case !slices.Equal(t.shape, shape) || len(t.values) != product(shape):
		b.err = cmp.Or(b.err, fmt.Errorf("%s has the shape %v, where %v is needed", name, t.shape, shape))
	default:
		return t.values
	}
	return nil
}
