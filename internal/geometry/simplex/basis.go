package simplex

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

// factor readies the factors and the pricer. It replaces any dependent columns of the
// basis by rows' variables.
func (s *Solver) factor(ctx context.Context) error {
	for attempt := 0; !s.factored; attempt++ {
		dependent, uncovered, err := s.factors.Factor(ctx, s.listBasis())
		if err != nil {
			return err
		}
		if attempt > s.height {
			return ErrPrecision
		}
		for _, j := range dependent {
			v := &s.variables[j]
			v.basic, v.value, v.excused = false, v.within(v.value), 0
		}
		for _, i := range uncovered {
			v := &s.variables[s.firstRow+int(i)]
			v.basic, v.rowWeight, v.excused = true, 1, 0
		}
		s.factored = dependent == nil
	}
	if s.factors.Entries() > s.mostFill {
		return ErrFill
	}
	for j := range s.variables {
		s.pricer.set(int32(j), !s.variables[j].basic && s.lower[j] < s.upper[j])
	}
	return nil
}

// listBasis returns the basic variables, making them as many as the rows.
func (s *Solver) listBasis() []int32 {
	s.basis = s.basis[:0]
	for j := range s.variables {
		if v := &s.variables[j]; v.basic && len(s.basis) == s.height {
			v.basic, v.value = false, v.within(v.value)
		} else if v.basic {
			s.basis = append(s.basis, int32(j))
		}
	}
	for j := s.firstRow; len(s.basis) < s.height; j++ {
		if v := &s.variables[j]; !v.basic {
			v.basic, s.basis = true, append(s.basis, int32(j))
		}
	}
	return s.basis
}

// refresh works out the values and reduced costs afresh, and refines them if careful.
func (s *Solver) refresh(ctx context.Context) error {
	if s.careful {
		return s.refine(ctx)
	}
	if err := s.factor(ctx); err != nil {
		return err
	}
	s.factors.Negligible = 0
	s.computeValues()
	s.computePrices()
	s.allowForNoise()
	return nil
}

// allowForNoise keeps the tolerances above the error of the largest numbers.
func (s *Solver) allowForNoise() {
	s.primal, s.dual, s.factors.Negligible = firstTolerances.primal, firstTolerances.dual, s.pivot*shrinkage
	for j := range s.variables {
		v := &s.variables[j]
		if noise := roundOff * math.Abs(v.value); noise > s.primal {
			s.primal = noise
		}
		if noise := roundOff * math.Abs(v.reduced); noise > s.dual && s.pricer.priced[j] {
			s.dual = noise
		}
	}
}

func (s *Solver) computeValues() {
	input := s.input[:0]
	for j := range s.variables {
		if v := &s.variables[j]; v.basic {
			v.value = 0
		} else if v.value != 0 {
			input = s.appendColumn(input, int32(j), v.value)
		}
	}
	s.input = input
	s.follow(input)
}

func (m *model) appendColumn(dst []entry, j int32, multiple float64) []entry {
	for _, e := range m.columns.Line(j) {
		dst = append(dst, entry{At: e.At, Value: multiple * e.Value})
	}
	return dst
}

// follow moves the basic variables to make up for a change in the rows' sums, and
// leaves their moves in s.output.
func (s *Solver) follow(change []entry) {
	s.output = s.factors.Solve(s.output[:0], change)
	for _, e := range s.output {
		s.variables[e.At].value -= e.Value
	}
}

func (s *Solver) computePrices() {
	s.input = s.input[:0]
	for j := range s.variables {
		v := &s.variables[j]
		if v.reduced = s.cost[j] + s.shifts[j]; v.basic && v.reduced != 0 {
			s.input = append(s.input, entry{At: int32(j), Value: v.reduced})
			v.reduced = 0
		}
	}
	s.output = s.factors.SolveTransposed(s.output[:0], s.input)
	s.row = s.pricer.combine(s.row[:0], s.output, s.byVariable, 0)
	for _, e := range s.row {
		s.variables[e.At].reduced -= e.Value
	}
}

// tableauRow sets s.inverseRow and s.row to a basic variable's rows of B⁻¹ and B⁻¹A.
func (s *Solver) tableauRow(j int32) {
	s.inverseRow = s.factors.SolveLeaving(s.inverseRow[:0], j)
	s.row = s.pricer.combine(s.row[:0], s.inverseRow, s.byVariable, s.factors.Negligible)
}

func valueAt(vector []entry, at int32) float64 {
	for _, e := range vector {
		if e.At == at {
			return e.Value
		}
	}
	return 0
}

// agree reports whether a pivot came out alike from its row and from its column.
func agree(a, b float64) bool { return math.Abs(a-b) <= 1e-7*math.Abs(a) }

