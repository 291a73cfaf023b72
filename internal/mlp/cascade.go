package mlp

// The defaults of cascade-correlation.
const (
	DefaultPool      = 8
	DefaultMaxHidden = 50
	// CascadeEpochs leaves DefaultMaxHidden units time to be built.
	CascadeEpochs = 10000
)

// CascadeLayers locates the weights of a cascade between n's inputs and
// classes. Each hidden unit is a layer, and the outputs are the last. Every
// layer sees the inputs and then all the hidden units before it.
func (n Network) CascadeLayers(hiddenUnits int) []Layer {
	layers, at := make([]Layer, hiddenUnits+1), 0
	for i := range layers {
		layers[i] = Layer{In: n[0] + i, Out: 1, At: at}
		at += layers[i].Size()
	}
	layers[hiddenUnits].Out = n[len(n)-1]
	return layers
}

// layersHolding locates so many weights: the network's own, or those of the cascade that it grew into.
func (n Network) layersHolding(weights int) []Layer {
	layers := n.Layers()
	for units := 1; ; units++ {
		if top := layers[len(layers)-1]; top.At+top.Size() >= weights {
			return layers
		}
		layers = n.CascadeLayers(units)
	}
}
