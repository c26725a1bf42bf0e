package volume

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
	"github.com/carom-mc/carom/walk"
)

const (
	// Every chain records at least firstDraws times its spacing.
	firstDraws = 8
	// leastOverlap is the mean of a bridge's functions at which a reference will do.
	leastOverlap = 0.08
	// exactCost is that of an exact draw, relative to a step of a walk.
	exactCost = 0.1
	// rungLeg is the most steps of a chain between reports of progress.
	rungLeg = 1024
)

// ladder is the multiphase scheme on a rounded region.
type ladder struct {
	*rounding.Chart
	opts Options
	// spacing is the number of steps between nearly independent draws.
	spacing int
	// rungs lead from the region to the reference, and bridge i joins rung i to the
	// next. A region whose volume is known has none.
	rungs   []*rung
	bridges []bridge
	// area, if it is not nil, measures the area over the volume.
	area         *rung
	logReference float64
	logAreaScale float64
}

func newLadder(ctx context.Context, rounded *rounding.Chart, opts Options, surface bool) (*ladder, error) {
	l, metric := &ladder{Chart: rounded, opts: opts, spacing: 1}, rounding.NewMetric(rounded.Map)
	l.logReference = metric.LogScale
	var solid *convex.Solid
	if l.Set.Density() == nil {
		solid = l.Set.AsSolid(make([]float64, l.Dimension()), l.Cloud.Rand)
	}
	if solid != nil {
		l.logReference += solid.LogVolume()
	} else if err := l.build(ctx); err != nil {
		return nil, err
	}
	if !surface {
		return l, nil
	}
	l.area, l.logAreaScale = l.walkedRung(balls{}, 0, l.Cloud.Points), metric.LogAreaScale-metric.LogScale
	if solid != nil {
		l.area = l.exactRung(balls{}, solid)
	}
	l.area.above = metric.AreaOverVolume(l.Set)
	_, err := l.area.pilot(ctx, l.Dimension(), l.spacing, opts.Threads)
	return l, err
}

// build adds rungs until one is close to a law that needs no walk.
func (l *ladder) build(ctx context.Context) error {
	if err := l.findSpacing(ctx); err != nil {
		return err
	}
	family, parameter, starts := familyFor(l.Set), 0.0, l.Cloud.Points
	// A rounded convex body holds a ball of about 1/n of its radius.
	for n := float64(l.Dimension()); float64(len(l.rungs)) < 20+n*math.Log(10*n); {
		l.opts.Progress.Report(carom.Progress{Stage: "planning the phases", Detail: fmt.Sprint("phase ", len(l.rungs)+1)})
		l.rungs = append(l.rungs, l.walkedRung(family, parameter, starts))
		points, err := l.rungs[len(l.rungs)-1].pilot(ctx, l.Dimension(), l.spacing, l.opts.Threads)
		if err != nil {
			return err
		}
		if closed, err := l.close(ctx, family, parameter, points); closed || err != nil {
			return err
		}
		wide, narrow := parameter, family.next(parameter, points)
		if !(narrow > wide && narrow < 1e100) {
			break
		}
		b := bridge{logRatio: func(y []float64) float64 { return family.logFactor(wide, y) - family.logFactor(narrow, y) }}
		logWeights := valuesAt(points, b.logRatio)
		floats.Scale(-1, logWeights)
		b.guess = -logMeanExp(logWeights)
		l.bridges, parameter, starts = append(l.bridges, b), narrow, resample(points, logWeights)
		for i, y := range starts {
			starts[i] = family.start(parameter, y)
		}
	}
	return fault.NotConverged("the phases do not close in on the middle of the region, which seems not to be convex or to have a log-concave density")
}