// exchange swaps two variables in the basis. The factors follow if the pivot is
// trusted; s.factored says whether they did.
func (s *Solver) exchange(leaving, entering int32, pivot float64, trusted bool) {
	out, in := &s.variables[leaving], &s.variables[entering]
	out.basic, out.excused = false, 0
	in.basic, in.excused, in.reduced = true, 0, 0
	s.pricer.set(entering, false)
	s.pricer.set(leaving, s.lower[leaving] < s.upper[leaving])
	s.factored = trusted && s.factors.Exchange(leaving, entering, pivot)
}

// tick counts a step, and says why to stop, if there is cause.
func (s *Solver) tick(ctx context.Context) error {
	if s.Pivots++; s.Pivots > s.pivotLimit {
		return ErrPrecision
	}
	return ctx.Err()
}

// patience is the number of steps in a row that may lead nowhere before ties are broken.
const patience = 10

// noteStep counts the steps that lead nowhere. Once a method has stalled, it stays so.
func (s *Solver) noteStep(moved bool) {
	if !moved {
		s.stalled++
	} else if s.stalled < patience {
		s.stalled = 0
	}
}

// perturbation returns a random amount, well above a tolerance, that breaks a tie.
func (s *Solver) perturbation(tolerance, size float64) float64 {
	return 100 * tolerance * (1 + math.Abs(size)/16) * (1 + float64(s.random.Uint64()>>11)/(1<<53))
}

// list makes a variable a candidate.
func (s *Solver) list(j int32) {
	if v := &s.variables[j]; !v.listed {
		v.listed, s.candidates = true, append(s.candidates, j)
	}
}

// listAll makes the basic variables the candidates, or else the others.
func (s *Solver) listAll(basic bool) {
	s.candidates = s.candidates[:0]
	for j := range s.variables {
		v := &s.variables[j]
		if v.listed = v.basic == basic && (basic || s.pricer.priced[j]); v.listed {
			s.candidates = append(s.candidates, int32(j))
		}
	}
}

// pricer holds the matrix by rows, with the entries of variables that may enter the
// basis at the front of each.
type pricer struct {
	*model
	entries []pricedEntry
	end     []int32 // of each row's front
	place   []int32 // in entries, of each entry of the columns
	priced  []bool
	touched []uint64
}

type pricedEntry struct {
	variable, origin int32 // origin is its place among the entries of the columns
	value            float64
}

func newPricer(m *model) pricer {
	p := pricer{
		model: m, entries: make([]pricedEntry, len(m.columns.Entries)), end: make([]int32, m.height),
		place: make([]int32, len(m.columns.Entries)), priced: make([]bool, len(m.units)), touched: make([]uint64, (len(m.units)+63)/64),
	}
	copy(p.end, m.rows.Start)
	for j := range int32(len(m.units)) {
		for k := m.columns.Start[j]; k < m.columns.Start[j+1]; k++ {
			e := m.columns.Entries[k]
			p.entries[p.end[e.At]], p.place[k] = pricedEntry{j, k, e.Value}, p.end[e.At]
			p.end[e.At]++
		}
	}
	copy(p.end, m.rows.Start)
	return p
}

func (p *pricer) set(j int32, priced bool) {
	if p.priced[j] == priced {
		return
	}
	p.priced[j] = priced
	for k := p.columns.Start[j]; k < p.columns.Start[j+1]; k++ {
		end := &p.end[p.columns.Entries[k].At]
		from, to := p.place[k], *end
		if priced {
			*end++
		} else {
			*end, to = to-1, to-1
		}
		p.entries[from], p.entries[to] = p.entries[to], p.entries[from]
		p.place[p.entries[from].origin], p.place[k] = from, to
	}
}

// combine appends the weighted sum of some rows, in the order of the variables and without
// negligible entries. Those are many, and so are passed over without a branch.
func (p *pricer) combine(dst, weights []entry, sum []float64, negligible float64) []entry {
	touched := p.touched
	for _, w := range weights {
		for _, e := range p.entries[p.rows.Start[w.At]:p.end[w.At]] {
			sum[e.variable] += w.Value * e.value
			touched[e.variable>>6] |= 1 << (e.variable & 63)
		}
	}
	kept := len(dst)
	dst = slices.Grow(dst, len(sum))[:kept+len(sum)]
	for word, set := range touched {
		for touched[word] = 0; set != 0; set &= set - 1 {
			j := int32(word<<6 | bits.TrailingZeros64(set))
			dst[kept] = entry{At: j, Value: sum[j]}
			kept += int(math.Float64bits(negligible-math.Abs(sum[j])) >> 63)
			sum[j] = 0
		}
	}
	return dst[:kept]
}
