package ldl

import (
	"slices"

	"github.com/carom-mc/carom/internal/run/parallel"
)

// span is a run of supernodes that holds whole subtrees, and so needs no others.
type span struct{ from, to int }

// divide cuts the elimination tree into spans of about equal work, and the trunk
// above them. The cut depends on the matrix alone, and no result depends on the cut.
func (f *Factor) divide() {
	const (
		parts = 32
		// leastWork is the number of multiplications that repays waking a thread.
		leastWork = 2e6
		// overhead is what a link costs, in multiplications.
		overhead = 100
	)
	own, below, total := make([]float64, len(f.nodes)), make([]float64, len(f.nodes)), 0.0
	for k := range f.nodes {
		node := &f.nodes[k]
		own[k] = float64(node.width*node.width) * float64(3*len(node.rows)-2*node.width) / 6
		for _, s := range node.strips {
			own[k] += overhead / 10 * float64(len(s.terms))
			for _, l := range s.links {
				own[k] += overhead + float64(l.rows)*float64(l.columns)*float64(l.depth+2)
			}
		}
		total, below[k] = total+own[k], below[k]+own[k]
		if len(node.pieces) > 0 {
			below[node.pieces[0].target] += below[k]
		}
	}
	f.spans, f.trunk = []span{{0, len(f.nodes)}}, nil
	if total < leastWork {
		return
	}
	f.spans, f.inTrunk = nil, make([]bool, len(f.nodes))
	for k := range f.nodes {
		f.inTrunk[k] = below[k] > total/parts || f.nodes[k].first >= f.head
	}
	work, from := 0.0, 0
	for k := range f.nodes {
		if f.inTrunk[k] {
			f.trunk, from = append(f.trunk, k), k+1
			continue
		}
		work += own[k]
		pieces := f.nodes[k].pieces
		if root := len(pieces) == 0 || f.inTrunk[pieces[0].target]; root && (work > total/parts || k+1 == len(f.nodes) || f.inTrunk[k+1]) {
			f.spans, work, from = append(f.spans, span{from, k + 1}), 0, k+1
		}
	}
}

// descend visits each supernode after its ancestors: the trunk alone, and then the spans side by side.
func (f *Factor) descend(visit func(node *supernode, worker int, alone bool)) {
	for _, k := range slices.Backward(f.trunk) {
		visit(&f.nodes[k], 0, true)
	}
	parallel.Each(f.threads, len(f.spans), func(worker, t int) {
		s := f.spans[len(f.spans)-1-t]
		for k := s.to - 1; k >= s.from; k-- {
			visit(&f.nodes[k], worker, false)
		}
	})
}

// waitFor returns once the sources of some links are finished.
func (f *Factor) waitFor(links []link) {
	for k := range links {
		if node := links[k].node; node >= 0 && f.inTrunk[node] {
			strips := f.nodes[node].strips
			strips[len(strips)-1].wait()
		}
	}
}

// wait returns once the strip is finished. That is usually within microseconds,
// which is less than it takes to put a thread to sleep.
func (s *strip) wait() {
	const patience = 20000
	if s.done == nil {
		return
	}
	for range patience {
		select {
		case <-s.done:
			return
		default:
		}
	}
	<-s.done
}
