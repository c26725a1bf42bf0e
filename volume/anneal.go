package volume

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/engine/sweep"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
)

const (
	// Sweeps are summed in batches of at least leastBatch, and every chain starts
	// with firstBatches.
	leastBatch   = 8
	firstBatches = 5
	// Every node gets at least this share of the mean effort. Near the top of the
	// path, one that has not yet met a wall would otherwise seem to be exact.
	leastEffort = 0.1
	// A node takes another group, for more cores to share, for each groupLength
	// warm-ups' worth of sweeps.
	groupLength, maxGroups = 50, 8
	// maxRestarts limits how often the warm-up is found to have been too short.
	maxRestarts = 3
	// legWork is about how many crossings are swept between reports of progress.
	legWork = 1 << 27
)

// annealing integrates the mean energy over β. It goes in rounds, each planned
// from the counts and sums that the one before has left.
type annealing struct {
	family *sweep.Tempered
	opts   Options
	keeper *checkpoint.Keeper
	// shortfall says why the last round gave up, if it did.
	shortfall error
	// logUnit takes an integral over the free coordinates to the user's terms.
	logUnit float64
	annealingState
}

// annealingState is all that changes during a run. The result does not depend
// on where it is stopped and taken up again.
type annealingState struct {
	Goal                    float64 // standard error
	Reference               reference
	Nodes                   []*node // from the top down
	Batch, WarmUp, Restarts int
}

func (p *prepared) newAnnealing(goal float64) (a *annealing, err error) {
	p.opts.Progress.Report(carom.Progress{Stage: "setting up the path"})
	a = &annealing{family: sweep.NewTempered(p.Rounded, p.moves), opts: p.opts, logUnit: p.LogScale() + p.logDensityAtOrigin()}
	var found bool
	if a.keeper, found, err = p.opts.keep("phases", &a.annealingState); err != nil {
		return nil, err
	}
	if found {
		a.resume(goal)
		return a, nil
	}
	a.Goal, a.Batch, a.WarmUp = goal, max(int(2*p.memory), leastBatch), p.warmUp(goal)
	if a.Reference, err = newReference(a.family, a.negligible(), p.opts.Threads); err != nil {
		return nil, err
	}
	a.refine(firstIntervals)
	return a, nil
}

func (a *annealing) resume(goal float64) {
	for _, g := range a.groups() {
		g.Lanes = restored(a.family.Plan, g.Lanes)
		if goal != a.Goal { // for which the round was planned
			g.End = max(g.Lanes.Sweeps, g.Start+firstBatches*a.Batch)
		}
	}
	a.Goal = goal
}

func (a *annealing) quadrature() quadrature { return quadrature{a.Reference.Top, len(a.Nodes) + 1} }

// negligible is an error that is not worth any work to remove.
func (a *annealing) negligible() float64 { return min(a.Goal, 0.01) / 1000 }

// run returns why it could not reach the goal, or else an error that stopped it.
func (a *annealing) run(ctx context.Context) (shortfall, err error) {
	err = runRounds(ctx, a, a.keeper, "annealing", a.opts.Progress)
	if a.shortfall != nil || ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return cmp.Or(a.shortfall, err), nil
	}
	return nil, err
}

func (a *annealing) judge() (standardError float64, done bool, err error) {
	readings := a.read()
	_, e := a.integrate(readings)
	done, a.shortfall = a.planRound(readings, e)
	return e.total(), done, nil
}

// planRound judges the errors, and schedules what would cut them.
func (a *annealing) planRound(readings []reading, e Errors) (done bool, shortfall error) {
	// A bias is removed as soon as it shows beside the noise, not just stated.
	switch slight := max(e.Sampling/3, 2*a.negligible()); {
	case math.IsNaN(e.total()):
		return true, errCaught
	case e.WarmUp > slight && a.Restarts < maxRestarts:
		a.restart()
	case e.WarmUp > slight:
		return true, errors.New("the chains still remember where they started")
	case e.Quadrature > slight && a.quadrature().intervals < finestIntervals:
		a.refine(2 * a.quadrature().intervals)
	case e.total() <= a.Goal:
		return true, nil
	case e.Quadrature > a.Goal/2 && e.Sampling < a.Goal:
		return true, errors.New("the path is too rough to integrate")
	default:
		a.lengthen(readings, e)
	}
	return false, nil
}

var errCaught = errors.New("a chain is caught in a corner of the body")

func (g *group) left() int { return g.End - g.Lanes.Sweeps }

func (a *annealing) legs() int {
	sweeps := 0
	for _, g := range a.groups() {
		sweeps += g.left()
	}
	return 1 + int(float64(sweeps)*float64(sweepWork(a.family.Plan))/legWork)
}

// advance keeps the groups in step.
func (a *annealing) advance(ctx context.Context, legs int) error {
	groups := a.groups()
	slices.SortStableFunc(groups, func(g, h *group) int { return cmp.Compare(h.left(), g.left()) })
	return parallel.For(ctx, a.opts.Threads, len(groups), func(_, i int) error {
		g := groups[i]
		return g.advance(ctx, a.family, a.opts.Seed, a.Batch, g.Lanes.Sweeps+g.left()/legs)
	})
}

// sweepWork is about the cost of a sweep, in crossings.
func sweepWork(plan *sweep.Plan) int { return int(plan.Work()) }

