package uai

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/internal/words"
)

// checkRows makes sure that each table is the law of its last variable given the
// others. A row of zeros is allowed: linkage files have one where the parents'
// values cannot occur.
func checkRows(m *discrete.Model) error {
	for i, f := range m.Factors {
		if len(f.Scope) == 0 {
			continue
		}
		count := 0
		for row := range slices.Chunk(f.Table, m.Sizes[f.Scope[len(f.Scope)-1]]) {
			count++
			if sum := floats.Sum(row); sum != 0 && math.Abs(sum-1) > words.RowTolerance {
				return fmt.Errorf("row %d of factor %d sums to %.6g, but in a BAYES file each sums to 1. If pgmpy wrote it, "+
					"its tables are in another order: save the network as BIF. If the entries are plain weights, write MARKOV for BAYES", count, i, sum)
			}
		}
	}
	return nil
}

// checkRemarks knows pyAgrum by the name that it writes after every scope. Its
// rows sum to 1, but the first parent changes fastest, so nothing else would tell.
func checkRemarks(m *discrete.Model, remarked int) error {
	if remarked == len(m.Factors) && slices.ContainsFunc(m.Factors, func(f discrete.Factor) bool { return len(f.Scope) > 2 }) {
		return errors.New("a comment after every scope is the mark of pyAgrum, whose tables have the parents in another order: " +
			"save the network as BIF. If the last variable of each scope changes fastest and the first slowest, remove those comments")
	}
	return nil
}
