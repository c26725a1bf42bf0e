package result

import (
	"fmt"
	"io"

	"github.com/carom-mc/carom/discrete/anneal"
	"github.com/carom-mc/carom/format/coo"
	"github.com/carom-mc/carom/graph"
)

// MaxCut is the problem of a graph, beside those of a coordinate file.
const MaxCut coo.Kind = "max-cut"

// Annealing is the best cut or energy that was found.
type Annealing struct {
	Problem    coo.Kind `json:"problem"`
	Cut        *float64 `json:"cut,omitempty"`
	Energy     *float64 `json:"energy,omitempty"`
	Converged  bool     `json:"converged"`
	Runs       int      `json:"runs"`
	Hits       int      `json:"hits"`
	Updates    int64    `json:"spin_updates"`
	Seed       uint64   `json:"seed"`
	Output     string   `json:"output,omitempty"`
	Assignment []int    `json:"assignment"`
	Names      []string `json:"names,omitempty"`
	// RunValues holds the best value of each of the first runs.
	RunValues []float64        `json:"run_values"`
	Trace     []AnnealingStage `json:"trace"`

	graph *graph.Graph
}

// AnnealingStage is one temperature of the winning run.
type AnnealingStage struct {
	Sweeps      int     `json:"sweeps"`
	Temperature float64 `json:"temperature"`
	Best        float64 `json:"best"`
	Mean        float64 `json:"mean"`
}

// NewAnnealing describes a search on a graph.
func NewAnnealing(kind coo.Kind, g *graph.Graph, found anneal.Result, converged bool, seed uint64) *Annealing {
	const maxRunValues = 1000
	r := &Annealing{
		Problem: kind, Energy: &found.Value, Converged: converged, Runs: len(found.Runs), Hits: found.Hits,
		Updates: found.Updates, Seed: seed, Assignment: found.Assignment, Names: g.Names,
		RunValues: found.Runs[:min(len(found.Runs), maxRunValues)], Trace: []AnnealingStage{}, graph: g,
	}
	if kind == MaxCut {
		r.Cut, r.Energy = r.Energy, nil
	}
	for _, stage := range found.Trace {
		r.Trace = append(r.Trace, AnnealingStage(stage))
	}
	return r
}

// WriteText implements [Result].
func (r *Annealing) WriteText(w io.Writer) {
	const maxShown = 24
	if r.Cut != nil {
		fmt.Fprintf(w, "%d vertices, %d edges.\nLargest cut found: %.15g\n", r.graph.Vertices, len(r.graph.Edges), *r.Cut)
	} else {
		fmt.Fprintf(w, "%d variables, %d terms (%s).\nLeast energy found: %.15g\n", r.graph.Vertices, len(r.graph.Edges), r.Problem, *r.Energy)
	}
	fmt.Fprintf(w, "%d of %d independent runs reached it. Seed %d.\n", r.Hits, r.Runs, r.Seed)
	switch {
	case r.Output != "":
		fmt.Fprintf(w, "Wrote the assignment to %s.\n", Printable(r.Output))
	case len(r.Assignment) > maxShown:
		fmt.Fprintln(w, "For the assignment, add -o FILE or --json.")
	default:
		rows := make([][]string, 2)
		for v, value := range r.Assignment {
			rows[0], rows[1] = append(rows[0], r.graph.Name(v)), append(rows[1], fmt.Sprint(value))
		}
		writeColumns(w, rows)
	}
}