// findSpacing has the walk judged as that of any run is.
func (l *ladder) findSpacing(ctx context.Context) error {
	kernel, err := population.DefaultWalk(l.Set, l.Cloud.Points)
	if err != nil {
		return err
	}
	target := sample.Target{Kernel: kernel, Variables: rounding.FreeSystem(l.Dimension()).Variables}
	for k := range target.Variables {
		target.Variables[k].Name = fmt.Sprint("the rounded region's axis ", k+1)
		target.Readouts = append(target.Readouts, polytope.Readout{Wall: k, Scale: 1})
	}
	run, err := sample.Walk(ctx, target, sample.Options{ESS: 400, Seed: l.opts.Seed, Threads: l.opts.Threads, Progress: l.opts.Progress})
	if run != nil {
		l.spacing = run.Spacing
		run.Close()
	}
	return err
}

func (l *ladder) walkedRung(family narrowing, parameter float64, starts [][]float64) *rung {
	n, unit := l.Dimension(), 1.0
	if parameter > 0 {
		// Walks expect about unit variance.
		unit = math.Sqrt(squaredRadii(starts)[len(starts)/2] / float64(n))
	}
	scaled := make([][]float64, len(starts))
	for i, y := range starts {
		scaled[i] = floats.ScaleTo(make([]float64, n), 1/unit, y)
	}
	return &rung{parameter: parameter, unit: unit, cost: 1, seed: l.Cloud.Rand.Uint64(), newView: family.newView, newKernel: func() (*walk.OracleKernel, error) {
		if parameter == 0 {
			return population.DefaultWalk(l.Set, scaled)
		}
		return population.DefaultWalk(family.narrow(l.Set.PullBack(convex.Scaling(make([]float64, n), unit), l.opts.Threads), parameter, unit), scaled)
	}}
}

func (l *ladder) exactRung(family narrowing, law walk.Drawer) *rung {
	newKernel := func() (*walk.OracleKernel, error) { return walk.NewExact(law), nil }
	return &rung{unit: 1, cost: exactCost, seed: l.Cloud.Rand.Uint64(), newView: family.newView, newKernel: newKernel}
}

// resample draws a start for each chain, evenly by the points' weights.
func resample(points [][]float64, logWeights []float64) [][]float64 {
	total, sum := floats.LogSumExp(logWeights), 0.0
	var starts [][]float64
	for i, y := range points {
		for sum += math.Exp(logWeights[i] - total); sum*rungChains > float64(len(starts))+0.5; {
			starts = append(starts, y)
		}
	}
	return starts
}

// close ends the ladder with a reference, if one overlaps the last rung well enough.
func (l *ladder) close(ctx context.Context, family narrowing, parameter float64, points [][]float64) (bool, error) {
	law := family.reference(parameter, points)
	if law == nil {
		return false, nil
	}
	b := bridge{logRatio: func(y []float64) float64 {
		return family.logDensity(y) + family.logFactor(parameter, y) - law.logDensity(y)
	}}
	reference := l.exactRung(family, law)
	draws, err := reference.pilot(ctx, l.Dimension(), 1, l.opts.Threads)
	if err != nil {
		return false, err
	}
	b.guess = logMeanExp(valuesAt(draws, b.logRatio))
	if !(min(stat.Mean(valuesAt(draws, b.up), nil), stat.Mean(valuesAt(points, b.down), nil)) >= leastOverlap) {
		return false, nil
	}
	l.rungs, l.bridges, l.logReference = append(l.rungs, reference), append(l.bridges, b), l.logReference+law.LogVolume()
	for i, b := range l.bridges {
		l.rungs[i].below, l.rungs[i+1].above = b.down, b.up
	}
	return true, nil
}

func (l *ladder) allRungs() []*rung {
	if l.area == nil {
		return l.rungs
	}
	return append(slices.Clip(l.rungs), l.area)
}

// run goes in rounds. The error is least for the work when each rung's steps are
// in proportion to the spread of one, over the root of its cost.
func (l *ladder) run(ctx context.Context) error {
	for _, r := range l.allRungs() {
		r.Goal = int(firstDraws * float64(l.spacing) / r.cost)
	}
	keeper, err := l.resume()
	if err != nil {
		return err
	}
	return runRounds(ctx, l, keeper, "measuring the phases", l.opts.Progress)
}

