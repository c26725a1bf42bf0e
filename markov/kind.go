package markov

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/fault"
)

// Kind says what the entries of a matrix are.
type Kind string

// The kinds of matrix.
const (
	// Detect picks Rates if the diagonal has a negative entry, Transitions if
	// the rows sum to 1 or 100, and Counts if every entry is a whole number,
	// but Weights for a graph's adjacency matrix.
	Detect Kind = ""
	// Transitions are probabilities or percentages. A row may miss its total by
	// up to 2%, as rounded figures do, and is scaled to meet it.
	Transitions Kind = "transitions"
	// Weights are any numbers of 0 or more. Each row is divided by its sum; an empty one is absorbing.
	Weights Kind = "weights"
	// Counts are weights that, if they are all whole, count observed moves. See [Estimate].
	Counts Kind = "counts"
	// Rates are those of a chain in continuous time. The diagonal is zero, or minus the rest of its row.
	Rates Kind = "rates"
)

const (
	// Sums that miss by less than exactSum pass in silence, and by less than roundedSum with a note.
	exactSum   = 1e-6
	roundedSum = 0.0201
	// sumRounding is a miss that dividing by the sum would not mend.
	sumRounding = 5e-16
	// stepsPerJump is how finely continuous time is cut: the least number of steps in a mean stay.
	stepsPerJump = 1 << 24
)

// The usual mistakes in a matrix, which the errors of [New] match.
var (
	ErrTransposed = errors.New("rows must be the states moved from, so transpose the matrix")
	ErrKind       = errors.New("mend it, or say what the entries are")
)

// interpret checks the rows against their kind, scales them, and sets the chain's stays.
func (r *rows) interpret(kind Kind) error {
	err := r.checkEntries()
	if err != nil {
		return err
	}
	negative := slices.IndexFunc(r.diagonal, func(d float64) bool { return d < 0 })
	totals := floats.AddTo(make([]float64, r.Order()), r.away, r.diagonal)
	switch {
	case kind == Rates || kind == Detect && negative >= 0:
		return r.asRates()
	case !slices.Contains([]Kind{Detect, Transitions, Counts, Weights}, kind):
		return fault.Invalid("the kind %q is none of %s, %s, %s and %s", kind, Transitions, Counts, Weights, Rates)
	case negative >= 0:
		return fault.Invalid("row %s has the negative entry %g, which %s cannot have", r.chain.Name(negative), r.diagonal[negative], kind)
	case kind == Detect || kind == Transitions:
		if kind, err = r.checkTotals(totals, kind == Detect); err != nil {
			return err
		}
	}
	if kind == Counts && r.areWhole() && floats.Sum(totals) > 0 {
		r.counts = totals
	}
	r.normalize(totals)
	return nil
}

func (r *rows) areWhole() bool {
	fraction := func(x float64) bool { return x != math.Trunc(x) }
	return !slices.ContainsFunc(r.weights, fraction) && !slices.ContainsFunc(r.diagonal, fraction)
}

// isAdjacency reports whether whole entries are 0 or 1, with as many in each row as in its column.
func (r *rows) isAdjacency(totals, columns []float64) bool {
	return slices.Max(r.diagonal) <= 1 && !slices.ContainsFunc(r.weights, func(x float64) bool { return x > 1 }) &&
		slices.Equal(totals, columns) && slices.Max(r.diagonal) == slices.Min(r.diagonal)
}

// farthest returns the sum that lies farthest from total, and by what share it misses.
func farthest(sums []float64, total float64) (index int, miss float64) {
	for i, sum := range sums {
		if off := math.Abs(sum/total - 1); off > miss {
			index, miss = i, off
		}
	}
	return index, miss
}

