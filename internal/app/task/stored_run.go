package task

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/polytope"
)

// Stored holds the settings that [Report] and [Compare] share.
type Stored struct {
	// Model is the file that was sampled, for runs that do not know it.
	Model string
	// Artificial is the size from which a bound of that model means no limit.
	Artificial float64
	// Escher is a file for the mean fluxes, or empty.
	Escher string
}

func (s *Stored) check() error {
	switch {
	case !(s.Artificial >= 0):
		return fault.Invalid("--artificial-bound must be positive")
	case s.Artificial > 0 && s.Model == "":
		return fault.Invalid("--artificial-bound needs --model, from which the loops are then found")
	case s.Escher == "":
		return nil
	}
	input.Reserve(s.Escher)
	return cmp.Or(checkExtension(s.Escher, "Escher's data go in a .json file", ".json"), output.Check(s.Escher))
}

// readRuns reads files of draws, and describes them by the model if one is given.
func (s *Stored) readRuns(ctx context.Context, paths ...string) (runs []*draws.Run, err error) {
	var model *polytope.System
	if s.Model != "" {
		if model, err = format.ReadRelaxation(s.Model); err != nil {
			return nil, err
		}
	}
	for _, path := range paths {
		run, err := draws.Read(ctx, path)
		if err != nil {
			return nil, err
		}
		if model != nil {
			if err := run.Adopt(ctx, model, s.Artificial); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
		}
		runs = append(runs, run)
	}
	return runs, nil
}

// writeEscher writes the reaction data that an Escher map loads: an object from ids
// to values, or a list of two such to compare.
func (s *Stored) writeEscher(data any) error {
	if s.Escher == "" {
		return nil
	}
	return output.Write(s.Escher, func(w io.Writer) error { return json.NewEncoder(w).Encode(data) })
}
