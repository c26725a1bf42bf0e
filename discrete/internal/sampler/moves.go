package sampler

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/discrete/internal/jointree"
	"github.com/carom-mc/carom/discrete/internal/temper"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

// Kernel is the kind of move that chains make.
type Kernel int

// The kernels. Joint mixes single-site sweeps with exact draws of blocks of
// bounded treewidth, and with cluster flips where the model allows them.
const (
	Joint Kernel = iota
	Glauber
	Metropolis
)

// moves holds the plans of every move on one graph.
type moves struct {
	graph    *factor.Graph
	kernel   Kernel
	sites    *factor.Sites
	scorer   *factor.Scorer
	fused    *factor.Fused
	clusters *factor.Clusters
	// partitions holds several ways to split the variables into blocks.
	partitions [][]*jointree.Tree
	blockCost  float64
	// sweeps is the number of single-site sweeps in a step at level 1.
	sweeps int
	target level
}

// level holds what the moves need to know of one level.
type level struct {
	weights factor.Weights
	ties    factor.Ties
}

func newMoves(ctx context.Context, g *factor.Graph, kernel Kernel, s Settings) (*moves, error) {
	const maxSweeps = 8
	m := &moves{graph: g, kernel: kernel, sites: factor.NewSites(g), scorer: factor.NewScorer(g), sweeps: maxSweeps}
	m.fused = factor.Fuse(g)
	if kernel == Joint {
		m.clusters = factor.NewClusters(g)
		if m.clusters == nil || m.clusters.HasFields() {
			if err := m.planBlocks(ctx, s); err != nil {
				return nil, err
			}
		}
		m.sweeps = int(max(1, min(m.jointCost(1)/m.fused.Cost/2, maxSweeps)))
	}
	m.target = m.temper(1)
	return m, ctx.Err()
}

func (m *moves) planBlocks(ctx context.Context, s Settings) error {
	const maxPartitions, maxPlanned, costPerVariable = 16, 1 << 17, 60
	g := m.graph
	maxClique := max(256, math.Pow(float64(min(slices.Max(g.Sizes), 32)), 2))
	m.partitions = make([][]*jointree.Tree, max(1, min(maxPlanned/(len(g.Factors)+len(g.Sizes)), maxPartitions)))
	err := parallel.For(ctx, s.Threads, len(m.partitions), func(_, i int) error {
		for _, block := range jointree.Blocks(ctx, g, maxClique, random.New(s.Seed, keyBlocks, i)) {
			m.partitions[i] = append(m.partitions[i], jointree.NewTree(g, block))
		}
		return nil
	})
	m.blockCost = costPerVariable * float64(len(g.Sizes))
	for _, tree := range slices.Concat(m.partitions...) {
		m.blockCost += tree.Cost / float64(len(m.partitions))
	}
	return err
}

func (m *moves) jointCost(blockShare float64) float64 {
	if m.clusters == nil {
		return blockShare * m.blockCost
	}
	return blockShare*m.blockCost + m.clusters.Cost
}

func (m *moves) stepCost() float64 { return m.jointCost(1) + float64(m.sweeps)*(2*m.fused.Cost+20) }

func (m *moves) temper(at float64) level {
	l := level{weights: m.graph.Temper(at)}
	if m.clusters != nil {
		l.ties = m.clusters.Temper(at)
	}
	return l
}

// mover is the scratch space of one goroutine.
type mover struct {
	*moves
	cursor  *factor.Cursor
	flipper *factor.Flipper
	pass    jointree.Pass
	law     []float64
}

func (m *moves) newMover() *mover {
	mv := &mover{moves: m, cursor: m.fused.NewCursor(), law: make([]float64, slices.Max(m.graph.Sizes))}
	if m.clusters != nil {
		mv.flipper = m.clusters.NewFlipper(len(m.graph.Sizes))
	}
	return mv
}

// step moves a state at level 1, and adds the laws that it sees to sums.
func (m *mover) step(state []int, rng *rand.Rand, sums []float64) {
	if m.kernel == Metropolis {
		for range m.sweeps {
			m.fused.Metropolis(m.fused.Weights, state, random.NewQuick(rng), sums)
		}
		return
	}
	m.moveJointly(&m.target, state, rng, 1)
	m.cursor.Load(state)
	for range m.sweeps {
		m.cursor.Sweep(random.NewQuick(rng), sums)
	}
}

// temperedBlockShare is how often a tempered move includes the costly blocks.
const temperedBlockShare = 0.25

// moveAt moves a state at any level.
func (m *mover) moveAt(l *level, state []int, rng *rand.Rand) {
	m.moveJointly(l, state, rng, temperedBlockShare)
	if !m.clustersSuffice() {
		m.sites.Sweep(&l.weights, state, random.NewQuick(rng))
	}
}

func (m *moves) clustersSuffice() bool { return m.clusters != nil && !m.clusters.HasFields() }

func (m *mover) moveJointly(l *level, state []int, rng *rand.Rand, blockShare float64) {
	if m.flipper != nil {
		m.flipper.Flip(l.ties, state, random.NewQuick(rng))
	}
	if m.partitions == nil || rng.Float64() >= blockShare {
		return
	}
	quick := random.NewQuick(rng)
	for _, tree := range m.partitions[rng.IntN(len(m.partitions))] {
		if m.pass.Collect(context.Background(), tree, &l.weights, state) {
			m.pass.Draw(state, m.law, &quick)
		}
	}
}

// path returns the path of [factor.Graph.Temper].
func (m *moves) path(ordered []int) temper.Path {
	g := m.graph
	p := temper.Path{
		CountWeight: func(at float64) float64 { return 1 - at },
		LogBase:     g.LogScale + logUnaryTotal(g),
		Ordered:     ordered,
		Cost:        m.jointCost(temperedBlockShare) + m.scorer.Cost,
		Footprint:   2*len(g.Weights.Log) + 2*len(g.Tables),
	}
	if !m.clustersSuffice() {
		p.Cost += m.sites.Cost
	}
	p.Moves = func(ats []float64) func() temper.Move {
		levels := make([]level, len(ats))
		for i, at := range ats {
			levels[i] = m.temper(at)
		}
		return func() temper.Move {
			mv := m.newMover()
			return func(rung int, state []int, rng *rand.Rand) (s temper.Score) {
				mv.moveAt(&levels[rung], state, rng)
				s.Energy, s.Count = m.scorer.Score(state)
				return s
			}
		}
	}
	return p
}

// logUnaryTotal returns the log of the total weight under the unary tables alone.
func logUnaryTotal(g *factor.Graph) (total float64) {
	for _, size := range g.Sizes {
		total += math.Log(float64(size))
	}
	for _, f := range g.Factors {
		if t := g.Tables[f.Table]; t.Unary {
			total += floats.LogSumExp(g.Weights.Log[t.Start:t.End]) - math.Log(float64(t.End-t.Start))
		}
	}
	return total
}
