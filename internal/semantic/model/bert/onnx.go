package bert

import (
	"encoding/binary"
	"math"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

// This file writes the few messages of onnx.proto that the graph needs. The numbers are its field numbers.

type message []byte

func (m message) number(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return m.bytes(field, []byte(value))
}

// Element types.
const (
	typeFloat = 1
	typeInt8  = 3
	typeInt32 = 6
	typeInt64 = 7
)

// fused is the domain of ONNX Runtime's own operators.
const fused = "com.microsoft"

func intAttribute(name string, value int) message {
	return message{}.text(1, name).number(3, value).number(20, 2)
}

func floatAttribute(name string, value float32) message {
	m := protowire.AppendTag(message{}.text(1, name), 2, protowire.Fixed32Type)
	return message(protowire.AppendFixed32(m, math.Float32bits(value))).number(20, 1)
}

// graph collects nodes and constants. Large constants go to a second file, which the runtime maps into memory.
type graph struct {
	body     message
	names    int
	dataFile string
	data     []byte
}

func (g *graph) name() string {
	g.names++
	return "t" + strconv.Itoa(g.names)
}

// node adds an operator and returns the names of its outputs.
func (g *graph) node(domain, operator string, inputs []string, outputs int, attributes ...message) []string {
	names := make([]string, outputs)
	for i := range names {
		names[i] = g.name()
	}
	g.namedNode(domain, operator, inputs, names, attributes...)
	return names
}

func (g *graph) namedNode(domain, operator string, inputs, outputs []string, attributes ...message) {
	node := message{}.text(4, operator).text(7, domain)
	for _, input := range inputs {
		node = node.text(1, input)
	}
	for _, output := range outputs {
		node = node.text(2, output)
	}
	for _, attribute := range attributes {
		node = node.bytes(5, attribute)
	}
	g.body = g.body.bytes(1, node)
}

// op adds a standard operator that has one output and no attributes.
func (g *graph) op(operator string, inputs ...string) string {
	return g.node("", operator, inputs, 1)[0]
}

// constant adds a tensor. values is a slice of the Go type that matches kind.
func (g *graph) constant(kind int, values any, shape ...int) string {
	const page = 4096
	name := g.name()
	tensor := message{}.text(8, name).number(2, kind)
	for _, size := range shape {
		tensor = tensor.number(1, size)
	}
	raw, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	if len(raw) < 16*page {
		tensor = tensor.bytes(9, raw)
	} else {
		g.data = append(g.data, make([]byte, -len(g.data)&(page-1))...)
		for _, entry := range [][2]string{{"location", g.dataFile}, {"offset", strconv.Itoa(len(g.data))}, {"length", strconv.Itoa(len(raw))}} {
			tensor = tensor.bytes(13, message{}.text(1, entry[0]).text(2, entry[1]))
		}
		tensor = tensor.number(14, 1)
		g.data = append(g.data, raw...)
	}
	g.body = g.body.bytes(5, tensor)
	return name
}

func (g *graph) ints(values ...int64) string { return g.constant(typeInt64, values, len(values)) }

// input declares a row of token values, of any length.
func (g *graph) input(name string) {
	g.body = g.body.bytes(11, valueInfo(name, typeInt32, message{}.text(2, "tokens")))
}

// output declares value as a result: one row of width floats, or of any number if width is -1.
func (g *graph) output(name, value string, width int) {
	g.namedNode("", "Reshape", []string{value, g.ints(1, int64(width))}, []string{name})
	length := message{}.number(1, width)
	if width < 0 {
		length = message{}.text(2, name+"_length")
	}
	g.body = g.body.bytes(12, valueInfo(name, typeFloat, length))
}

func valueInfo(name string, kind int, length message) message {
	shape := message{}.bytes(1, message{}.number(1, 1)).bytes(1, length)
	return message{}.text(1, name).bytes(2, message{}.bytes(1, message{}.number(1, kind).bytes(2, shape)))
}

func (g *graph) model() []byte {
	const irVersion, opset = 8, 18
	return message{}.number(1, irVersion).text(2, "labelwire").
		bytes(8, message{}.text(1, "").number(2, opset)).
		bytes(8, message{}.text(1, fused).number(2, 1)).
		bytes(7, g.body.text(2, "bert"))
}
