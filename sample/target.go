package sample

import (
	"cmp"

	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/walk"
)

// Target is a walk together with the way from its positions to the user's variables.
type Target struct {
	// Kernel may be nil if no variable varies.
	Kernel walk.Kernel
	// Variables name the columns of the draws. A value that rounding has put
	// beyond a variable's bound is moved onto it.
	Variables []polytope.Variable
	// Readouts give each variable from one of the kernel's coordinates.
	Readouts []polytope.Readout
	Subject

	// restrictions describe the constraints that only an oracle knows.
	restrictions []string
	// charted says that the kernel's state is in coordinates that are made again for each run.
	charted bool
}

// Subject says what is sampled.
type Subject struct {
	Model string
	// Law describes the target, such as "boundary". It is empty for the uniform law.
	Law string
	// Calibration is set where the law has parsimony or measurements.
	Calibration *polytope.Calibration
	Dimension   int
	// Loopless says that draws lose their loops, which may leave a variable always zero.
	Loopless bool
	// Notes say how the model was read, edited and reduced.
	Notes []string
	// Description goes into the file of draws as it is.
	Description polytope.Description
	// Unproved says that no proof covers the density's modes, so that the result rests on a search for them.
	Unproved bool
}

// settings are what a run's chains depend on. An oracle cannot be looked into,
// but where its chains start follows from its answers.
func (t Target) settings(opts Options) []checkpoint.Setting {
	name, starts := "none", []float64(nil)
	if k := t.Kernel; k != nil {
		name, starts = k.Name(), make([]float64, k.Coordinates()*k.Width())
		k.NewGroup(opts.Seed, 0).Positions(starts)
	}
	settings := []checkpoint.Setting{
		checkpoint.Seed(opts.Seed), checkpoint.Kernel(),
		checkpoint.Set("law", cmp.Or(t.Law, "uniform")), checkpoint.Set("walk", name), checkpoint.Set("choice of chains", opts.Chains),
		checkpoint.Sum("model", func(d *checkpoint.Digest) {
			for i, v := range t.Variables {
				d.Text(v.Name)
				d.Numbers(v.Lower, v.Upper, float64(t.Readouts[i].Wall), t.Readouts[i].Offset, t.Readouts[i].Scale)
			}
			for _, restriction := range t.restrictions {
				d.Text(restriction)
			}
			d.Numbers(starts...)
		}),
	}
	if t.charted {
		settings = append(settings, checkpoint.Set(chartSetting, 2))
	}
	return settings
}

// usedCoordinates returns the coordinates that some variable reads, and the
// readouts with their walls renumbered to index that list.
func (t Target) usedCoordinates() (coordinates []int, readouts []polytope.Readout) {
	place := make(map[int]int)
	for _, readout := range t.Readouts {
		if readout.Wall >= 0 {
			if _, seen := place[readout.Wall]; !seen {
				place[readout.Wall] = len(coordinates)
				coordinates = append(coordinates, readout.Wall)
			}
			readout.Wall = place[readout.Wall]
		}
		readouts = append(readouts, readout)
	}
	return coordinates, readouts
}
