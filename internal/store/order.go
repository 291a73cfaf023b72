package store

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// compareRuns is the order of Runs.
func compareRuns(a, b *Run) int {
	if order := cmp.Or(
		cmp.Compare(a.Algorithm, b.Algorithm),
		slices.Compare(a.Hidden, b.Hidden),
		cmp.Compare(a.Batch, b.Batch),
		cmp.Compare(b.Rate, a.Rate),
	); order != 0 {
		return order
	}
	ours, theirs := reflect.ValueOf(a.Setting), reflect.ValueOf(b.Setting)
	for i := range ours.NumField() {
		if order := compareValues(ours.Field(i), theirs.Field(i)); order != 0 {
			return order
		}
	}
	return cmp.Or(cmp.Compare(a.Trial, b.Trial), cmp.Compare(inexactDevice(a), inexactDevice(b)))
}

func compareValues(a, b reflect.Value) int {
	switch {
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

func inexactDevice(r *Run) string {
	if r.State.Inexact {
		return "on " + r.Device
	}
	return ""
}
