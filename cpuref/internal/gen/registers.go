package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/reg"
)

// compile is avo's pass.Compile with another register allocator. avo's own takes
// time in the square of a function's length, which comes to over a minute here.
var compile = pass.Concat(
	pass.Verify,
	pass.FunctionPass(pass.PruneJumpToFollowingLabel),
	pass.FunctionPass(pass.PruneDanglingLabels),
	pass.FunctionPass(pass.LabelTarget),
	pass.FunctionPass(pass.CFG),
	pass.FunctionPass(pass.Liveness),
	pass.FunctionPass(allocateRegisters),
	pass.FunctionPass(pass.BindRegisters),
	pass.FunctionPass(pass.VerifyAllocation),
	pass.FunctionPass(pass.EnsureBasePointerCalleeSaved),
	pass.Func(pass.IncludeTextFlagHeader),
	pass.FunctionPass(pass.PruneSelfMoves),
)

// allocateRegisters gives each variable, in the order of their first writes, the first register that is free for all its life.
func allocateRegisters(function *ir.Function) error {
	var variables []reg.ID
	overlapping := map[reg.ID][]reg.ID{}
	for _, i := range function.Instructions() {
		for _, written := range i.OutputRegisters() {
			variables = append(variables, written.ID())
			for live := range i.LiveOut.OfKind(written.Kind()) {
				overlapping[live], overlapping[written.ID()] = append(overlapping[live], written.ID()), append(overlapping[written.ID()], live)
			}
		}
	}
	function.Allocation = reg.NewEmptyAllocation()
	for _, variable := range variables {
		if _, done := function.Allocation[variable]; done {
			continue
		}
		free := slices.DeleteFunc(usableRegisters(variable.Kind()), func(r reg.ID) bool {
			return slices.ContainsFunc(overlapping[variable], func(other reg.ID) bool { return function.Allocation.LookupDefault(other) == r })
		})
		if len(free) == 0 {
			return fmt.Errorf("%s needs more registers than there are", function.Name)
		}
		function.Allocation[variable] = free[0]
	}
	return nil
}

// usableRegisters has x86's frame pointer last, because a function that uses it must save it.
func usableRegisters(kind reg.Kind) (usable []reg.ID) {
	for _, r := range reg.FamilyOfKind(kind).Registers() {
		absent := kind == reg.KindVector && int(r.PhysicalIndex()) >= set.registers
		if !absent && r.Info()&(reg.Restricted|reg.BasePointer) == 0 && !slices.Contains(usable, r.ID()) {
			usable = append(usable, r.ID())
		}
	}
	if kind == reg.KindGP {
		usable = append(usable, reg.RBP.ID())
	}
	return usable
}
