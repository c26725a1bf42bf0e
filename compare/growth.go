package compare

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/suggest"
)

// followGrowth finds what growth did, and marks the changes that it accounts for.
// The runs are those from before any division.
func (r *Result) followGrowth(ctx context.Context, runs [2]*draws.Run) error {
	name := cmp.Or(growthOf(runs[0]), growthOf(runs[1]))
	at := slices.IndexFunc(r.Changes, func(c Change) bool { return c.Name == name })
	if at < 0 {
		return nil
	}
	r.Growth = new(r.Changes[at])
	if r.Per != "" {
		plain, err := Runs(ctx, oneColumn(runs[0], r.Growth.A.Index), oneColumn(runs[1], r.Growth.B.Index), Options{FDR: r.FDR, Threads: 1})
		if plain == nil {
			return err
		}
		*r.Growth = plain.Changes[0]
		r.Growth.Annotation = r.Changes[at].Annotation
		return nil
	}
	// A cell that has stopped growing has lost its fluxes to more than a change of pace.
	const leastFold, unexplained = 0.01, 0.25
	if fold := r.Growth.Fold(); r.Growth.Discovery && leastFold < fold && fold < 1/leastFold {
		for i := range r.Changes {
			c := &r.Changes[i]
			c.FollowsGrowth = c.Discovery && math.Abs(c.B.Mean-fold*c.A.Mean) < unexplained*math.Abs(c.Shift.Value)
		}
	}
	return nil
}

// growthOf names the only variable in a run's objective, or none.
func growthOf(run *draws.Run) (name string) {
	for _, v := range run.Description.Variables {
		if v.Objective != 0 && name != "" {
			return ""
		} else if v.Objective != 0 {
			name = v.Name
		}
	}
	return name
}

func oneColumn(run *draws.Run, j int) draws.Source {
	return &derived{Source: run, names: run.Names()[j : j+1], columns: [][]float64{run.Column(j)}}
}

// derived is a run with other columns, of which one with a single value is constant.
type derived struct {
	draws.Source
	names   []string
	columns [][]float64
}

func (d *derived) Names() []string { return d.names }

func (d *derived) Rows(first int, dst []float64) error {
	for at := range dst {
		column := d.columns[at%len(d.columns)]
		dst[at] = column[min(first+at/len(d.columns), len(column)-1)]
	}
	return nil
}

// ratioNoise is the relative spread below which a ratio of two draws is a constant.
const ratioNoise = 1e-7

// divide returns a run whose draws are divided by the size of one of its variables.
func divide(ctx context.Context, run *draws.Run, name string) (*draws.Run, error) {
	j := slices.Index(run.Names(), name)
	if j < 0 {
		j = slices.Index(run.Names(), strings.TrimPrefix(name, "R_"))
	}
	if j < 0 {
		return nil, fault.Invalid("there is no variable %q to divide by%s", name, suggest.Hint(name, run.Names()))
	}
	// Near zero, the ratios would have no finite mean.
	const leastShare = 0.05
	by := run.Column(j)
	low, high := simd.Range64(by)
	if !(low*high > 0 && min(math.Abs(low), math.Abs(high)) > leastShare*math.Abs(stat.Mean(by, nil))) {
		return nil, fault.Invalid("%s ranges from %.3g to %.3g, too near zero to divide by; sample again with a bound on it, or with a fraction of the optimum", name, low, high)
	}
	d := &derived{Source: run, names: run.Names()}
	for k := range d.names {
		column := run.Column(k)
		ratios := make([]float64, max(len(column), len(by)))
		for i := range ratios {
			ratios[i] = column[min(i, len(column)-1)] / math.Abs(by[min(i, len(by)-1)])
		}
		if low, high := simd.Range64(ratios); high-low <= ratioNoise*math.Abs(high) {
			ratios = []float64{ratios[0]}
		}
		d.columns = append(d.columns, ratios)
	}
	divided, err := draws.Load(ctx, d)
	if err != nil {
		return nil, err
	}
	divided.Info, divided.Description = run.Info, run.Description
	divided.Description.Variables = run.Described()
	for k := range divided.Description.Variables {
		divided.Description.Variables[k].Range = nil
	}
	return divided, nil
}
