package polytope

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/modular"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// RowLimit stands for a row's finite limit among the keys of [Row.Exact].
const RowLimit = -1

// whole says that a number is certainly the whole number that it seems.
func whole(v float64) bool { return v == math.Trunc(v) && math.Abs(v) <= 1<<53 }

// digits returns the most significant digits that a number of the body needs, up to 15.
// Whole numbers count as 1.
func (s *System) digits() int {
	const most = 15
	digits := 1
	note := func(v float64) {
		for digits < most && !writtenWith(v, digits) {
			digits++
		}
	}
	for _, v := range s.Variables {
		note(v.Lower)
		note(v.Upper)
	}
	for _, row := range s.Rows {
		note(row.Lower)
		note(row.Upper)
		for _, term := range row.Terms {
			note(term.Coefficient)
		}
	}
	return digits
}

func writtenWith(v float64, digits int) bool {
	const exactPowers = 22
	if v == math.Trunc(v) {
		return true
	}
	places := digits - 1 - int(math.Floor(math.Log10(math.Abs(v))))
	if places > exactPowers {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
		return rounded == v
	}
	power := math.Pow10(max(places, 0))
	return math.Round(v*power)/power == v
}

// exact returns the fraction that a number of the row stands for, or nil if it may be
// rounded. An entry of Exact that an edit has outdated does not count.
func (row *Row) exact(key int, v float64) *big.Rat {
	if fraction := row.Exact[key]; fraction != nil {
		if nearest, _ := fraction.Float64(); nearest == v {
			return fraction
		}
	}
	if v == math.Trunc(v) && !math.IsInf(v, 0) && (whole(v) || roundNumber(v)) {
		fraction, _ := new(big.Rat).SetString(fmt.Sprint(v))
		return fraction
	}
	return nil
}

// roundNumber says that a large number is written with few digits, as 1e20 is.
func roundNumber(v float64) bool { return len(fmt.Sprint(v)) < 16 }

// long says that an exact number has enough digits to leave room, or an angle, that
// looks like round-off.
func long(v float64) bool { return math.Abs(v) > 1e6 && !math.IsInf(v, 0) && v == math.Trunc(v) }

// checkExactly holds the hull against the rows whose numbers are exact. Those that it
// takes to be equalities, with the bounds that it takes to be reached, must agree and
// have the same rank in exact arithmetic. Otherwise round-off has flattened the body.
func (p *standard) checkExactly(ctx context.Context, region *linprog.Region) error {
	s := p.system
	reached := make([]float64, len(p.units)) // the bound of each column, or NaN
	for j := range reached {
		reached[j] = math.NaN()
		if value := region.Values[j].Hi; !region.Varies(j) && (value == p.Lower[j] || value == p.Upper[j]) {
			reached[j] = value * p.units[j]
		}
	}
	limits := make([]float64, len(p.B))
	for i := range s.Rows {
		limits[i] = s.Rows[i].Lower
	}
	for slack, i := range p.slackRows {
		limits[i] = reached[len(s.Variables)+slack]
	}
	if !s.hasLongEquality(limits, reached) {
		return nil
	}
	var system modular.System
	var rows []int
	for i := range s.Rows {
		terms, limit, ok := s.Rows[i].exactEquality(limits[i], reached)
		if err := ctx.Err(); err != nil {
			return err
		}
		if !ok {
			continue
		}
		if rows = append(rows, i); !system.Add(terms, limit) {
			return unsettled(s.rowName(i))
		}
	}
	free := sparse.Where(len(s.Variables), func(j int) bool { return !whole(reached[j]) })
	rank, err := (&linprog.Problem{A: p.A.Select(rows, free), Threads: p.Threads}).Rank(ctx)
	if err == nil && rank != system.Rank() {
		return unsettled(s.rowName(rows[len(rows)-1]))
	}
	return err
}

// hasLongEquality spares the check to systems whose exact numbers are all small.
func (s *System) hasLongEquality(limits, reached []float64) bool {
	for i, row := range s.Rows {
		if !math.IsNaN(limits[i]) && (row.Exact != nil || long(limits[i]) ||
			slices.ContainsFunc(row.Terms, func(t Term) bool { return long(t.Coefficient) || long(reached[t.Variable]) })) {
			return true
		}
	}
	return false
}

// exactEquality returns the row at the given limit, with the variables that are at
// whole bounds moved to its right side, if all its numbers are exact.
func (row *Row) exactEquality(limit float64, reached []float64) (terms map[int]*big.Rat, right *big.Rat, ok bool) {
	if right = row.exact(RowLimit, limit); right == nil {
		return nil, nil, false
	}
	terms = map[int]*big.Rat{}
	for _, term := range row.Terms {
		j, coefficient := term.Variable, row.exact(term.Variable, term.Coefficient)
		switch {
		case coefficient == nil:
			return nil, nil, false
		case whole(reached[j]):
			right = new(big.Rat).Sub(right, new(big.Rat).Mul(coefficient, big.NewRat(int64(reached[j]), 1)))
		case terms[j] != nil:
			terms[j] = new(big.Rat).Add(terms[j], coefficient)
		default:
			terms[j] = coefficient
		}
	}
	return terms, right, true
}

func unsettled(row string) error {
	return fault.Invalid("the dimension cannot be settled: row %s and others, whose numbers are exact, differ by less "+
		"than floating point can resolve; shift or stretch the variables so that they differ sooner", row)
}
