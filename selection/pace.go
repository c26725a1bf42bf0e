package selection

import (
	"container/heap"
	"iter"
	"math"
)

// paceFirstStage is the number of rounds before estimated variances are trusted.
const paceFirstStage = 30

// pace samples independent systems in proportion to their variances, so that all
// their means are equally precise. Precision times mean is then the logarithm of
// the likelihood that a system is the best, up to a constant: its score.
type pace struct {
	known     float64 // the common variance, or 0
	depth     float64 // of the least risk that the procedure takes
	precision float64 // that every mean has by the end of the coming round
	quotas    []int   // by system, once variances are estimated
	widths    []float64
	scores    ranking
}

func newPace(systems int, alpha, variance float64) pace {
	return pace{known: variance, depth: -math.Log(stageRisk(systems, alpha))}
}

func (p *pace) guarantee() (Guarantee, string) {
	if p.known > 0 {
		return Calibrated, knownNoise
	}
	return Calibrated, "independent normal noise, with any variances"
}

func (p *pace) firstStage() int {
	if p.known > 0 {
		return 0
	}
	return paceFirstStage
}

func (p *pace) quota(f *field, system int) int {
	if p.quotas == nil {
		return f.round + 1
	}
	return p.quotas[system]
}

// screenBy lets cull drop systems by their scores, and plans the next round.
func (p *pace) screenBy(f *field, cull func(*field, ranking)) {
	switch {
	case f.round >= paceFirstStage && identical(f):
		f.choose()
		return
	case p.known > 0:
		p.precision = float64(f.round) / p.known
	case f.round < paceFirstStage:
		return
	case f.round == paceFirstStage:
		p.precision = paceFirstStage / p.noisiest(f)
		p.quotas = make([]int, len(f.systems))
	}
	top := f.systems[f.leader()].mean
	p.scores = p.scores[:0]
	for _, i := range f.alive {
		p.scores = append(p.scores, score{i, p.precision * (f.systems[i].mean - top)})
	}
	cull(f, p.scores)
	f.sweep()
	if p.known == 0 {
		p.plan(f)
	}
}

// plan raises the precision by one observation of the noisiest survivor. A quota
// at most doubles, since one wild value can inflate a variance for a while.
func (p *pace) plan(f *field) {
	p.precision += 1 / p.noisiest(f)
	for _, i := range f.alive {
		t := &f.systems[i]
		p.precision = min(p.precision, 2*float64(t.count)/p.variance(t))
	}
	for _, i := range f.alive {
		p.quotas[i] = int(math.Ceil(p.precision * p.variance(&f.systems[i])))
	}
}

func (p *pace) noisiest(f *field) float64 {
	var most float64
	for _, i := range f.alive {
		most = max(most, p.variance(&f.systems[i]))
	}
	return most
}

// variance is a sample variance widened as KN widens it. Plain sample variances
// make the procedures err about a tenth more often than they should.
func (p *pace) variance(t *tally) float64 {
	for len(p.widths) <= t.count {
		p.widths = append(p.widths, widened(p.depth, len(p.widths)-1)/p.depth)
	}
	return max(t.variance()*p.widths[t.count], leastVariance)
}

// identical reports whether the survivors have given the same values, so that
// their scores would never part.
func identical(f *field) bool {
	first := f.systems[f.alive[0]]
	for _, i := range f.alive {
		if t := &f.systems[i]; t.mean != first.mean || t.squares != first.squares {
			return false
		}
	}
	return true
}

type score struct {
	system int
	value  float64
}

// ranking is a list of scores that can be read from the least upward.
type ranking []score

// rising yields all scores but the greatest, and reorders the list. A heap keeps
// the cost linear when few are read.
func (r ranking) rising() iter.Seq[score] {
	return func(yield func(score) bool) {
		for heap.Init(&r); len(r) > 1 && yield(r[0]); {
			heap.Pop(&r)
		}
	}
}

// likelihood sums the exponentials of the scores.
func (r ranking) likelihood() (total float64) {
	for _, s := range r {
		total += math.Exp(s.value)
	}
	return total
}

func (r *ranking) Len() int           { return len(*r) }
func (r *ranking) Less(i, j int) bool { return (*r)[i].value < (*r)[j].value }
func (r *ranking) Swap(i, j int)      { (*r)[i], (*r)[j] = (*r)[j], (*r)[i] }
func (r *ranking) Push(s any)         { *r = append(*r, s.(score)) }

func (r *ranking) Pop() any {
	*r = (*r)[:len(*r)-1]
	return nil
}
