package tempering

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/engine/terrain"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/heed"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/walk"
	"gonum.org/v1/gonum/floats"
)

// Name is that of the walk.
const Name = "tempering"

// envelopeDraws is the most that are spent on trying an envelope, before hills are looked for.
const envelopeDraws = 32 * trialDraws

// Plan is a fitted reference and the way from it to a density. Once made, it is safe
// for concurrent use.
type Plan struct {
	*terrain.Terrain
	reference
	// Rungs end at β = 1. There are none if no mass was found.
	Rungs []Rung
	// Proved says that bounds on the density show that no mass was missed.
	Proved bool
	// envelope, which may be nil, bounds the density too loosely to be the whole reference.
	envelope *terrain.Cells
	// worth is that of a draw from the reference, as a draw from the density.
	worth float64
	// crowded says that the last part stands for many hills.
	crowded bool
	// closingIn says that the density has been softened.
	closingIn bool
	lineCost  int
	rounds    int
}

// IsLogConcave reports whether that is proved, or stated, of a problem's density.
func IsLogConcave(ctx context.Context, p *rounding.Problem) (bool, error) {
	return heed.Do(ctx, func() (bool, error) { return p.Density == nil || p.LogDensity.Curvature(p.Box()).Concave, nil })
}

// ForProblem plans for a problem's own density. It returns nil where a walk on the
// rounded region serves better: for a single point, and for one hill on a large
// bounded region.
func ForProblem(ctx context.Context, problem *rounding.Problem) (*Plan, error) {
	const large = 40 // dimensions
	ground, err := terrain.NewGround(ctx, problem)
	if err != nil || ground.Chart.Dimension() == 0 {
		return nil, err
	}
	p, peaks, err := search(ctx, ground, terrain.NewDensity(problem.LogDensity))
	if err != nil || len(peaks) == 1 && p.Bounded && p.IsPlain() && p.Dimension() > large {
		return nil, err
	}
	if err := p.finish(ctx, peaks); err != nil {
		return nil, err
	}
	if p.Rungs == nil {
		return nil, fault.NoAnswer("the log-density %q is not finite at any point that was tried; add bounds that keep it defined", problem.Density.Name)
	}
	return p, nil
}

// New plans for any density on a ground that has a dimension.
func New(ctx context.Context, ground *terrain.Ground, density terrain.Density) (*Plan, error) {
	p, peaks, err := search(ctx, ground, density)
	if err != nil {
		return nil, err
	}
	return p, p.finish(ctx, peaks)
}

// search looks for peaks, unless cells are proved to be enough.
func search(ctx context.Context, ground *terrain.Ground, density terrain.Density) (*Plan, []terrain.Peak, error) {
	straight, err := ground.Straightened(ctx, density)
	if err != nil {
		return nil, nil, err
	}
	var p *Plan
	var hints [][]float64
	if straight == nil || straight.Dimension() <= terrain.CellDimensions {
		t, err := ground.Terrain(ctx, density)
		if err == nil {
			p, hints, err = cover(ctx, t)
		}
		if err != nil || p.Proved {
			return p, nil, err
		}
	}
	if straight != nil {
		if p, hints, err = cover(ctx, straight); err != nil {
			return nil, nil, err
		}
	}
	peaks, err := p.Peaks(ctx, hints)
	if err == nil && p.HasLoosePole && p.cells != nil {
		p.cells, err = p.Cells(ctx)
	}
	return p, peaks, err
}