// checkTotals returns the kind that the rows' sums allow.
func (r *rows) checkTotals(totals []float64, mayBeCounts bool) (Kind, error) {
	total := 1.0
	if floats.Sum(totals) > 10*float64(len(totals)) {
		total = 100
	}
	row, miss := farthest(totals, total)
	if miss <= exactSum {
		return Transitions, nil
	}
	columns := r.columnsAway()
	floats.Add(columns, r.diagonal)
	_, columnMiss := farthest(columns, total)
	sum := fmt.Sprintf("row %s sums to %.7g", r.chain.Name(row), totals[row])
	switch whole := mayBeCounts && r.areWhole(); {
	case columnMiss <= exactSum || columnMiss <= roundedSum && miss > roundedSum:
		return "", fault.Invalid("%s, while every column sums to %g: %w", sum, total, ErrTransposed)
	case whole && r.isAdjacency(totals, columns):
		r.chain.note("the entries were read as the edges of a graph, and each row was divided by its sum")
		return Weights, nil
	case whole:
		r.chain.note("the entries were read as counts of observed moves, and each row was divided by its sum")
		return Counts, nil
	case miss <= roundedSum:
		r.chain.note("%s; rows were scaled to sum to 1", sum)
		return Transitions, nil
	}
	return "", fault.Invalid("%s, not %g; %w", sum, total, ErrKind)
}

func (r *rows) columnsAway() []float64 {
	sums := make([]float64, r.Order())
	for i := range sums {
		for e, j := range r.Edges(i) {
			sums[j] += r.weights[e]
		}
	}
	return sums
}

func (r *rows) normalize(totals []float64) {
	r.chain.stay = r.diagonal
	var empty []int
	for i, total := range totals {
		if total == 0 {
			r.diagonal[i], empty = 1, append(empty, i)
			continue
		}
		if math.Abs(total-1) <= sumRounding {
			continue
		}
		r.diagonal[i] /= total
		row := r.Row(r.weights, i)
		if r.Full() && total > leastMass {
			floats.Scale(1/total, row)
		} else {
			for k := range row {
				row[k] /= total
			}
		}
		r.sum(i, row)
	}
	if empty != nil {
		r.chain.note("state %s%s made absorbing, for want of any recorded move", r.chain.Name(empty[0]), andMore(len(empty)-1, "was", "were"))
	}
}

// unbalanced returns the diagonal entry that is farthest from minus the given sum, and by what share.
func (r *rows) unbalanced(away []float64) (index int, miss float64) {
	for i, d := range r.diagonal {
		if off := math.Abs(away[i]+d) / max(away[i], math.Abs(d)); off > miss {
			index, miss = i, off
		}
	}
	return index, miss
}

func (r *rows) asRates() error {
	c, away := r.chain, r.away
	if row, miss := r.unbalanced(away); miss > exactSum && floats.Norm(r.diagonal, 1) > 0 {
		sum := fmt.Sprintf("row %s has %g on its diagonal and sums to %.7g", c.Name(row), r.diagonal[row], away[row]+r.diagonal[row])
		if _, columnMiss := r.unbalanced(r.columnsAway()); columnMiss <= exactSum {
			return fault.Invalid("%s, while every column sums to 0: %w", sum, ErrTransposed)
		}
		if negative := floats.MinIdx(r.diagonal); miss > roundedSum && r.diagonal[negative] < 0 && r.diagonal[row] > 0 {
			return fault.Invalid("row %s has the negative entry %g, which only rates may have, but %s, not 0", c.Name(negative), r.diagonal[negative], sum)
		} else if miss > roundedSum {
			return fault.Invalid("%s; a row of rates sums to 0, and a row of probabilities has no negative entry; %w", sum, ErrKind)
		}
		c.note("%s; the diagonal was set to make each row sum to 0", sum)
	}
	_, exponent := math.Frexp(max(slices.Max(away), 1e-290))
	c.continuous, c.step, c.stay = true, math.Ldexp(1.0/stepsPerJump, -exponent), r.diagonal
	for i, rate := range away {
		c.stay[i] = 1 - rate*c.step
	}
	return nil
}
