package simplex

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
)

// Shares of the terms that a number is the sum of.
const (
	// roundOff is what storing the data as float64 explains. A violation below it is
	// not worth a pivot.
	roundOff = 1e-15
	// cancelled is what arithmetic on the data, or printing it, may have left of a zero.
	cancelled = 1e-13
	// touching is the most by which constraints can miss each other and still meet.
	touching = 1e-11
	// resolved is the share of a vector's largest entry to which it is refined.
	resolved = 1e-24
)

// refined is a vector with a double-double for each variable: values that meet
// A x = 0, or reduced costs c − Aᵀy that are zero on the basis.
type refined struct {
	of []dd.Float
	// terms holds the sum of the sizes of the terms: of each row for values, and of each
	// variable for reduced costs.
	terms []float64
	// noise bounds what refinement has left unsettled, and size is the largest entry, or 1.
	noise, size float64
}

func (r *refined) reset(variables, terms int) {
	r.of, r.terms = slices.Grow(r.of[:0], variables)[:variables], slices.Grow(r.terms[:0], terms)[:terms]
	clear(r.of)
	clear(r.terms)
	r.noise, r.size = math.Inf(1), 1
}

// settle notes a correction, and reports whether another would be of no use.
func (r *refined) settle(correction []entry) bool {
	largest := 0.0
	for _, e := range correction {
		if size := math.Abs(e.Value); !(size <= largest) {
			largest = size
		}
	}
	stuck := !(largest < r.noise/4)
	r.size = max(r.size, largest)
	r.noise = max(largest, resolved*r.size)
	return stuck || largest <= resolved*r.size
}

func (r *refined) accurate() bool { return r.noise <= 1e-17*r.size }

// refineValues corrects the basic entries of x until A x = 0.
func (s *Solver) refineValues(x *refined) {
	defer func() { s.factors.Negligible = s.pivot * shrinkage }()
	s.factors.Negligible = resolved * 1e-8
	sums := s.sums[:s.height]
	for j, value := range x.of {
		s.addColumn(sums, int32(j), value)
		if size := math.Abs(value.Hi); size > x.size {
			x.size = size
		}
	}
	for settled := false; !settled; {
		s.input = s.input[:0]
		for i, sum := range sums {
			if missed := sum.Hi + sum.Lo; missed != 0 {
				s.input = append(s.input, entry{At: int32(i), Value: -missed})
			}
		}
		s.output = s.factors.Solve(s.output[:0], s.input)
		settled = x.settle(s.output)
		for _, e := range s.output {
			if x.of[e.At] = x.of[e.At].Add(dd.Of(e.Value)); !settled {
				s.addColumn(sums, e.At, dd.Of(e.Value))
			}
		}
	}
	clear(sums)
	for j, value := range x.of {
		if math.Abs(value.Hi) > x.noise {
			for _, e := range s.columnSizes.Line(int32(j)) {
				x.terms[e.At] += math.Abs(e.Value * value.Hi)
			}
		} else if s.variables[j].basic {
			x.of[j] = dd.Float{}
		}
	}
}

func (m *model) addColumn(sums []dd.Sum, j int32, multiple dd.Float) {
	if multiple.Hi != 0 {
		for _, e := range m.columns.Line(j) {
			sums[e.At] = sums[e.At].Add(dd.Scaled(multiple, e.Value))
		}
	}
}

// refinePrices subtracts multiples of the rows from the costs d until they are zero
// on the basis.
func (s *Solver) refinePrices(d *refined) {
	defer func() { s.factors.Negligible = s.pivot * shrinkage }()
	s.factors.Negligible = resolved * 1e-8
	for j, cost := range d.of {
		s.sums[j], d.terms[j] = dd.Sum(cost), math.Abs(cost.Hi)
	}
	for settled := false; !settled; {
		s.input = s.input[:0]
		for j, sum := range s.sums {
			if missed := sum.Hi + sum.Lo; missed != 0 && s.variables[j].basic {
				s.input = append(s.input, entry{At: int32(j), Value: -missed})
			}
		}
		s.output = s.factors.SolveTransposed(s.output[:0], s.input)
		if settled = d.settle(s.output); settled {
			break
		}
		for _, y := range s.output {
			sizes := s.rowSizes.Line(y.At)
			for k, e := range s.rows.Line(y.At) {
				s.sums[e.At] = s.sums[e.At].Add(dd.Scaled(dd.Of(y.Value), e.Value))
				d.terms[e.At] += math.Abs(y.Value * sizes[k].Value)
			}
		}
	}
	for j, sum := range s.sums {
		if d.of[j] = sum.Total(); s.variables[j].basic || math.Abs(d.of[j].Hi) <= d.noise {
			d.of[j] = dd.Float{}
		}
	}
	clear(s.sums)
}

