package volume

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/engine/surface"
	"github.com/carom-mc/carom/internal/engine/sweep"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// surveyGroups is the number of groups of chains that measure the facets.
const surveyGroups = 8

// Surface returns the area of the boundary of a system's body within its affine
// hull, with the share of each facet. Its errors are those of [Polytope].
//
// A facet's area over the volume is the density, at zero, of a uniform point's
// distance from it. The chords through uniform points measure that density.
func Surface(ctx context.Context, system *polytope.System, opts Options) (*Result, error) {
	if opts.Density != nil {
		return nil, fault.Invalid("a surface area takes no density")
	}
	return measure(ctx, system, "area", opts, (*prepared).area)
}

func (p *prepared) area(ctx context.Context, goal float64) (*Result, error) {
	if p.Dimension() == 0 {
		return nil, fault.NoAnswer("the body is a single point, which has no surface")
	}
	s, err := p.newSurvey(goal)
	if err != nil {
		return nil, err
	}
	if err := runRounds(ctx, s, s.keeper, "measuring the facets", p.opts.Progress); err != nil {
		return nil, err
	}
	ratio := s.logRatio()
	r, err := p.volume(ctx, math.Sqrt(square(goal)-square(ratio.standardError())))
	if r == nil {
		return nil, err
	}
	r.LogVolume += ratio.value
	r.Errors.Sampling = math.Hypot(r.Errors.Sampling, ratio.standardError())
	r.StandardError, r.Facets = r.Errors.total(), s.facets()
	for _, g := range s.Groups {
		r.Steps += simd.LaneCount * g.Lanes.Sweeps
	}
	return r, err
}

// survey measures the area of each facet relative to the volume.
type survey struct {
	opts   Options
	keeper *checkpoint.Keeper
	limits []surface.Limit
	// goal is the error that the ratio of area to volume may have.
	goal float64
	// spacing is the number of sweeps between draws, and work the cost of one.
	spacing, work int
	surveyState
}

type surveyState struct {
	Groups []*surveyGroup
	WarmUp int
	// Draws is how many each chain has at the end of the present round.
	Draws int
}

type surveyGroup struct {
	Lanes *sweep.Lanes
	// Virials sums each limit's virial over the Draws.
	Virials []simd.Lanes
	Draws   int
}

func (p *prepared) newSurvey(goal float64) (s *survey, err error) {
	f := frame.New(p.Rounded)
	plan := sweep.NewTolledPlan(f, p.moves.To(f))
	s = &survey{opts: p.opts, goal: goal / 3, spacing: int(math.Ceil(p.memory)), work: sweepWork(plan)}
	if s.limits, err = surface.Limits(p.system, p.Rounded); err != nil {
		return nil, err
	}
	if s.keeper, _, err = p.opts.keep("facets", &s.surveyState); err != nil {
		return nil, err
	}
	for _, g := range s.Groups {
		g.Lanes = restored(plan, g.Lanes)
	}
	for len(s.Groups) < surveyGroups {
		s.Groups = append(s.Groups, &surveyGroup{Lanes: plan.NewLanes(), Virials: make([]simd.Lanes, 2*len(p.Walls))})
	}
	s.WarmUp = cmp.Or(s.WarmUp, p.warmUp(goal))
	s.Draws = max(s.Draws, int(math.Ceil(p.opts.ess()/(surveyGroups*simd.LaneCount))))
	return s, nil
}

func (s *survey) legs() int {
	return parallel.Chunks(s.Draws-s.done(), 1+legWork/(surveyGroups*s.spacing*s.work))
}

func (s *survey) judge() (standardError float64, done bool, err error) {
	standardError = s.logRatio().standardError()
	if math.IsNaN(standardError) {
		return 0, true, fault.NotConverged("there is no estimate: %w", errCaught)
	}
	if standardError > s.goal {
		s.Draws = lengthened(s.Draws, standardError/s.goal)
	}
	return standardError, standardError <= s.goal, nil
}

// done returns the number of draws that all chains have.
func (s *survey) done() int {
	return slices.MinFunc(s.Groups, func(g, h *surveyGroup) int { return g.Draws - h.Draws }).Draws
}

func (s *survey) advance(ctx context.Context, legs int) error {
	draws := s.done() + (s.Draws-s.done())/legs
	return parallel.For(ctx, s.opts.Threads, len(s.Groups), func(_, number int) error {
		for g := s.Groups[number]; g.Draws < draws; g.Draws++ {
			for g.Lanes.Sweeps < s.WarmUp+g.Draws*s.spacing {
				if err := ctx.Err(); err != nil {
					return err
				}
				g.Lanes.Sweep(random.NewSource(s.opts.Seed, surfaceStream, number, g.Lanes.Sweeps))
			}
			g.Lanes.AddVirials(g.Virials)
		}
		return nil
	})
}

// areas returns the area of one limit's facet over the volume, by each chain.
func (s *survey) areas(limit int) (chains []float64) {
	for _, g := range s.Groups {
		for _, virial := range g.Virials[limit] {
			chains = append(chains, virial/float64(s.Draws)/s.limits[limit].Distance)
		}
	}
	return chains
}

func (s *survey) totals() []float64 {
	totals := make([]float64, surveyGroups*simd.LaneCount)
	for limit := range s.limits {
		floats.Add(totals, s.areas(limit))
	}
	return totals
}

// logRatio is the logarithm of the whole area over the volume.
func (s *survey) logRatio() estimate {
	return jackknife(s.totals(), func(totals []float64) float64 { return math.Log(stat.Mean(totals, nil)) })
}

func (s *survey) facets() (facets []Facet) {
	totals := s.totals()
	mean := stat.Mean(totals, nil)
	for i, limit := range s.limits {
		areas := s.areas(i)
		if share := stat.Mean(areas, nil) / mean; share > 0 {
			floats.AddScaled(areas, -share, totals)
			floats.Scale(1/mean, areas)
			facets = append(facets, Facet{limit.Name, share, stat.StdErr(stat.StdDev(areas, nil), float64(len(areas)))})
		}
	}
	slices.SortStableFunc(facets, func(f, g Facet) int { return cmp.Compare(g.Share, f.Share) })
	return facets
}
