// Package ine reads and writes the files of cdd and lrs. An .ine file lists
// inequalities b + a·x ≥ 0 as rows "b a", and an .ext file lists points and rays.
package ine

import (
	"errors"
	"fmt"
	"io"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/polytope"
)

// Read reads an H-representation. Row i of the system is row i of the file.
func Read(r io.Reader) (*polytope.System, error) {
	f, err := parse(r)
	if err != nil {
		return nil, err
	}
	if f.listsPoints {
		return nil, errors.New("the file lists points (a V-representation), not inequalities; give it the extension .ext")
	}
	b := model.New()
	lower := math.Inf(-1)
	if f.nonnegative {
		lower = 0
	} else if f.lateNonnegative {
		b.Notef(`"nonnegative" is ignored after the matrix, as it is by lrs; put it before "begin" to apply it`)
	}
	for j := range f.columns - 1 {
		name, ok := f.variableNames[j]
		if !ok {
			name = model.Unnamed(j)
		}
		b.Declare(polytope.Variable{Name: name, Lower: lower, Upper: math.Inf(1)})
	}
	for i, row := range f.rows {
		relation := model.AtLeast
		if f.linear[i] {
			relation = model.Equal
		}
		low, high := relation.Limits(0 - row.first)
		addTerms(b, b.AddRow(f.rowNames[i], low, high), row)
		b.Rows[i].Exact = row.exact
	}
	b.Objective.Constant, b.Objective.Maximize = f.objective.first, f.maximize
	addTerms(b, model.Objective, f.objective)
	return b.Finish()
}

func addTerms(b *model.Builder, i int, row row) {
	for _, term := range row.terms {
		b.AddTerm(i, term.Variable, term.Coefficient)
	}
}

// Generators describe a polyhedron as the hull of points, swept along rays.
type Generators struct {
	// Points are in the order of the file.
	Points [][]float64
	// Rays are the directions in which the polyhedron has no end. A line gives two.
	Rays [][]float64
}

// ReadGenerators reads a V-representation.
func ReadGenerators(r io.Reader) (*Generators, error) {
	f, err := parse(r)
	switch {
	case err != nil:
		return nil, err
	case !f.listsPoints:
		return nil, errors.New(`the file has no line "V-representation"; add it if the rows are points, or give the file the extension .ine`)
	case len(f.rows) == 0:
		return nil, errors.New("the file lists no points")
	}
	g := new(Generators)
	for i, row := range f.rows {
		weight, x := row.first, make([]float64, f.columns-1)
		for _, term := range row.terms {
			x[term.Variable] = term.Coefficient
		}
		switch {
		case weight == 0 && f.linear[i]:
			g.Rays = append(g.Rays, x, divided(x, -1))
		case weight == 0:
			g.Rays = append(g.Rays, x)
		case weight < 0 || f.linear[i]:
			return nil, fmt.Errorf("row %d: a point must start with 1 and cannot be listed under linearity", i+1)
		case math.IsInf(floats.Norm(x, math.Inf(1))/weight, 1):
			return nil, fmt.Errorf("row %d: the point is too far away to be held as numbers", i+1)
		default:
			g.Points = append(g.Points, divided(x, weight))
		}
	}
	return g, nil
}

func divided(x []float64, by float64) []float64 {
	quotient := make([]float64, len(x))
	for j := range x {
		quotient[j] = x[j] / by
	}
	return quotient
}