// refine works out the values and reduced costs in double-double.
func (s *Solver) refine(ctx context.Context) error {
	if err := s.factor(ctx); err != nil {
		return err
	}
	s.point.reset(len(s.variables), s.height)
	s.prices.reset(len(s.variables), len(s.variables))
	for j := range s.variables {
		if v := &s.variables[j]; !v.basic {
			s.point.of[j] = dd.Of(v.value)
		}
		if s.prices.of[j] = dd.Of(s.cost[j]); s.shifts[j] != 0 {
			s.prices.of[j] = s.prices.of[j].Add(dd.Of(s.shifts[j]))
		}
	}
	s.refineValues(&s.point)
	s.refinePrices(&s.prices)
	for j := range s.variables {
		s.variables[j].value, s.variables[j].reduced = s.point.of[j].Hi, s.prices.of[j].Hi
	}
	return nil
}

// doubt returns how far a refined number can move if each datum changes by a share
// of itself, given the rate at which it follows each sum.
func (r *refined) doubt(rates []entry, share float64) float64 {
	sum, reach := 0.0, 1.0
	for _, e := range rates {
		sum += math.Abs(e.Value) * r.terms[e.At]
		reach += math.Abs(e.Value) * 1e-6
	}
	return share*sum + 2*r.noise*reach
}

// doubtOfValue is the doubt about a basic entry of x.
func (s *Solver) doubtOfValue(x *refined, j int32, share float64) float64 {
	s.output = s.factors.SolveTransposed(s.output[:0], []entry{{At: j, Value: 1}})
	return x.doubt(s.output, share)
}

// doubtOfPrice is the doubt about an entry of d that is not basic.
func (s *Solver) doubtOfPrice(d *refined, j int32, share float64) float64 {
	s.output = s.factors.Solve(s.output[:0], s.columns.Line(j))
	return d.doubt(s.output, share) + share*d.terms[j]
}

// audit returns, for a refined basis, the greatest violations of a limit and of a
// reduced cost's sign that round-off does not explain.
func (s *Solver) audit(ctx context.Context) (primal, dual float64, err error) {
	if !s.point.accurate() || !s.prices.accurate() {
		s.factored = false
		if err := s.refine(ctx); err != nil {
			return 0, 0, err
		}
		if !s.point.accurate() || !s.prices.accurate() {
			return 0, 0, ErrPrecision
		}
	}
	for j := range int32(len(s.variables)) {
		if v := &s.variables[j]; v.basic {
			if off := v.outside(); off > v.excused && off > primal && !v.excuse(off, s.doubtOfValue(&s.point, j, roundOff)) {
				primal = off
			}
		} else if off := v.gain(); off > v.excused && off > dual &&
			!v.excuse(off, roundOff*s.prices.terms[j]) && !v.excuse(off, s.doubtOfPrice(&s.prices, j, roundOff)) {
			dual = off
		}
	}
	return primal, dual, nil
}

// excuse lets a violation stand if it is within doubt, and reports whether it is.
func (v *variable) excuse(violation, doubt float64) bool {
	if violation <= doubt {
		v.excused = min(4*violation, 2*doubt)
	}
	return violation <= doubt
}

// sharpen makes fresh factors and refined values, on which a doubtful step is decided.
func (s *Solver) sharpen(ctx context.Context) error {
	s.factored = s.factored && s.factors.Exchanges() == 0
	return s.refine(ctx)
}

// entries appends the entries of r that are not zero and pass a test, times a sign.
func (r *refined) entries(dst []entry, sign float64, keep func(j int32) bool) []entry {
	for j, value := range r.of {
		if value.Hi != 0 && keep(int32(j)) {
			dst = append(dst, entry{At: int32(j), Value: sign * value.Hi})
		}
	}
	return dst
}

func remove(vector []entry, at int32) []entry {
	return slices.DeleteFunc(vector, func(e entry) bool { return e.At == at })
}
