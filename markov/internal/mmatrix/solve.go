package mmatrix

import "github.com/carom-mc/carom/internal/simd"

// Solve overwrites x with A⁻¹·x.
func (f *Factors) Solve(x []float64) { f.solve(f.lower, f.upper, x) }

// SolveLeft overwrites x with x·A⁻¹.
func (f *Factors) SolveLeft(x []float64) { f.solve(f.upper, f.lower, x) }

func (f *Factors) solve(first, second, x []float64) {
	for state, rank := range f.plan.Rank {
		f.ranked[rank] = x[state]
	}
	f.forward(first, f.ranked)
	for rank, pivot := range f.pivots {
		f.ranked[rank] /= pivot
	}
	f.backward(second, f.ranked)
	for state, rank := range f.plan.Rank {
		x[state] = f.ranked[rank]
	}
}

// Most fronts have one pivot. They work on x itself, and the others on a dense copy.
func (f *Factors) forward(entries, x []float64) {
	for at := range f.plan.Fronts {
		front := &f.plan.Fronts[at]
		states := f.plan.NodesOf(front)
		if front.Pivots == 1 {
			value, column := x[states[0]], entries[:len(states)-1]
			for k, i := range states[1:] {
				x[i] += column[k] * value
			}
			entries = entries[len(column):]
			continue
		}
		local := f.gather(x, states)
		for k := range int(front.Pivots) {
			length := len(states) - k - 1
			simd.AddScaled64(local[k+1:], local[k], entries[:length])
			entries = entries[length:]
		}
		for k, i := range states {
			x[i] = local[k]
		}
	}
}

func (f *Factors) backward(entries, x []float64) {
	const fetchAhead = 1 << 14
	end, fetched := len(entries), len(entries)
	for at := len(f.plan.Fronts) - 1; at >= 0; at-- {
		front := &f.plan.Fronts[at]
		states := f.plan.NodesOf(front)
		if end -= front.Entries(); end < fetched {
			first := max(0, end-fetchAhead)
			// Fronts go down through memory, which the processor fetches slowly. So a stretch is read upwards first.
			f.local[0], fetched = simd.Dot64(entries[first:fetched], entries[first:fetched]), first
		}
		if front.Pivots > 1 {
			f.backwardDense(entries[end:], x, states, int(front.Pivots))
			continue
		}
		sum, row, rest := 0.0, entries[end:][:len(states)-1], states[1:]
		for k, i := range rest {
			sum += row[k] * x[i]
		}
		x[states[0]] += sum
	}
}

// backwardDense takes the part beyond the pivots first, in the order of memory.
func (f *Factors) backwardDense(entries, x []float64, states []int32, pivots int) {
	own, rest, at := x[states[0]:][:pivots], f.gather(x, states[pivots:]), 0
	for k := range own {
		own[k] += simd.Dot64(rest, entries[at+pivots-k-1:])
		at += len(states) - k - 1
	}
	for k := pivots - 1; k >= 0; k-- {
		at -= len(states) - k - 1
		own[k] += simd.Dot64(own[k+1:], entries[at:])
	}
}

func (f *Factors) gather(x []float64, states []int32) []float64 {
	local := f.local[:len(states)]
	for k, i := range states {
		local[k] = x[i]
	}
	return local
}
