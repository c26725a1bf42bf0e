package result

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/carom-mc/carom/discrete"
)

// Inference holds the marginals of a network.
type Inference struct {
	LogZ          Number `json:"log_z"`
	StandardError Number `json:"standard_error"` // of LogZ
	DiscreteRun
	MinESS    *Number             `json:"min_ess,omitempty"`
	MaxRHat   *Number             `json:"max_rhat,omitempty"`
	Updates   int64               `json:"updates,omitempty"`
	Marginals byVariable[float64] `json:"marginals"`
	Errors    byVariable[float64] `json:"marginal_errors"`
	Labels    byVariable[string]  `json:"labels,omitzero"`

	model    *discrete.Model
	observed discrete.Evidence
}

// NewInference describes a posterior law.
func NewInference(m *discrete.Model, observed discrete.Evidence, p discrete.Posterior) *Inference {
	r := &Inference{
		LogZ: Number(p.LogZ), StandardError: Number(p.StandardError), Updates: p.Updates, model: m, observed: observed,
		Marginals: byVariable[float64]{m, p.Marginals}, Errors: byVariable[float64]{m, p.Errors},
	}
	if m.Labels != nil {
		r.Labels = byVariable[string]{m, m.Labels}
	}
	if p.Method != discrete.Exact {
		r.MinESS, r.MaxRHat = new(Number(p.MinESS)), new(Number(p.MaxRHat))
	}
	return r
}

// byVariable is a JSON object from names to lists, in the model's order.
type byVariable[T any] struct {
	model *discrete.Model
	lists [][]T
}

func (b byVariable[T]) MarshalJSON() ([]byte, error) {
	return orderedObject(len(b.lists), func(v int) (string, any) { return b.model.Name(v), b.lists[v] })
}

// WriteText implements [Result].
func (r *Inference) WriteText(w io.Writer) {
	fmt.Fprintf(w, "%d variables, %d observed. Method: %s.\n", len(r.model.Sizes), len(r.observed), r.Method)
	switch {
	case r.Method == discrete.Exact:
		fmt.Fprintf(w, "log Z = %.10g (natural; Z = %s)\n", r.LogZ, exponential(float64(r.LogZ), 6))
	case !math.IsNaN(float64(r.LogZ)):
		fmt.Fprintf(w, "log Z = %.3f ± %.2g (natural; one standard error)\n", r.LogZ, r.StandardError)
	}
	if r.Marginals.lists != nil {
		r.writeMarginals(w)
	}
	r.DiscreteRun.WriteText(w)
}

func (r *Inference) writeMarginals(w io.Writer) {
	const maxVariables, maxValues = 100, 12
	var rows [][]string
	for v, law := range r.Marginals.lists[:min(len(r.Marginals.lists), maxVariables)] {
		row := []string{r.model.Name(v)}
		if value, observed := r.observed[v]; observed {
			row, law = append(row, r.model.Label(v, value), "observed"), nil
		}
		for value, p := range law[:min(len(law), maxValues)] {
			row = append(row, r.model.Label(v, value), formatProbability(p))
		}
		if len(law) > maxValues {
			row = append(row, "…")
		}
		rows = append(rows, row)
	}
	fmt.Fprintln(w)
	writeSome(w, rows, len(r.Marginals.lists)-len(rows), "--json lists")
	if r.Method != discrete.Exact {
		fmt.Fprintf(w, "\nThe largest standard error of a marginal is %.2g.\n", slices.Max(slices.Concat(r.Errors.lists...)))
	}
}

// formatProbability never shows a possible value as 0.
func formatProbability(p float64) string {
	if p > 0 && p < 1e-4 {
		return fmt.Sprintf("%.1e", p)
	}
	return fmt.Sprintf("%.4f", p)
}