// cover starts a plan. In a few dimensions it gives it cells, and returns some points that they favour.
func cover(ctx context.Context, t *terrain.Terrain) (p *Plan, hints [][]float64, err error) {
	const hintCount = 16
	p = &Plan{Terrain: t, reference: newReference(t.Dimension()), lineCost: t.LineCost()}
	if t.Dimension() > terrain.CellDimensions {
		return p, nil, nil
	}
	cells, err := t.Cells(ctx)
	if err != nil {
		return nil, nil, err
	}
	if cells.Envelope {
		if err := p.tryEnvelope(ctx, cells, envelopeDraws); err != nil || p.Proved {
			return p, nil, err
		}
		p.envelope, p.cells, cells = cells, nil, cells.AsSeen()
	}
	if cells.IsEmpty() {
		return p, nil, nil
	}
	p.cells = cells
	trial, err := p.draws(ctx, anyPart, trialDraws)
	if err != nil {
		return nil, nil, err
	}
	w := weigh(trial, 1)
	p.worth = w.worth
	return p, places(w.resample(trial, hintCount)), nil
}

// tryEnvelope makes an envelope the whole reference, if the density fills enough of it.
func (p *Plan) tryEnvelope(ctx context.Context, envelope *terrain.Cells, mostDraws int) error {
	const hits = 64
	if p.Proved = envelope.IsEmpty(); p.Proved {
		return nil
	}
	p.cells = envelope
	for count := trialDraws; count <= mostDraws && !p.Proved; count *= 2 {
		trial, err := p.draws(ctx, anyPart, count)
		if err != nil {
			return err
		}
		w := weigh(trial, 1)
		if p.Proved = math.Exp(w.logMean-envelope.LogMass)*float64(count) >= hits; p.Proved {
			p.worth, p.Rungs = w.worth, []Rung{{1, w.logMean, w.resample(trial, rungParticles)}}
		}
	}
	return nil
}

// finish fits the reference to the peaks, and finds the way from it.
func (p *Plan) finish(ctx context.Context, peaks []terrain.Peak) (err error) {
	if !p.Proved && (len(peaks) > 0 || p.canCloseIn() && (!p.ConditionMet.Load() || p.envelope != nil)) {
		err = p.findWay(ctx, peaks)
	}
	// Copies of one particle lie side by side, and chains take their starts in order.
	for i, r := range p.Rungs {
		random.New(p.Seed, fitStream, 0, i).Shuffle(len(r.starts), func(a, b int) { r.starts[a], r.starts[b] = r.starts[b], r.starts[a] })
	}
	return err
}

func (p *Plan) findWay(ctx context.Context, peaks []terrain.Peak) error {
	cells := p.cells
	if p.cells = nil; p.prefersEnvelope(peaks) {
		cells, p.parts, p.crowded = p.envelope, []part{newPart(p.Frame)}, true
		if softened := p.Softened(); softened != nil {
			p.Set, p.closingIn = softened, true
		}
	} else if err := p.fit(ctx, peaks); err != nil || p.parts == nil {
		return err
	}
	p.cells = cells
	p.Progress.Report(carom.Progress{Stage: "planning the temperatures"})
	fresh, err := p.draws(ctx, anyPart, trialDraws)
	if err != nil {
		return err
	}
	p.worth = p.worthOf(weigh(fresh, 1))
	if p.Rungs, err = p.anneal(ctx, fresh, anyPart, rungParticles); p.Rungs == nil && err == nil {
		err = fault.NotConverged("the density is positive only on a set that is too thin to be measured")
	}
	if p.closingIn && len(peaks) == 0 && (errors.Is(err, carom.ErrNotConverged) || err == nil && p.LogMass() < terrain.Unmet/2) {
		p.Rungs, err = nil, nil // nothing meets the condition
	}
	if err == nil && p.Rungs != nil && p.envelope != nil && !p.closingIn {
		return p.audit(ctx)
	}
	return err
}

// prefersEnvelope reports whether the mass is in a thin curve or in many pieces, which no
// few hills can stand for, and the envelope is loose only for being too wide.
func (p *Plan) prefersEnvelope(peaks []terrain.Peak) bool {
	near, softens := 5.0, p.Softened() != nil
	if p.envelope == nil || !softens && len(peaks) <= 2*fewParts {
		return false
	}
	if softens {
		near = 30 // a climb does not follow the set far
	}
	return peaks == nil || slices.ContainsFunc(peaks, func(peak terrain.Peak) bool { return p.Set.LogDensity(peak.Frame.Offset) > p.envelope.Top-near })
}

