package modelfile

import (
	"cmp"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// check finds whether the parts of a model fit together.
func (m *Model) check(classes []string) (err error) {
	if err := m.Schema.Validate(); err != nil {
		return err
	}
	if !slices.Equal(classes, m.Schema.ClassNames()) {
		return damaged("its classes are not those of its encoding")
	}
	for _, s := range m.Scalings {
		err = cmp.Or(err, checkScaling(s, m.Schema.Inputs(), m.Schema.Regression()))
	}
	var shares float64
	for _, member := range m.Members {
		err, shares = cmp.Or(err, m.checkMember(member)), shares+float64(member.Share)
	}
	if err == nil && math.Abs(shares-1) > 1e-4 {
		return damaged("its members' shares sum to %g, not 1", shares)
	}
	return err
}

func checkScaling(s mlp.Scaling, rawInputs int, regression bool) error {
	inputs := rawInputs
	if s.Sources != nil {
		inputs = len(s.Sources)
	}
	switch limited := s.Low != nil || s.High != nil; {
	case len(s.Offset) != inputs || len(s.Factor) != inputs || len(s.Fill) != inputs || limited && (len(s.Low) != inputs || len(s.High) != inputs):
		return damaged("its scaling does not fit the %d inputs of its encoding", inputs)
	case slices.ContainsFunc(s.Sources, func(source mlp.Source) bool { return source.Input < 0 || source.Input >= rawInputs }):
		return damaged("its scaling has a source that is not among the %d inputs of its encoding", rawInputs)
	case regression && s.TargetSpread <= 0:
		return damaged("its target_spread is %g", s.TargetSpread)
	}
	return nil
}

func (m *Model) checkMember(member Member) error {
	losses := []string{api.Squared, api.CrossEntropy}
	if m.Schema.Regression() {
		losses = []string{api.MSE}
	}
	switch inputs, outputs := member.Network[0], member.Network[len(member.Network)-1]; {
	case !slices.Contains([]string{api.Sigmoid, api.Tanh, api.ReLU}, member.Activation):
		return damaged("its activation is %.20q", member.Activation)
	case !slices.Contains(losses, member.Loss):
		return damaged("its loss is %.20q", member.Loss)
	case member.Share <= 0:
		return damaged("a member's share is %g", member.Share)
	case member.Scaling < 0 || member.Scaling >= len(m.Scalings):
		return damaged("a member takes scaling %d, and there are %d", member.Scaling, len(m.Scalings))
	case outputs != m.Schema.Outputs():
		return damaged("it has %d outputs, where its encoding needs %d", outputs, m.Schema.Outputs())
	case inputs != len(m.Scalings[member.Scaling].Offset):
		return damaged("its encoding or scaling does not fit the first layer's %d inputs", inputs)
	}
	return nil
}