// judge shares out the next round's work by each rung's spread and cost.
func (l *ladder) judge() (standardError float64, done bool, err error) {
	if !l.hasEstimate() {
		return 0, true, fault.NotConverged("the phases do not overlap, or part of the boundary has no normal, so there is no estimate")
	}
	rungs, goal, sum := l.allRungs(), l.opts.standardError(), l.sum()
	if sum.standardError() <= goal {
		return sum.standardError(), true, nil
	}
	spreads, work := make([]float64, len(rungs)), 0.0
	for i, r := range rungs {
		spreads[i] = math.Sqrt(r.logMeans(1, 1).variance * float64(r.Steps))
		work += spreads[i] * math.Sqrt(r.cost)
	}
	work *= margin * square(sum.standardError()/goal) / sum.variance
	for i, r := range rungs {
		r.Goal = max(r.Goal, int(math.Ceil(min(work*spreads[i]/math.Sqrt(r.cost), maxGrowth*float64(r.Steps)))))
	}
	return sum.standardError(), false, nil
}

// resume takes up the rungs' saved states. The ladder itself has been built again,
// which also shows whether the region is the same.
func (l *ladder) resume() (*checkpoint.Keeper, error) {
	region := checkpoint.Sum("region or measure", func(d *checkpoint.Digest) {
		d.Numbers(l.Map.Offset...)
		d.Numbers(l.logReference, l.logAreaScale, float64(len(l.allRungs())))
		for _, b := range l.bridges {
			d.Numbers(b.guess)
		}
	})
	var states, saved []*rungState
	for _, r := range l.allRungs() {
		states = append(states, &r.rungState)
	}
	k := checkpoint.NewKeeper(l.opts.regionRecord("multiphase", region), &states)
	if l.opts.Checkpoint == "" {
		return k, nil
	}
	_, err := k.Record.Load(&saved)
	for i, state := range saved[:min(len(saved), len(states))] {
		*states[i] = *state
	}
	return k, err
}

// legs has the rungs take turns, which keeps them in step.
func (l *ladder) legs() int {
	rungs, turns := l.allRungs(), 1
	for _, r := range rungs {
		turns = max(turns, int(float64(r.Goal-r.Steps)*r.cost/rungLeg))
	}
	return turns * len(rungs)
}

func (l *ladder) advance(ctx context.Context, legs int) error {
	rungs := l.allRungs()
	turns := parallel.Chunks(legs, len(rungs))
	r := rungs[turns*len(rungs)-legs]
	if steps := (r.Goal - r.Steps) / turns; steps > 0 {
		return r.record(ctx, l.Dimension(), r.Steps+steps, l.opts.Threads)
	}
	return nil
}

func (l *ladder) sum() estimate {
	sum := estimate{value: l.logReference + l.logAreaScale}
	for _, b := range l.bridges {
		sum.value += b.guess
	}
	for _, r := range l.allRungs() {
		sum.add(1, r.logMeans(1, 1))
	}
	return sum
}

func (l *ladder) hasEstimate() bool {
	sum := l.sum()
	return !math.IsNaN(sum.value - sum.value + sum.variance)
}

func (l *ladder) describe(r *Result) {
	sum := l.sum()
	r.LogVolume, r.StandardError, r.LogReference = sum.value, sum.standardError(), l.logReference
	r.Errors.Sampling = r.StandardError
	for i, b := range slices.Backward(l.bridges) {
		ratio := l.rungs[i+1].logMeans(1, 0)
		ratio.add(1, l.rungs[i].logMeans(0, 1))
		r.Phases = append(r.Phases, Phase{l.rungs[i].parameter, b.guess + ratio.value, math.Sqrt(ratio.variance)})
	}
	for _, rung := range l.allRungs() {
		r.Method, r.Steps = "multiphase", r.Steps+rungChains*rung.Steps
	}
}