// audit falls back on the envelope alone, however slow, if soundings of it show mass that the
// plan has missed: far above all its particles, or where its hills do not reach.
func (p *Plan) audit(ctx context.Context) error {
	const higher, unreached, slight, mostDraws = 5, 10, 0.02, 1 << 20
	soundings, err := p.Sound(ctx, p.envelope)
	w, logMass, top, missed := p.newWalker(nil), p.LogMass(), floats.Max(heights(p.Rungs[len(p.Rungs)-1].starts)), 0.0
	for _, own := range soundings {
		if own.LogDensity > top+higher || p.cells != p.envelope && own.LogDensity-logMass > w.referenceAt(own.Z)+unreached {
			missed += math.Exp(own.LogMass - logMass)
		}
	}
	if err != nil || missed < slight {
		return err
	}
	p.parts = nil
	if err := p.tryEnvelope(ctx, p.envelope, mostDraws); err != nil || p.Proved {
		return err
	}
	return fault.NotConverged("part of the density's mass lies on a set that is too thin to be measured beside the rest")
}

// worthOf returns the worth of fresh draws. They seldom land where the reference is too
// thin, so the parts' own particles are asked too.
func (p *Plan) worthOf(fresh weights) float64 {
	w, stay := p.newWalker(nil), 0.0
	for _, part := range p.parts {
		for _, own := range part.trail {
			stay += math.Exp(part.logWeight+own.logDensity-w.referenceAt(own.z)-fresh.logMean) / float64(len(part.trail))
		}
	}
	return min(fresh.worth, 1/stay)
}

// lines returns the number along which a chain moves each particle in a step: the
// fewer, the more that fresh draws can do.
func (p *Plan) lines() int {
	if p.parts == nil {
		return 0
	}
	return min(1+int(float64(p.Dimension())*math.Pow(1-p.worth, 4)+0.5), max(p.mostLines()/len(p.Rungs), 1))
}

// offers returns the number of fresh draws in a chain's step.
func (p *Plan) offers() int {
	if p.Proved {
		return 1 + int(0.5/p.worth)
	}
	return min(1+p.lines()/2, 4)
}

// mostLines is the number that take about a tenth of a second, during which no one is listened to.
func (p *Plan) mostLines() int {
	return 1 + 50_000_000/(p.lineCost+len(p.parts)*p.Dimension()*p.Dimension()/8)
}

// StepCost is about the number of lines and draws in one step of a chain on all the rungs.
func (p *Plan) StepCost() int { return p.offers() + len(p.Rungs)*p.lines() }

// WarmUp is the number of steps after which chains owe nothing to their common start. The
// pieces of a count are sorted out only as particles pass through all the rungs.
func (p *Plan) WarmUp() int {
	const least = 12
	if p.closingIn && p.HasCount() {
		return least + len(p.Rungs)*len(p.Rungs)
	}
	return least + len(p.Rungs)
}

// LogMass is a rough value for the logarithm of the density's integral.
func (p *Plan) LogMass() float64 { return logMassOf(p.Rungs) }

// Vet returns an error if the chains' value for the logarithm of the integral shows that
// they, or the particles that they started from, had not found all of a softened density.
func (p *Plan) Vet(logMass float64) error {
	const agreement = 1.5
	if p.closingIn && math.Abs(logMass-p.LogMass()) > agreement {
		return fault.NotConverged("the condition is met in too many thin pieces for the walk to visit")
	}
	return nil
}

// UnprovedNote goes with every result whose density is neither proved to be
// log-concave nor covered by cells.
const UnprovedNote = "no proof covers the density's modes: a narrow one that neither the search nor the walk came upon would be missed"

// PlanOf returns the plan behind a kernel, or nil for any other walk.
func PlanOf(k walk.Kernel) *Plan {
	own, _ := k.(kernel)
	return own.plan
}
