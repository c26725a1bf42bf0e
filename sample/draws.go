package sample

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/drawfile"
	"github.com/carom-mc/carom/sample/internal/store"
)

// Names returns the names of the variables, in the order of a draw's values.
func (r *Run) Names() []string {
	names := make([]string, len(r.variables))
	for i, variable := range r.variables {
		names[i] = variable.Name
	}
	return names
}

// Shape returns the number of chains among the draws, and the draws in each.
// Draws that do not divide evenly among the run's chains count as one chain.
func (r *Run) Shape() (chains, length int) {
	switch {
	case r.wanted == 0 || r.wanted >= r.Chains*r.Length:
		return r.Chains, r.Length
	case r.wanted%r.Chains == 0:
		return r.Chains, r.wanted / r.Chains
	default:
		return 1, r.wanted
	}
}

// Draws returns all draws as a matrix with one row for each, chain after chain.
// [Run.Rows] reads a long run piece by piece instead.
func (r *Run) Draws() (*mat.Dense, error) {
	chains, length := r.Shape()
	all := mat.NewDense(chains*length, len(r.variables), nil)
	return all, r.Rows(0, all.RawMatrix().Data)
}

// WriteFile stores the draws, whole or not at all, as CSV, NPZ or Parquet by the
// extension of path. A run that has not converged is marked; see package draws.
func (r *Run) WriteFile(ctx context.Context, path string) error {
	return drawfile.Write(ctx, path, r, r.Info(), r.threads)
}

// Info returns what a file keeps of the run besides its draws.
func (r *Run) Info() drawfile.Info {
	info := drawfile.Info{
		Converged: r.Converged, Reason: r.Reason, Seed: r.Seed, Walk: r.Walk, Model: r.Model, Target: r.Law,
		Dimension: r.Dimension, MinESS: r.MinESS, MaxRHat: r.MaxRHat, Notes: r.Notes, Description: r.Description,
	}
	for _, variable := range r.variables {
		info.Lower, info.Upper = append(info.Lower, variable.Lower), append(info.Upper, variable.Upper)
	}
	return info
}

// Rows fills dst with whole draws, starting with the given one. It is safe for
// concurrent use.
func (r *Run) Rows(first int, dst []float64) error {
	reader, _ := r.readers.Get().(*store.Reader)
	if reader == nil && r.store != nil {
		reader = r.store.NewReader()
	}
	defer r.readers.Put(reader)
	chains, length := r.Shape()
	for row := first; len(dst) > 0; row++ {
		var y []float64
		if reader != nil {
			judged := store.Spread(row, chains*length, r.Chains*r.Length)
			var err error
			if y, err = reader.Draw(judged/r.Length, store.Spread(judged%r.Length, r.Length, r.store.Length())); err != nil {
				return err
			}
		}
		r.readOut(dst[:len(r.variables)], y)
		dst = dst[len(r.variables):]
	}
	return nil
}

func (r *Run) readOut(dst, y []float64) {
	for i, readout := range r.readouts {
		// Adding zero drops the sign of a zero, as a checkpoint does.
		value := readout.Offset + 0
		if readout.Wall >= 0 {
			value += readout.Scale * y[readout.Wall]
		}
		if variable := &r.variables[i]; value < variable.Lower {
			value = variable.Lower
		} else if value > variable.Upper {
			value = variable.Upper
		}
		dst[i] = value
	}
}