func (a *annealing) groups() (groups []*group) {
	for _, n := range a.Nodes {
		groups = append(groups, n.Groups...)
	}
	return groups
}

// refine adds the nodes that a rule with more intervals needs.
func (a *annealing) refine(intervals int) {
	for place := finestIntervals / intervals; place < finestIntervals; place += finestIntervals / intervals {
		if i, found := slices.BinarySearchFunc(a.Nodes, place, func(n *node, place int) int { return n.Place - place }); !found {
			a.Nodes = slices.Insert(a.Nodes, i, &node{Place: place})
			a.addGroup(a.Nodes[i])
		}
	}
}

func (a *annealing) addGroup(n *node) {
	g := &group{Lanes: a.family.NewLanes(), Number: n.Place*maxGroups + len(n.Groups), Beta: a.quadrature().beta(n.Place)}
	a.warm(g)
	n.Groups = append(n.Groups, g)
}

// warm drops a group's sums and schedules a warm-up and its first batches.
func (a *annealing) warm(g *group) {
	clear(g.Chains[:])
	g.Start = g.Lanes.Sweeps + a.WarmUp
	g.End = g.Start + firstBatches*a.Batch
}

func (a *annealing) restart() {
	a.Batch, a.WarmUp, a.Restarts = 4*a.Batch, 4*a.WarmUp, a.Restarts+1
	for _, g := range a.groups() {
		a.warm(g)
	}
}

// lengthen plans the next round. The error is least for the work when each
// node's batches are in proportion to its weight times the spread of one.
func (a *annealing) lengthen(readings []reading, e Errors) {
	efforts, predicted := make([]float64, len(a.Nodes)), 0.0
	for i, r := range readings {
		efforts[i] = a.quadrature().weight(a.Nodes[i].Place) * spreadBeside(readings, i)
		predicted += square(efforts[i]) / r.batches
	}
	total := floats.SumCompensated(efforts)
	floor := leastEffort * total / float64(len(efforts))
	// Successive batches are not quite independent, which the chains' scatter shows.
	scale := margin * total * square(e.Sampling) / predicted / max(square(a.Goal)-square(e.Quadrature)-square(e.WarmUp), square(a.Goal)/2)
	for i, n := range a.Nodes {
		sweeps := min(scale*max(efforts[i], floor), maxGrowth*readings[i].batches) * float64(a.Batch) / simd.LaneCount
		for len(n.Groups) < min(int(sweeps)/(groupLength*a.WarmUp), maxGroups) {
			a.addGroup(n)
		}
		batches := int(math.Ceil(sweeps / float64(a.Batch*len(n.Groups))))
		for _, g := range n.Groups {
			g.End = max(g.End, g.Start+batches*a.Batch)
		}
	}
}

// spreadBeside judges a node's spread by its neighbours'. If it went by its own,
// a node with an outlier would run longer and dilute it, which is a bias.
func spreadBeside(readings []reading, i int) float64 {
	var sum, count float64
	for j := max(i-2, 0); j < min(i+3, len(readings)); j++ {
		if j != i {
			sum, count = sum+readings[j].spread, count+1
		}
	}
	return sum / count
}

// hasEstimate reports whether every node has batches to go by.
func (a *annealing) hasEstimate() bool {
	return !slices.ContainsFunc(a.Nodes, func(n *node) bool { return n.Groups[0].Chains[0].N == 0 })
}

func (a *annealing) read() (readings []reading) {
	for _, n := range a.Nodes {
		readings = append(readings, n.read())
	}
	return readings
}

// integrate returns the integral of the mean energy, with its errors.
//
// That of the quadrature is taken to be the whole difference from the rule with
// half the nodes. A direction that the chains have not yet spread along takes 1
// from the imbalance and about 1/(2+2β) from the energy, which the control
// variate restores only where β is large; that gives the error of the warm-up.
// Both count as far as noise cannot explain them.
func (a *annealing) integrate(readings []reading) (float64, Errors) {
	fine, coarse := a.quadrature(), a.quadrature()
	coarse.intervals /= 2
	var integral, difference, bias estimate
	for i, r := range readings {
		place := a.Nodes[i].Place
		weight := fine.weight(place)
		integral.add(weight, r.energy)
		difference.add(weight-coarse.weight(place), r.energy)
		bias.add(weight/(2*square(1+fine.beta(place))), r.imbalance)
	}
	return integral.value, Errors{integral.standardError(), difference.excess() + a.Reference.Spill, bias.excess()}
}

func (e Errors) total() float64 { return math.Hypot(e.Sampling, math.Hypot(e.Quadrature, e.WarmUp)) }

func (a *annealing) describe(r *Result) {
	readings := a.read()
	integral, e := a.integrate(readings)
	r.Method, r.LogReference = "Gaussian annealing", a.Reference.LogIntegral+a.logUnit
	r.LogVolume, r.StandardError, r.Errors = r.LogReference+integral, e.total(), e
	for i, n := range a.Nodes {
		weight, energy := a.quadrature().weight(n.Place), readings[i].energy
		r.Phases = append(r.Phases, Phase{a.quadrature().beta(n.Place), weight * energy.value, weight * math.Sqrt(energy.variance)})
	}
	for _, g := range a.groups() {
		r.Steps += simd.LaneCount * g.Lanes.Sweeps
	}
}
