package onnx

import "fmt"

// graph collects the parts of a GraphProto. Its methods return the names of the values that they add.
type graph struct {
	nodes, constants, inputs, outputs []message
	taken                             map[string]bool
}

// unique adds underscores to a name that is taken.
func (g *graph) unique(name string) string {
	for g.taken[name] {
		name += "_"
	}
	g.taken[name] = true
	return name
}

func (g *graph) inner(kind string) string { return g.unique(fmt.Sprintf("%s/%d", kind, len(g.taken))) }

func (g *graph) constant(values any, shape ...int) string {
	name := g.inner("constant")
	g.constants = append(g.constants, namedTensor(name, tensor(values, shape...)))
	return name
}

func vector[T any](g *graph, values ...T) string { return g.constant(values, len(values)) }

func (g *graph) apply(operator string, inputs ...string) string { return g.applyWith(operator, inputs) }

func (g *graph) applyWith(operator string, inputs []string, attributes ...message) string {
	output, domain := g.inner(operator), ""
	if operator == "LabelEncoder" {
		domain = mlDomain
	}
	g.nodes = append(g.nodes, node(domain, operator, inputs, []string{output}, attributes))
	return output
}

func (g *graph) input(name string, kind int) string {
	g.inputs = append(g.inputs, valueInfo(name, kind))
	return name
}

func (g *graph) output(name, value string, kind int, extents ...int) {
	name = g.unique(name)
	g.nodes, g.outputs = append(g.nodes, node("", "Identity", []string{value}, []string{name}, nil)), append(g.outputs, valueInfo(name, kind, extents...))
}
