package onnx

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// This file has the few messages of onnx.proto that a graph needs. The numbers are their fields'.

// message is an encoded protocol buffer.
type message []byte

func (m message) integer(field protowire.Number, n int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(n))
}

func (m message) text(field protowire.Number, texts ...string) message {
	for _, text := range texts {
		m = protowire.AppendString(protowire.AppendTag(m, field, protowire.BytesType), text)
	}
	return m
}

func (m message) nested(field protowire.Number, messages ...message) message {
	for _, inner := range messages {
		m = protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), inner)
	}
	return m
}

func (m message) float(field protowire.Number, values ...float32) message {
	for _, value := range values {
		m = protowire.AppendFixed32(protowire.AppendTag(m, field, protowire.Fixed32Type), math.Float32bits(value))
	}
	return m
}

// The values of TensorProto.DataType.
const (
	floatType  = 1
	int64Type  = 7
	stringType = 8
	boolType   = 9
	doubleType = 11
)

// tensor is a TensorProto with no name. values is a slice of float32, float64, int64, bool or string.
func tensor(values any, shape ...int) (m message) {
	for _, extent := range shape {
		m = m.integer(1, extent)
	}
	kind := floatType
	switch values := values.(type) {
	case []string:
		return m.integer(2, stringType).text(6, values...)
	case []int64:
		kind = int64Type
	case []float64:
		kind = doubleType
	case []bool:
		kind = boolType
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, values) // these types cannot fail
	return m.integer(2, kind).nested(9, raw)
}

func namedTensor(name string, t message) message { return t.text(8, name) }

// valueInfo is a ValueInfoProto, for a tensor of any number of rows by further extents.
func valueInfo(name string, kind int, extents ...int) message {
	shape := message{}.nested(1, message{}.text(2, "rows"))
	for _, extent := range extents {
		shape = shape.nested(1, message{}.integer(1, extent))
	}
	return message{}.text(1, name).nested(2, message{}.nested(1, message{}.integer(1, kind).nested(2, shape)))
}

// attribute is an AttributeProto. value is an int, a float32, a string, or a slice of float32 or string.
func attribute(name string, value any) message {
	const typeField = 20
	m := message{}.text(1, name)
	switch value := value.(type) {
	case float32:
		return m.float(2, value).integer(typeField, 1)
	case string:
		return m.text(4, value).integer(typeField, 3)
	case int:
		return m.integer(3, value).integer(typeField, 2)
	case []float32:
		return m.float(7, value...).integer(typeField, 6)
	}
	return m.text(9, value.([]string)...).integer(typeField, 8)
}

// node is a NodeProto.
func node(domain, operator string, inputs, outputs []string, attributes []message) message {
	return message{}.text(1, inputs...).text(2, outputs...).text(4, operator).nested(5, attributes...).text(7, domain)
}

// These are the first versions that can split a string. onnxruntime has them since 1.17.
const (
	irVersion  = 9
	opset      = 20
	mlDomain   = "ai.onnx.ml"
	mlOpset    = 2
	modelsName = "gradsweep"
)

// model is a ModelProto with one GraphProto, and one entry of metadata.
func (g *graph) model(key, value string) message {
	graph := message{}.nested(1, g.nodes...).text(2, modelsName).nested(5, g.constants...).nested(11, g.inputs...).nested(12, g.outputs...)
	return message{}.integer(1, irVersion).text(2, modelsName).nested(7, graph).
		nested(8, message{}.text(1, "").integer(2, opset), message{}.text(1, mlDomain).integer(2, mlOpset)).
		nested(14, message{}.text(1, key).text(2, value))
}
