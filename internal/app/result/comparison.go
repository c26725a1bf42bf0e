package result

import (
	"fmt"
	"io"
	"slices"

	"github.com/carom-mc/carom/compare"
)

// Comparison is the outcome of "carom compare".
type Comparison struct {
	Shared      int         `json:"shared"`
	Tested      int         `json:"tested"`
	Discoveries int         `json:"discoveries"`
	Converged   bool        `json:"converged"`
	FDR         float64     `json:"fdr"`
	MinEffect   Number      `json:"min_effect"`
	A           ComparedRun `json:"a"`
	B           ComparedRun `json:"b"`
	File        string      `json:"file,omitempty"`
	Page        string      `json:"page,omitempty"`
	Changes     []Change    `json:"changes"`

	top int
}

// ComparedRun is one side of a comparison.
type ComparedRun struct {
	File      string   `json:"file"`
	Draws     int      `json:"draws"`
	MinESS    Number   `json:"min_ess"`
	Converged bool     `json:"converged"`
	Only      []string `json:"only"`
}

// Change has the columns of the table that -o writes.
type Change struct {
	Name      string `json:"name"`
	Discovery bool   `json:"discovery"`
	MeanA     Number `json:"mean_a"`
	MeanB     Number `json:"mean_b"`
	SDA       Number `json:"sd_a"`
	SDB       Number `json:"sd_b"`
	ESSA      Number `json:"ess_a"`
	ESSB      Number `json:"ess_b"`
	Shift     Number `json:"shift"`
	ShiftSE   Number `json:"shift_se"`
	Effect    Number `json:"effect"`
	EffectSE  Number `json:"effect_se"`
	Overlap   Number `json:"overlap"`
	OverlapSE Number `json:"overlap_se"`
	P         Number `json:"p"`
	Q         Number `json:"q"`
	Loop      bool   `json:"loop"`
}

// NewComparison describes the differences between two files. Its text lists the top ones.
func NewComparison(found *compare.Result, paths []string, top int) *Comparison {
	side := func(path string, run compare.Run) ComparedRun {
		return ComparedRun{path, run.Draws, Number(run.MinESS), run.Converged, append([]string{}, run.Only...)}
	}
	r := &Comparison{
		Shared: len(found.Changes), Tested: found.Tested, Discoveries: found.Discoveries, Converged: found.A.Converged && found.B.Converged,
		FDR: found.FDR, MinEffect: Number(found.MinEffect), A: side(paths[0], found.A), B: side(paths[1], found.B),
		top: top,
	}
	for _, v := range found.Changes {
		r.Changes = append(r.Changes, Change{
			v.Name, v.Discovery, Number(v.A.Mean), Number(v.B.Mean), Number(v.A.SD), Number(v.B.SD), Number(v.A.ESS), Number(v.B.ESS),
			Number(v.Shift.Value), Number(v.Shift.SE), Number(v.Effect.Value), Number(v.Effect.SE),
			Number(v.Overlap.Value), Number(v.Overlap.SE), Number(v.P), Number(v.Q), v.Loop,
		})
	}
	return r
}

// WriteText implements [Result].
func (r *Comparison) WriteText(w io.Writer) {
	fmt.Fprintf(w, "%d of %d variables differ", r.Discoveries, r.Tested)
	if r.MinEffect > 0 {
		fmt.Fprintf(w, " by more than %v standard deviations", r.MinEffect)
	}
	fmt.Fprintf(w, ", at a false discovery rate of %.3g%%.\n", 100*r.FDR)
	writeColumns(w, [][]string{r.A.row("A"), r.B.row("B")})
	if equal := r.Shared - r.Tested; equal > 0 {
		fmt.Fprintf(w, "  %d more are fixed at the same value in both.\n", equal)
	}
	if unshared := len(r.A.Only) + len(r.B.Only); unshared > 0 {
		fmt.Fprintf(w, "  %d are in one run only and were left out; --absent-as-zero takes them as 0 in the other.\n", unshared)
	}
	if shown := min(r.top, r.Discoveries); shown > 0 {
		fmt.Fprintln(w, "\nLargest changes (the effect is the shift in standard deviations):")
		rows := [][]string{{"variable", "mean A", "mean B", "shift", "effect", "overlap", "q"}}
		for _, change := range r.Changes[:shown] {
			rows = append(rows, change.row())
		}
		writeColumns(w, rows)
		if slices.ContainsFunc(r.Changes[:shown], func(v Change) bool { return v.Loop }) {
			fmt.Fprintln(w, "  * seems to be held only by artificial bounds (a loop), so its size says little about the cell")
		}
	}
	if r.File == "" && r.Page == "" {
		fmt.Fprintln(w, "\nAdd --page changes.html for plots and a searchable table, or -o changes.csv for every variable.")
	}
	for _, path := range []string{r.File, r.Page} {
		if path != "" {
			fmt.Fprintf(w, "Wrote %s\n", Printable(path))
		}
	}
}

func (r ComparedRun) row(label string) []string {
	row := []string{label, r.File, fmt.Sprintf("%d draws, least ESS %.0f", r.Draws, r.MinESS)}
	if len(r.Only) > 0 {
		row[2] += fmt.Sprintf(", %d variables that the other lacks", len(r.Only))
	}
	if !r.Converged {
		row[2] += ", NOT CONVERGED"
	}
	return row
}

func (v Change) row() []string {
	row := []string{v.Name, fmt.Sprintf("%.4g", v.MeanA), fmt.Sprintf("%.4g", v.MeanB)}
	if v.Loop {
		row[0] += " *"
	}
	if v.ShiftSE == 0 {
		return append(row, fmt.Sprintf("%+.4g", v.Shift), "both fixed", "0", "0")
	}
	q := fmt.Sprintf("%.1g", v.Q)
	if v.Q < 1e-6 {
		q = "<1e-6"
	}
	return append(row, fmt.Sprintf("%+.4g ± %.2g", v.Shift, v.ShiftSE), fmt.Sprintf("%+.2f ± %.2f", v.Effect, v.EffectSE),
		fmt.Sprintf("%.3f ± %.3f", v.Overlap, v.OverlapSE), q)
}
