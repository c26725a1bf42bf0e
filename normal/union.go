package normal

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"sort"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/normal/internal/separate"
	"github.com/carom-mc/carom/normal/internal/truncated"
)

// union finds the probability of leaving at least one slab. It picks a side of a slab in
// proportion to the probability beyond it, and draws a point there. The answer is the sum
// of those probabilities times the mean of 1/(the number of slabs that the point leaves):
// Owen, Maximov and Chertkov, Electronic Journal of Statistics 13 (2019).
type union struct {
	slabs []separate.Slab
	// cumulative adds up the probabilities below and above each slab in turn.
	cumulative      []float64
	total, greatest float64
}

// unionBatch is the number of points that share a matrix product.
const unionBatch = 96

func newUnion(slabs []separate.Slab) *union {
	u := &union{slabs: slabs}
	for _, slab := range slabs {
		for _, beyond := range [2]float64{truncated.Tail(-slab.Lower), truncated.Tail(slab.Upper)} {
			u.total, u.greatest = u.total+beyond, max(u.greatest, beyond)
			u.cumulative = append(u.cumulative, u.total)
		}
	}
	return u
}

// suits reports whether failures are too rare for a lattice to meet them in fewer points.
func (u *union) suits(goal float64) bool {
	const rare = 1e-3
	needed := u.total * u.total / (4 * goal * goal)
	return u.greatest < rare && u.total < 1 && needed*u.greatest <= 10*failuresSeen
}

func (u *union) estimate(ctx context.Context, opts Options) (*Result, error) {
	const fewestBatches, mostWork = 32, 1e9
	if u.total == 0 {
		return &Result{Method: Union}, nil
	}
	normals := dense.New(len(u.slabs), len(u.slabs[0].Normal))
	for i, slab := range u.slabs {
		copy(normals.Row(i), slab.Normal)
	}
	work := unionBatch * (50 + float64(normals.Cols)*(8+float64(normals.Rows)/30) + float64(normals.Rows))
	var r *Result
	var sum, squares float64
	for done, more := 0, max(fewestBatches, int(opts.leastWork(normals.Rows*normals.Cols)/work)); ; {
		sums := make([][2]float64, more)
		err := parallel.For(ctx, opts.Threads, more, func(_, task int) error {
			sums[task][0], sums[task][1] = u.draw(normals, random.New(opts.Seed, done+task))
			return nil
		})
		if err != nil {
			return r, err
		}
		for _, s := range sums {
			sum, squares = sum+s[0], squares+s[1]
		}
		done += more
		n := float64(done * unionBatch)
		// One point more, in two slabs, stands for overlaps that are too rare to have been seen.
		failure, variance := u.total*sum/n, (max(squares-sum*sum/n, 0)+0.25)/n
		if failure > 0.9 {
			return nil, errors.New("the union of failures suits only a probability that is not small")
		}
		r = &Result{LogProbability: math.Log1p(-failure), StandardError: u.total * math.Sqrt(variance/n) / (1 - failure), Method: Union, Points: int(n)}
		if r.StandardError <= opts.goal() {
			return r, nil
		}
		share := math.Pow(opts.goal()/r.StandardError, 2)
		opts.Progress.Report(carom.Progress{Stage: "integrating", Done: share})
		more = fewestBatches + int(min(float64(done)*(1.1/share-1), mostWork/work))
	}
}

// draw returns the sum and the sum of squares of a batch's 1/(number of slabs left).
func (u *union) draw(normals dense.Matrix, rng *rand.Rand) (sum, squares float64) {
	points, products := dense.New(unionBatch, normals.Cols), dense.New(unionBatch, normals.Rows)
	var chosen [unionBatch]int
	for p := range chosen {
		side := sort.SearchFloat64s(u.cumulative, u.total*(1-rng.Float64()))
		slab, z := u.slabs[side/2], points.Row(p)
		beyond := truncated.Between(slab.Upper, math.Inf(1))
		if chosen[p] = side / 2; side%2 == 0 {
			beyond = truncated.Between(math.Inf(-1), slab.Lower)
		}
		for k := range z {
			z[k] = rng.NormFloat64()
		}
		simd.AddScaled64(z, beyond.Quantile(rng.Float64())-simd.Dot64(z, slab.Normal), slab.Normal)
	}
	dense.Gemm(1, 1, points, normals.T(), 0, products)
	for p, own := range chosen {
		left := 1.0
		for i, y := range products.Row(p) {
			if i != own && (y < u.slabs[i].Lower || y > u.slabs[i].Upper) {
				left++
			}
		}
		sum, squares = sum+1/left, squares+1/(left*left)
	}
	return sum, squares
}
