package format

import (
	"io"

	"github.com/carom-mc/carom/format/internal/sheet"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/polytope"
)

// ReadMeasurements reads a sheet of id,value,sd, in which an id is a variable of
// system or a linear expression. Its notes name the lines that were skipped.
func ReadMeasurements(path string, system *polytope.System) (measurements []polytope.Measurement, notes []string, err error) {
	found, err := input.Read(path, func(r io.Reader) (sheet.Measurements, error) { return sheet.ReadMeasurements(r, system) })
	for _, note := range found.Notes {
		notes = append(notes, path+": "+note)
	}
	return found.List, notes, err
}
