package convex

import "github.com/carom-mc/carom/internal/linalg/dense"

// maxTabledWalls bounds the square table of a polyhedron's walls to 512 MB.
const maxTabledWalls = 8192

// wallTable makes a reflection off a wall of the set's largest polyhedron cost
// one pass over each part's forms, where a fresh direction costs a matrix product.
type wallTable struct {
	part int // or -1 if there is no such polyhedron
	// normals has a row for each wall. So has each of images, which hold what the
	// forms of each part, and lastly of the density, make of that normal.
	normals dense.Matrix
	images  []dense.Matrix
}

func (s *Set) wallTable() *wallTable {
	s.wallsOnce.Do(func() { s.walls = s.newWallTable() })
	return s.walls
}

func (s *Set) newWallTable() *wallTable {
	table, most := &wallTable{part: -1}, 0
	for i, p := range s.parts {
		if _, isBox := p.shape.(*box); isBox && len(p.forms.Offset) > most && len(p.forms.Offset) <= maxTabledWalls {
			table.part, most = i, len(p.forms.Offset)
		}
	}
	if table.part < 0 {
		return table
	}
	table.normals = s.parts[table.part].forms.Axes.T().Clone()
	normals := Map{Axes: table.normals, Offset: make([]float64, s.dimension)}
	for _, p := range s.parts {
		table.images = append(table.images, p.forms.After(normals, 1).Axes)
	}
	if s.density != nil {
		table.images = append(table.images, s.density.forms.After(normals, 1).Axes)
	}
	return table
}
