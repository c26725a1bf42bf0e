package markov

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
)

// laws is a matrix whose rows are laws on the states: rows itself, or mix·rows
// where that is far smaller. A power of a slow chain has low rank long before it has mixed.
type laws struct {
	mix, rows dense.Matrix
	// slack bounds the 1-norm error that the factored form has put into any row.
	slack float64
}

func (l laws) factored() bool { return l.mix.Cols > 0 }

// keep returns the laws in the given rows.
func (l laws) keep(rows []int) laws {
	from := &l.rows
	if l.factored() {
		from = &l.mix
	}
	if len(rows) < from.Rows {
		kept := dense.New(len(rows), from.Cols)
		for k, i := range rows {
			copy(kept.Row(k), from.Row(i))
		}
		*from = kept
	}
	return l
}

// ladder holds the powers P, P², P⁴ and so on.
type ladder struct {
	*analysis
	rungs []laws
	// whole is the dense form of the first factored rung, whose level is wholeLevel.
	whole      laws
	wholeLevel int
	// factorFrom is the first level at which to look for low rank.
	factorFrom      int
	probes, scratch dense.Matrix
	ones            []float64
}

const (
	// statesPerProbe sets the largest rank that is looked for, of which spareProbes are a margin.
	statesPerProbe = 20
	spareProbes    = 4
	// maxSlack is the error, as a share of epsilon, past which factored rungs are squared afresh.
	maxSlack = 1e-10
	// ladderBytes limits the rungs of a chain whose mixing time is astronomical.
	ladderBytes = 2 << 30
)

func (a *analysis) newLadder() *ladder {
	c, n := a.chain, a.chain.States()
	p := dense.New(n, n)
	for i, stay := range c.stay {
		row, out := p.Row(i), c.moves.Row(c.moves.Out, i)
		for k, j := range c.moves.Neighbours(i) {
			row[j] = out[k] * c.step
		}
		row[i] = stay
	}
	l := &ladder{analysis: a, rungs: []laws{{rows: p}}, probes: dense.New(n/statesPerProbe, n), ones: slices.Repeat([]float64{1}, n)}
	if c.continuous {
		l.factorFrom = int(math.Log2(stepsPerJump))
	}
	rng := random.New(0)
	for k := range l.probes.Rows {
		for j := range n {
			l.probes.Set(k, j, rng.NormFloat64())
		}
	}
	return l
}

// levels returns how many rungs there is room for.
func (l *ladder) levels() int {
	n := float64(l.chain.States())
	return int(min(1000, max(40, ladderBytes/(8*n*n))))
}

// rung returns P to the power 2^level.
func (l *ladder) rung(level int) (laws, error) {
	for len(l.rungs) <= level {
		top := l.rungs[len(l.rungs)-1]
		next := l.times(top, top)
		if err := l.ctx.Err(); err != nil {
			return laws{}, err
		}
		if next.slack > maxSlack*l.Epsilon {
			l.factorFrom, l.rungs = len(l.rungs), append(l.rungs[:l.wholeLevel], l.whole)
			continue
		}
		if !next.factored() && len(l.rungs) >= l.factorFrom {
			l.whole, l.wholeLevel, next = next, len(l.rungs), l.factor(next)
		}
		l.rungs = append(l.rungs, next)
	}
	return l.rungs[level], nil
}

// product works on a band of rows at a time, and leaves the rest at zero once the context ends.
func (l *ladder) product(a, b dense.Matrix) dense.Matrix {
	const bandWork = 8e9
	c, band := dense.New(a.Rows, b.Cols), 1+int(bandWork/float64(a.Cols*b.Cols))
	for first := 0; first < a.Rows && l.ctx.Err() == nil; first += band {
		rows := min(band, a.Rows-first)
		dense.Gemm(l.Threads, 1, a.View(first, 0, rows, a.Cols), b, 1, c.View(first, 0, rows, c.Cols))
	}
	return c
}

// times returns a·b. Dense rows are scaled back to a sum of one; with that, and
// with no negative term, a rare move keeps its accuracy through any number of squarings.
func (l *ladder) times(a, b laws) laws {
	c := laws{mix: a.mix, rows: b.rows, slack: a.slack + b.slack}
	switch {
	case a.factored() && b.factored():
		c.mix = l.product(a.mix, l.product(a.rows, b.mix))
	case b.factored():
		c.mix = l.product(a.rows, b.mix)
	default:
		c.rows = l.product(a.rows, b.rows)
		for i := 0; i < c.rows.Rows && !a.factored(); i++ {
			floats.Scale(1/simd.Dot64(c.rows.Row(i), l.ones), c.rows.Row(i))
		}
	}
	return c
}

// factor returns a square matrix in factored form, if random mixtures of its
// rows span all of them to rounding. Otherwise it returns the matrix as it is.
func (l *ladder) factor(p laws) laws {
	if l.probes.Rows <= 2*spareProbes {
		return p
	}
	basis := l.product(l.probes, p.rows)
	rank := 0
	for spare := 0; spare < spareProbes; rank++ {
		if rank == basis.Rows || l.ctx.Err() != nil {
			return p
		}
		if orthonormalize(basis, rank) < 1e-13 {
			spare++
		}
	}
	f := laws{rows: basis.View(0, 0, rank, basis.Cols)}
	f.mix = l.product(p.rows, f.rows.T())
	rebuilt := l.expand(f)
	for i := range rebuilt.Rows {
		f.slack = max(f.slack, simd.Distance64(rebuilt.Row(i), p.rows.Row(i))+1e-15)
	}
	if !(f.slack <= maxSlack*l.Epsilon/256) || l.ctx.Err() != nil {
		return p
	}
	return f
}

// orthonormalize makes row k a unit vector at right angles to those before it,
// or zero, and returns the share of its length that was left.
func orthonormalize(basis dense.Matrix, k int) (left float64) {
	row, left := basis.Row(k), 1.0
	scale := func() float64 {
		length := math.Sqrt(simd.Dot64(row, row))
		floats.Scale(1/max(length, leastMass), row)
		return length
	}
	scale()
	for pass := 0; ; pass++ {
		for i := range k {
			simd.AddScaled64(row, -simd.Dot64(row, basis.Row(i)), basis.Row(i))
		}
		share := scale()
		if left *= share; share > 0.5 {
			return left
		} else if pass == 2 {
			clear(row)
			return 0
		}
	}
}

// expand returns the laws as a dense matrix, which the next call may overwrite.
func (l *ladder) expand(p laws) dense.Matrix {
	if !p.factored() {
		return p.rows
	}
	if l.scratch.Rows == 0 {
		l.scratch = dense.New(p.rows.Cols, p.rows.Cols)
	}
	whole := l.scratch.View(0, 0, p.mix.Rows, p.rows.Cols)
	dense.Gemm(l.Threads, 1, p.mix, p.rows, 0, whole)
	return whole
}

// after returns the laws after a whole number of steps from the starting law, or from every state.
func (l *ladder) after(steps float64) (laws, error) {
	var p laws
	if l.Start != nil {
		p.rows = dense.Of(1, len(l.Start), l.Start)
	}
	for steps > 0 {
		level := math.Ilogb(steps)
		rung, err := l.rung(level)
		if err != nil {
			return p, err
		}
		if steps -= math.Ldexp(1, level); p.rows.Rows == 0 {
			p = rung
		} else {
			p = l.times(p, rung)
		}
	}
	if n := l.chain.States(); p.rows.Rows == 0 {
		p.rows = dense.New(n, n)
		for i := range n {
			p.rows.Set(i, i, 1)
		}
	}
	return p, l.ctx.Err()
}
