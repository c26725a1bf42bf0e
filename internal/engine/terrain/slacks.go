package terrain

import (
	"slices"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
)

// slacks are the forms that a density's formulas name and may have a pole at. A point
// holds their values after its variables, where round-off does not limit how small they are.
type slacks []*form

// withSlacks gives those forms their slots, and returns the density that reads them.
func (d Density) withSlacks(forms []*form, variables int) Density {
	const mostCreases = 256
	var named slacks
	var linear []expr.Linear
	creases := slices.DeleteFunc(slices.Clone(forms), func(f *form) bool { return f.role != creaseForm })
	for _, kept := range forms {
		for _, f := range append([]*form{kept}, kept.twins...) {
			same := func(other *form) bool { return other.Ratio(f.Linear) != 0 }
			if f.role != freeForm && (f.role == wallForm || len(creases) <= mostCreases) && slices.ContainsFunc(creases, same) && !slices.ContainsFunc(named, same) {
				f.slot, named, linear = variables+len(named), append(named, f), append(linear, f.Linear)
			}
		}
	}
	if named == nil {
		return d
	}
	exact := d.rewritten(func(f convex.Definition) convex.Definition {
		if value := f.Value; f.Formula != nil {
			f.Formula = f.Formula.WithSlacks(linear, variables)
			f.Value = f.Formula.Eval
		} else if value != nil {
			f.Value = func(x []float64) float64 { return value(x[:variables]) }
		}
		return f
	})
	d.slacks, d.log, d.envelope, d.base = named, exact.log, exact.envelope, exact.base
	return d
}

// extend adds the slots to a point, with the values that its variables give them.
func (s slacks) extend(x []float64) []float64 {
	for _, f := range s {
		x = append(x, f.at(x))
	}
	return x
}

func (f *form) hasSlot() bool { return f.slot > 0 || slices.ContainsFunc(f.twins, (*form).hasSlot) }

// setSlot gives the form an exact value in an extended point.
func (f *form) setSlot(x []float64, value float64) {
	if f.slot > 0 {
		x[f.slot] = value
	}
	for _, twin := range f.twins {
		twin.setSlot(x, value*twin.spread/f.spread)
	}
}
