package normal

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

func (l *Law) singularNote() string {
	return fmt.Sprintf("the covariance is singular: it has rank %d in %d variables", l.Rank(), len(l.mean))
}

// tied copies a system, and adds the ties that its own equalities do not state. If both
// were kept, round-off would make them cut each other at a random angle. For the same
// reason it lifts the limits of other rows that always hold.
func (l *Law) tied(system *polytope.System, ties [][]polytope.Term) (*polytope.System, error) {
	copied := *system
	copied.Rows, copied.Notes = slices.Clone(system.Rows), append(slices.Clip(system.Notes), l.singularNote())
	e := l.newEqualities(ties)
	for _, c := range constraintsOf(system) {
		sure, err := e.add(l.project(c))
		if err != nil {
			return nil, err
		}
		if sure && c.row >= 0 && c.Lower != c.Upper {
			copied.Rows[c.row].Lower, copied.Rows[c.row].Upper = math.Inf(-1), math.Inf(1)
		}
	}
	for t, terms := range ties {
		if e.stated[t] == nil {
			mean, _ := l.meanOf(terms)
			name := "the covariance's tie of " + system.Variables[terms[len(terms)-1].Variable].Name
			copied.Rows = append(copied.Rows, polytope.Row{Name: name, Terms: terms, Lower: mean, Upper: mean})
		}
	}
	return &copied, nil
}

// equalities sorts a system's equalities into those that condition a singular law and
// those that repeat its ties. A sum is a product with z plus multiples of the ties,
// and its vector holds the one and then the others.
type equalities struct {
	rank int
	// tieOf gives a tied variable's tie, and units the scale of each tie.
	tieOf map[int]int
	units []float64
	// conditions are orthonormal in z. The mean of each is the value that it must take.
	conditions []projection
	// stated[t] is the combination of ties that stands for tie t, if any. They are in
	// echelon form, in the given order.
	stated [][]float64
	order  []int
}

func (l *Law) newEqualities(ties [][]polytope.Term) *equalities {
	e := &equalities{rank: l.Rank(), tieOf: map[int]int{}, stated: make([][]float64, len(ties))}
	for t, terms := range ties {
		last := terms[len(terms)-1:]
		_, sd := l.root.project(last)
		e.tieOf[last[0].Variable], e.units = t, append(e.units, cmp.Or(sd, 1))
	}
	return e
}

// add reports whether the law and the earlier equalities leave a constraint's sum no variance.
func (e *equalities) add(p projection) (sure bool, err error) {
	vector := slices.Concat(p.normal, make([]float64, len(e.units)))
	for _, term := range p.Terms {
		if t, isTied := e.tieOf[term.Variable]; isTied {
			vector[e.rank+t] += term.Coefficient * e.units[t]
		}
	}
	for _, condition := range e.conditions {
		along := simd.Dot64(vector[:e.rank], condition.normal)
		simd.AddScaled64(vector, -along, condition.normal)
		p.mean += along * condition.mean
	}
	if sd := floats.Norm(vector[:e.rank], 2); sd > p.noise {
		if p.Lower == p.Upper {
			floats.Scale(1/sd, vector)
			e.conditions = append(e.conditions, projection{normal: vector, mean: (p.Lower - p.mean) / sd})
		}
		return false, nil
	}
	if p.Lower == p.Upper {
		e.state(vector[e.rank:], p.noise)
	}
	return true, p.checkSure()
}

// state lets a combination of ties stand for the one that it has most of, unless it follows from earlier ones.
func (e *equalities) state(combination []float64, noise float64) {
	for _, t := range e.order {
		simd.AddScaled64(combination, -combination[t]/e.stated[t][t], e.stated[t])
		combination[t] = 0
	}
	most := floats.Norm(combination, math.Inf(1))
	if t := slices.IndexFunc(combination, func(x float64) bool { return math.Abs(x) == most }); most > noise {
		e.stated[t], e.order = combination, append(e.order, t)
	}
}
