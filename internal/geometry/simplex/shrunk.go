package simplex

import (
	"cmp"
	"math"
	"slices"
)

// Shrunk is a smaller problem with the same points as another, whatever the cost.
//
// Only rules that involve no constant are used, since these cannot turn a sum that
// should cancel into a limit: columns that signs force to zero go; a row with one term
// becomes limits; a balance of two terms joins their columns; and rows go that signs
// or a row on the same two columns imply. A metabolic model keeps about a third.
type Shrunk struct {
	Problem
	// Images says what has become of each variable of the original.
	Images []Image
}

// Image says that a variable is Scale times one of a [Shrunk] problem. Variable is
// [Zero] or [Dropped] if there is none.
type Image struct {
	Variable int
	Scale    float64
}

const (
	// Zero marks a variable that can only be zero. Its Scale is zero too.
	Zero = -1
	// Dropped marks a row that the others imply.
	Dropped = -2
	// joining marks a row that joined two columns.
	joining = -3
)

// limits returns the limits on the image that hold the variable within its own.
func (i Image) limits(lower, upper float64) (float64, float64) {
	if i.Scale < 0 {
		lower, upper = upper, lower
	}
	return lower / i.Scale, upper / i.Scale
}

// SetLimits gives a solver of the smaller problem new limits for the original's first
// variables. These must include all columns, and allow no sign that the old ones did not.
func (s *Shrunk) SetLimits(solver *Solver, lower, upper []float64) {
	limits, given := make([][2]float64, len(s.Lower)), make([]bool, len(s.Lower))
	for j := range lower {
		image := s.Images[j]
		if k := image.Variable; k >= 0 {
			least, most := image.limits(lower[j], upper[j])
			if given[k] {
				least, most = max(least, limits[k][0]), min(most, limits[k][1])
			}
			limits[k], given[k] = [2]float64{least, most}, true
			solver.SetLimits(k, least, most)
		}
	}
}

// Value returns a variable of the original at the optimum of the smaller problem, or zero
// if it has no image.
func (s *Shrunk) Value(solver *Solver, j int) float64 {
	if image := s.Images[j]; image.Variable >= 0 {
		return image.Scale * solver.Value(image.Variable)
	}
	return 0
}

// Presses reports whether a variable of the original is at a limit, beyond which the cost
// would go on falling in the given direction.
func (s *Shrunk) Presses(solver *Solver, j int, direction, limit float64) bool {
	image := s.Images[j]
	return image.Variable >= 0 && solver.Value(image.Variable) == limit/image.Scale && direction*image.Scale*solver.Reduced(image.Variable) < 0
}

// Cost returns a cost on the original's columns as one on the smaller problem's.
func (s *Shrunk) Cost(cost []float64) []float64 {
	summed, sizes := make([]float64, s.A.Columns()), make([]float64, s.A.Columns())
	for j, c := range cost {
		if image := s.Images[j]; image.Variable >= 0 {
			summed[image.Variable] += c * image.Scale
			sizes[image.Variable] += math.Abs(c * image.Scale)
		}
	}
	for j, c := range summed {
		if math.Abs(c) <= cancelled/10*sizes[j] {
			summed[j] = 0
		}
	}
	return summed
}

// Lift returns a solver of the original problem, in the basis that matches that of a
// solver of the smaller one. Columns that can only be zero are held there.
func (s *Shrunk) Lift(original Problem, small *Solver) *Solver {
	full, basic := New(original), make([]bool, len(s.Images))
	// One of the variables that are joined to a resting one rests: the nearest to a limit.
	resting, gap := slices.Repeat([]int{-1}, len(s.Lower)), make([]float64, len(s.Lower))
	for j, image := range s.Images {
		basic[j] = image.Variable != joining && (image.Variable != Zero || j >= original.A.Columns())
		if image.Variable == Zero && !basic[j] {
			full.SetLimits(j, 0, 0)
		}
		k := image.Variable
		if k < 0 || small.Basic(k) {
			continue
		}
		value := small.Value(k) * image.Scale
		limit := slices.MinFunc([]float64{original.Lower[j], original.Upper[j]}, func(a, b float64) int {
			return cmp.Compare(math.Abs(a-value), math.Abs(b-value))
		})
		if distance := math.Abs((limit - value) / image.Scale); resting[k] < 0 || distance < gap[k] {
			resting[k], gap[k] = j, distance
		}
		if math.Abs(limit-value) <= touching*math.Abs(value) {
			value = limit
		}
		full.Place(j, value)
	}
	for _, j := range resting {
		if j >= 0 {
			basic[j] = false
		}
	}
	full.SetBasis(basic)
	return full
}
