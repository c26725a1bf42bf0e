package result

import (
	"fmt"
	"io"
	"slices"
)

// WriteText implements [Result].
func (r *Comparison) WriteText(w io.Writer) {
	fmt.Fprintf(w, "%d of %d variables differ", r.Discoveries, r.Tested)
	if r.MinEffect > 0 {
		fmt.Fprintf(w, " by more than %v standard deviations", r.MinEffect)
	}
	fmt.Fprintf(w, ", at a false discovery rate of %.3g%%.\n", 100*r.FDR)
	r.writeStory(w)
	r.writeGroups(w)
	r.writeSubsystems(w)
	if r.File == "" && r.Page == "" {
		fmt.Fprintln(w, "\nAdd --page changes.html for plots and a searchable table, or -o changes.csv for every variable.")
	}
	for _, path := range []string{r.File, r.Page, r.Escher} {
		if path != "" {
			fmt.Fprintf(w, "Wrote %s\n", Printable(path))
		}
	}
}

func (r *Comparison) writeStory(w io.Writer) {
	var rows [][]string
	add := func(label string, lines ...string) {
		for _, line := range lines {
			rows, label = append(rows, []string{label, line}), ""
		}
	}
	add("both", r.Common()...)
	add("A", append([]string{r.A.headline()}, r.A.Making(r.B)...)...)
	add("B", append([]string{r.B.headline()}, r.B.Making(r.A)...)...)
	writeColumns(w, rows)
	if equal := r.Shared - r.Tested; equal > 0 {
		fmt.Fprintf(w, "  %d more are fixed at the same value in both.\n", equal)
	}
	if unshared := len(r.A.Only) + len(r.B.Only); unshared > 0 {
		fmt.Fprintf(w, "  %d are in one run only and were left out; --absent-as-zero takes them as 0 in the other.\n", unshared)
	}
	if !r.A.LoopsKnown && !r.B.LoopsKnown {
		fmt.Fprintln(w, "  These files do not know their model; for fluxes, --model FILE adds names, subsystems, growth and loops.")
	}
	if story := r.GrowthStory(); story != "" {
		fmt.Fprintf(w, "\n%s\n", Printable(story))
	}
	if r.Per != "" {
		fmt.Fprintf(w, "The fluxes below are per unit of %s.\n", Printable(r.Per))
	}
}

func (r ComparedRun) headline() string {
	text := fmt.Sprintf("%s: %d draws, least ESS %.0f", r.File, r.Draws, r.MinESS)
	if len(r.Only) > 0 {
		text += fmt.Sprintf(", %d variables that the other lacks", len(r.Only))
	}
	if !r.Converged {
		text += ", NOT CONVERGED"
	}
	return text
}

func (r *Comparison) writeGroups(w io.Writer) {
	rows := [][]string{{"variable", "mean A", "mean B", "shift", "fold", "effect", "overlap", ""}}
	for _, g := range r.Groups {
		if g.Discovery && len(rows) <= r.top {
			rows = append(rows, g.row())
		}
	}
	if len(rows) > 1 {
		fmt.Fprintln(w, "\nLargest changes (+N: so many more move with it; the effect is the shift in standard deviations):")
		writeColumns(w, rows)
	}
	if slices.ContainsFunc(r.Groups[:len(rows)-1], func(g Group) bool { return g.Loop }) {
		fmt.Fprintln(w, "  A loop is held only by artificial bounds, so its size says little about the cell.")
	}
}

func (g Group) row() []string {
	name, remark := g.Name, shorten(g.LongName, 44)
	if len(g.Members) > 1 {
		name += fmt.Sprintf(" +%d", len(g.Members)-1)
	}
	switch {
	case g.Loop:
		remark = "(loop) " + remark
	case g.FollowsGrowth:
		remark = "(follows growth) " + remark
	}
	shift, effect := fmt.Sprintf("%+.4g", g.Shift), "both fixed"
	if g.ShiftSE > 0 {
		shift, effect = fmt.Sprintf("%+.4g ± %.2g", g.Shift, g.ShiftSE), fmt.Sprintf("%+.2f ± %.2f", g.Effect, g.EffectSE)
	}
	return []string{name, fmt.Sprintf("%.4g", g.MeanA), fmt.Sprintf("%.4g", g.MeanB), shift, foldText(g.Fold), effect, fmt.Sprintf("%.2f", g.Overlap), remark}
}

func foldText(fold Number) string {
	if !fold.Finite() {
		return "from 0"
	}
	return fmt.Sprintf("%.3g", fold)
}

func (r *Comparison) writeSubsystems(w io.Writer) {
	const shown = 8
	rows := [][]string{{"subsystem", "total A", "total B", "shift", "fold", "", "reactions changed"}}
	for _, s := range r.Subsystems {
		if s.Changed > 0 && len(rows) <= min(shown, r.top) {
			rows = append(rows, []string{
				shorten(s.Name, 44), fmt.Sprintf("%.4g", s.TotalA), fmt.Sprintf("%.4g", s.TotalB), fmt.Sprintf("%+.3g ± %.2g", s.Shift, s.ShiftSE),
				foldText(s.Fold), s.Direction, fmt.Sprintf("%d of %d", s.Changed, len(s.Members)),
			})
		}
	}
	if len(rows) > 1 {
		fmt.Fprintln(w, "\nSubsystems that changed most (a total adds up the sizes of its fluxes):")
		writeColumns(w, rows)
	}
}

func shorten(text string, length int) string {
	if letters := []rune(text); len(letters) > length {
		return string(letters[:length-1]) + "…"
	}
	return text
}
