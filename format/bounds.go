package format

import (
	"io"
	"math"

	"github.com/carom-mc/carom/format/internal/sheet"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/polytope"
)

// ReadBounds reads a sheet of bounds for system; see [sheet.ReadBounds].
func ReadBounds(path string, system *polytope.System) ([]polytope.Bound, error) {
	bounds, err := input.Read(path, func(r io.Reader) (sheet.Bounds, error) { return sheet.ReadBounds(r, system) })
	return bounds.List, err
}

// ApplyBounds returns a copy of system with the bounds in the sheet at path.
func ApplyBounds(path string, system *polytope.System) (*polytope.System, error) {
	return input.Read(path, func(r io.Reader) (*polytope.System, error) {
		bounds, err := sheet.ReadBounds(r, system)
		if err != nil {
			return nil, err
		}
		return withSheet(system, path, bounds)
	})
}

// ApplyMedium is [ApplyBounds] for a sheet of id,uptake. It also closes every
// uptake that the sheet does not list; see [polytope.System.WithMedium].
func ApplyMedium(path string, system *polytope.System) (*polytope.System, error) {
	return input.Read(path, func(r io.Reader) (*polytope.System, error) {
		bounds, err := sheet.ReadMedium(r, system)
		if err != nil {
			return nil, err
		}
		listed := map[string]float64{}
		for _, bound := range bounds.List {
			listed[bound.Variable] = math.NaN()
		}
		closed, err := system.WithMedium(listed)
		if err != nil {
			return nil, err
		}
		return withSheet(closed, path, bounds)
	})
}

func withSheet(system *polytope.System, path string, bounds sheet.Bounds) (*polytope.System, error) {
	edited, err := system.WithBounds(bounds.List...)
	if err != nil {
		return nil, err
	}
	for _, note := range bounds.Notes {
		edited.Notes = append(edited.Notes, path+": "+note)
	}
	return edited, nil
}
