package sample

import (
	"fmt"
	"math"

	"github.com/carom-mc/carom/internal/run/parallel"
)

// goal is the rule by which a run stops. Lengths are in draws of each chain.
type goal interface {
	// correlation is the most that the spacing should leave between successive draws.
	correlation() float64
	// first returns the length at which to judge the run first, given the
	// expected effective size of one draw.
	first(worth float64) int
	// judged returns how many of the stored draws make up the run.
	judged(stored int) int
	// needed returns the least ESS that a run of that length must have.
	needed(judged int) float64
	// next returns the length to try after a run has fallen short.
	next(stored int, ess float64) int
}

// shortestChain keeps each half of a chain long enough to be diagnosed.
const shortestChain = 32

// request is the number of draws, or of effective draws, that was asked for.
type request struct {
	Size      int
	Effective bool
}

func (r request) String() string {
	if r.Effective {
		return fmt.Sprintf("an effective sample size of %d", r.Size)
	}
	return fmt.Sprintf("%d draws", r.Size)
}

// ess is about the effective size of the run that meets the request.
func (r request) ess() int { return max(r.Size, leastDraws) }

func (r request) goal(chains, coordinates int) goal {
	if r.Effective {
		return essGoal{float64(max(r.Size, leastESS)), chains}
	}
	draws := max(r.Size, leastDraws)
	if draws > chains*shortestChain {
		// Among many thousands of coordinates, chance alone would make one look as if
		// its ESS were under half of a short run, unless the chains have few lags to sum.
		draws = max(draws, min(coordinates/2, 2*leastDraws))
	}
	return drawsGoal{max(parallel.Chunks(draws, chains), shortestChain), chains}
}

// drawsGoal wants a run of fixed length. It falls short when its draws are too
// close, so it goes on and picks the same number from a longer stretch.
type drawsGoal struct{ length, chains int }

func (g drawsGoal) correlation() float64 {
	// The estimate of a short run's ESS is noisy, so it needs more to spare.
	if g.length*g.chains < 4*leastDraws {
		return 0.08
	}
	return 0.2
}

func (g drawsGoal) first(float64) int              { return g.length }
func (g drawsGoal) judged(stored int) int          { return min(stored, g.length) }
func (g drawsGoal) needed(int) float64             { return float64(g.length*g.chains) / 2 }
func (g drawsGoal) next(stored int, _ float64) int { return stored + max(stored, g.length)/2 }

// essGoal wants an effective size, from however many draws it takes.
type essGoal struct {
	ess    float64
	chains int
}

func (g essGoal) correlation() float64  { return 0.2 }
func (g essGoal) judged(stored int) int { return stored }
func (g essGoal) needed(int) float64    { return g.ess }

func (g essGoal) first(worth float64) int {
	return max(evenAbove(g.margin()*g.ess/worth/float64(g.chains)), shortestChain)
}

func (g essGoal) next(stored int, ess float64) int {
	return evenAbove(float64(stored) * min(max(g.margin()*g.ess/ess, 1.05), 4))
}

// evenAbove rounds a length up so that it splits into halves, which are judged faster.
func evenAbove(length float64) int { return 2 * int(math.Ceil(length/2)) }

// margin allows for the noise in a least ESS, so that few runs are judged twice. The
// least of a hundred variables that mix alike is several percent under their mean.
func (g essGoal) margin() float64 { return 1.06 + 8/math.Sqrt(g.ess) }

func shortfall(name string, ess, needed float64) string {
	return fmt.Sprintf("the effective sample size of %s is %.0f, and %.0f is needed", name, ess, needed)
}
