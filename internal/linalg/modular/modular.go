// Package modular says whether linear equalities with rational coefficients agree, and
// finds their rank, by Gaussian elimination modulo a prime of 64 bits. The answers are
// those of exact arithmetic unless that prime divides a denominator or a pivot.
package modular

import (
	"math/big"
	"math/bits"
)

// prime is the greatest below 2⁶⁴.
const prime uint64 = 1<<64 - 59

// right is the key of an equality's right side.
const right = -1

// System is a growing set of equalities. The zero value has none.
type System struct {
	// Each row has 1 in its pivot's column, which no later row has.
	rows   []map[int]uint64
	pivots []int
}

// Rank returns the number of independent equalities.
func (s *System) Rank() int { return len(s.rows) }

// Add adds Σ terms[j]·x[j] = value, unless it contradicts the others. It reports
// whether it agrees with them.
func (s *System) Add(terms map[int]*big.Rat, value *big.Rat) bool {
	row := map[int]uint64{}
	for j, coefficient := range terms {
		add(row, j, residue(coefficient))
	}
	add(row, right, residue(value))
	for k, j := range s.pivots {
		if factor := row[j]; factor != 0 {
			for column, v := range s.rows[k] {
				add(row, column, product(prime-factor, v))
			}
		}
	}
	pivot := right
	for j := range row {
		pivot = max(pivot, j)
	}
	if pivot == right {
		return len(row) == 0
	}
	factor := reciprocal(row[pivot])
	for j, v := range row {
		row[j] = product(factor, v)
	}
	s.rows, s.pivots = append(s.rows, row), append(s.pivots, pivot)
	return true
}

// add changes an entry of a row, which holds no zeros.
func add(row map[int]uint64, j int, v uint64) {
	sum, carry := bits.Add64(row[j], v, 0)
	if row[j] = bits.Rem64(carry, sum, prime); row[j] == 0 {
		delete(row, j)
	}
}

func product(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return bits.Rem64(high, low, prime)
}

// reciprocal is a to the power prime − 2, by Fermat's little theorem.
func reciprocal(a uint64) uint64 {
	power := uint64(1)
	for exponent := prime - 2; exponent > 0; exponent, a = exponent/2, product(a, a) {
		if exponent%2 == 1 {
			power = product(power, a)
		}
	}
	return power
}

func residue(v *big.Rat) uint64 {
	modulus := new(big.Int).SetUint64(prime)
	above := new(big.Int).Mod(v.Num(), modulus).Uint64()
	if v.IsInt() {
		return above
	}
	return product(above, reciprocal(new(big.Int).Mod(v.Denom(), modulus).Uint64()))
}
