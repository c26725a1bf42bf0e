package sparse

import "github.com/carom-mc/carom/internal/simd"

// Pattern holds the places of a matrix's entries, in compressed rows. Their
// values lie in a slice beside it, so that several matrices can share one pattern.
type Pattern struct {
	Start []int // row i has the columns To[Start[i]:Start[i+1]], in rising order
	To    []int32
}

// Rows returns the number of rows.
func (p *Pattern) Rows() int { return len(p.Start) - 1 }

// Entries returns the number of entries.
func (p *Pattern) Entries() int { return len(p.To) }

// Neighbours returns the columns of row i.
func (p *Pattern) Neighbours(i int) []int32 { return p.To[p.Start[i]:p.Start[i+1]] }

// EndRow finishes the row that is being built.
func (p *Pattern) EndRow() { p.Start = append(p.Start, len(p.To)) }

// Transposed returns the pattern and values of the transpose of a matrix with
// the given number of columns.
func (p *Pattern) Transposed(columns int, values []float64) (Pattern, []float64) {
	next := make([]int, columns+2)
	for _, j := range p.To {
		next[j+2]++
	}
	for j := range columns {
		next[j+2] += next[j+1]
	}
	from, moved := simd.MakeAligned[int32](len(p.To)), simd.MakeAligned[float64](len(p.To))
	for i := range p.Rows() {
		row := values[p.Start[i]:]
		for k, j := range p.Neighbours(i) {
			at := next[j+1]
			from[at], moved[at], next[j+1] = int32(i), row[k], at+1
		}
	}
	return Pattern{next[:columns+1], from}, moved
}
