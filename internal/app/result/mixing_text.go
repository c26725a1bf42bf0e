package result

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/markov"
)

// shownStates is how many states, classes or times a summary lists.
const shownStates = 12

// chainFigure shows whole numbers in full, and others to six digits.
func chainFigure[T ~float64](figure T) string {
	switch x := float64(figure); {
	case math.IsNaN(x):
		return "unknown"
	case math.IsInf(x, 1):
		return "infinite"
	case x == math.Trunc(x) && x < 1e12:
		return strconv.FormatFloat(x, 'f', 0, 64)
	default:
		return strconv.FormatFloat(x, 'g', 6, 64)
	}
}

func (b Bracket) describe(value Number) string {
	bounds := fmt.Sprintf("between %s and %s", chainFigure(b.Lower), chainFigure(b.Upper))
	switch {
	case b.Exact:
		return chainFigure(value)
	case math.IsInf(float64(b.Upper), 1) && b.Lower == 0:
		return "unknown"
	case math.IsInf(float64(b.Upper), 1):
		return "at least " + chainFigure(b.Lower)
	case math.IsNaN(float64(value)) || value == b.Upper:
		return bounds
	}
	return "about " + chainFigure(value) + ", " + bounds
}

func listStates(names []string) string {
	if len(names) > shownStates {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shownStates/2], ", "), len(names)-shownStates/2)
	}
	return strings.Join(names, ", ")
}

// writeSection writes a heading and a table of count rows, of which it shows the first few.
func writeSection(w io.Writer, heading string, header []string, count int, row func(k int) []string) {
	fmt.Fprintf(w, "\n%s\n", Printable(heading))
	rows := [][]string{header}
	for k := range min(count, shownStates) {
		rows = append(rows, row(k))
	}
	writeSome(w, rows, count-shownStates, "--json lists")
}

// WriteText implements [Result].
func (r *Mixing) WriteText(w io.Writer) {
	fmt.Fprintln(w, r.headline())
	writeNotes(w, r.Notes)
	if r.Obstacle != "" {
		fmt.Fprintf(w, "T%s.\n", Printable(strings.TrimPrefix(r.Obstacle, "t")))
	}
	if fmt.Fprintln(w); r.Fit != nil {
		r.writeFit(w)
		return
	}
	writeColumns(w, r.figures())
	r.writeClasses(w)
	r.writeHitting(w)
	r.writeBounds(w)
}

func (r *Mixing) headline() string {
	traits := []string{"irreducible", "aperiodic", "not reversible"}
	if r.Reversible {
		traits[2] = "reversible"
	}
	if period := r.Classes[0].Period; period > 1 {
		traits[1] = fmt.Sprint("period ", period)
	}
	if !r.Irreducible {
		traits = []string{fmt.Sprintf("reducible, with %d classes (%d closed)", len(r.Classes), len(r.closedClasses()))}
	}
	if r.Continuous {
		traits = append(traits, "in continuous time")
	}
	if r.Fit != nil {
		return fmt.Sprintf("%d-state chain, fitted to %.0f observed moves: %s.", r.States, r.Moves, strings.Join(traits[:min(len(traits), 2)], ", "))
	}
	return fmt.Sprintf("%d-state chain: %s.", r.States, strings.Join(traits, ", "))
}

func (r *Mixing) figures() [][]string {
	rows := [][]string{
		{r.timeLabel(), r.TimeBounds.describe(r.Time)},
		{"spectral gap", r.SpectralGapBounds.describe(r.SpectralGap)},
		{"absolute gap", r.AbsoluteGapBounds.describe(r.AbsoluteGap)},
		{"relaxation time", Bracket{1 / r.AbsoluteGapBounds.Upper, 1 / r.AbsoluteGapBounds.Lower, r.AbsoluteGapBounds.Exact}.describe(r.RelaxationTime)},
	}
	if cut := r.Bottleneck; cut != nil {
		rows = append(rows, []string{"Cheeger constant", r.Conductance.describe(r.Conductance.Upper)}, []string{"bottleneck", listStates(cut.States)})
		if !math.IsNaN(float64(cut.Mass)) {
			rows = append(rows, []string{"its stationary mass", chainFigure(cut.Mass)})
		}
	}
	return append(rows, r.askedFigures()...)
}

// askedFigures are those that only a flag brings.
func (r *Mixing) askedFigures() (rows [][]string) {
	if cut := r.Set; cut != nil {
		rows = append(rows, []string{"conductance of the set", fmt.Sprintf("%s (mass %s, escape %s)", chainFigure(cut.Conductance), chainFigure(cut.Mass), chainFigure(cut.Escape))})
	}
	if c := r.Cover; c != nil {
		rows = append(rows, []string{"cover time from " + c.Start, fmt.Sprintf("%.5g ± %.2g (standard error of %d runs)", c.Mean, c.StandardError, c.Runs)})
	}
	return rows
}

func (r *Mixing) writeClasses(w io.Writer) {
	if !r.Irreducible {
		writeSection(w, "Communicating classes", []string{"class", "kind", "period", "states"}, len(r.Classes), func(k int) []string {
			c, kind, period := r.Classes[k], "transient", "-"
			if c.Closed {
				kind = "closed"
			}
			if c.Period > 0 {
				period = strconv.Itoa(c.Period)
			}
			return []string{strconv.Itoa(k + 1), kind, period, listStates(c.States)}
		})
	}
	shown := 0
	for k, c := range r.Classes {
		if c.Closed && (len(c.States) > 1 || r.Irreducible) && shown < shownStates/3 {
			r.writeLaw(w, c, k+1)
			shown++
		}
	}
}

func (r *Mixing) writeLaw(w io.Writer, c Class, class int) {
	heading := "Stationary law"
	if !r.Irreducible {
		heading += fmt.Sprint(" of class ", class)
	}
	if r.Fit == nil {
		heading += ", by " + string(c.Method)
	}
	if r.Fit == nil && c.Method == markov.Iteration {
		heading += fmt.Sprintf(" to a residual of %.1e", c.Residual)
	}
	order := make([]int, len(c.States))
	for k := range order {
		order[k] = k
	}
	if len(order) > shownStates {
		heading += ", likeliest states first"
		slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(c.Stationary[j], c.Stationary[i]), i-j) })
	}
	writeSection(w, heading, []string{"state", "probability"}, len(order), func(k int) []string {
		return []string{c.States[order[k]], r.figure(Number(c.Stationary[order[k]]), r.lawIntervals(), c.members[order[k]])}
	})
}

func (r *Mixing) writeHitting(w io.Writer) {
	if a := r.Absorption; a != nil {
		header, chances := []string{"from", "mean time"}, a.Probability
		if len(chances) == 1 || len(chances) > shownStates/2 {
			chances = nil
		}
		for _, c := range r.closedClasses()[:len(chances)] {
			header = append(header, "ends with "+c.States[0])
		}
		writeSection(w, "Reaching a closed class"+residualRemark(a.Residual), header, len(a.States), func(k int) []string {
			row := []string{a.States[k], r.figure(a.Time[k], a.TimeInterval, k)}
			for class, chance := range chances {
				row = append(row, r.figure(Number(chance[k]), itemOf(a.ProbabilityInterval, class), k))
			}
			return row
		})
	}
	if h := r.Hitting; h != nil {
		writeSection(w, "Reaching "+listStates(h.Targets)+residualRemark(h.Residual), []string{"from", "probability", "mean time"}, r.States, func(k int) []string {
			return []string{r.Names[k], r.figure(Number(h.Probability[k]), h.ProbabilityInterval, k), r.figure(h.Time[k], h.TimeInterval, k)}
		})
	}
}

func residualRemark(residual Number) string {
	if residual == 0 {
		return ""
	}
	return fmt.Sprintf(", to a relative residual of %.1e", residual)
}

func (r *MixingTime) timeLabel() string {
	if r.Start == "worst" {
		return fmt.Sprintf("mixing time (to %g, worst start)", r.Epsilon)
	}
	return fmt.Sprintf("mixing time (to %g, from %s)", r.Epsilon, r.Start)
}

func (r *MixingTime) writeBounds(w io.Writer) {
	if len(r.Bounds) > 0 {
		writeSection(w, "Bounds on the mixing time", []string{"method", "lower", "upper", "remark"}, len(r.Bounds), func(k int) []string {
			return r.Bounds[k].row()
		})
	}
	if c := r.Curves; len(c.Distance) > 0 {
		stride := (len(c.Distance) + shownStates - 1) / shownStates
		header := []string{"time", "d (total variation)", "weighted 2-norm", "d-bar (between starts)"}
		if c.PairDistance == nil {
			header = header[:3]
		}
		writeSection(w, "Distance from the stationary law", header, (len(c.Distance)+stride-1)/stride, func(k int) []string {
			k *= stride
			row := []string{chainFigure(c.Times[k]), chainFigure(c.Distance[k]), chainFigure(c.WeightedNorm[k])}
			if c.PairDistance != nil {
				row = append(row, chainFigure(c.PairDistance[k]))
			}
			return row
		})
	}
	fmt.Fprintf(w, "\nSeed %d.\n", r.Seed)
}

func (b Bound) row() []string {
	row := []string{b.Method, "-", "-", b.Note}
	if b.Lower > 0 {
		row[1] = chainFigure(b.Lower)
	}
	if !math.IsInf(float64(b.Upper), 1) {
		row[2] = chainFigure(b.Upper)
	}
	if b.Confidence > 0 {
		row[3] = fmt.Sprintf("with %.6g%% confidence: %s", 100*b.Confidence, b.Note)
	}
	return row
}

// WriteText implements [Result].
func (r *Coupling) WriteText(w io.Writer) {
	fmt.Fprintf(w, "The model has %d variables, and too many states to write its chain down.\n", r.Variables)
	if r.Converged {
		fmt.Fprintln(w)
		writeColumns(w, [][]string{
			{r.timeLabel(), fmt.Sprintf("at most %s single-variable updates, with %.6g%% confidence", chainFigure(r.TimeBounds.Upper), 100*r.Bounds[0].Confidence)},
			{"mean time to meet", fmt.Sprintf("%.5g ± %.2g (standard error of %d runs)", r.MeanMeeting, r.StandardError, r.Runs)},
		})
	} else {
		fmt.Fprintln(w, "Its coupling gave no bound. That does not show the chain to be slow, since strong factors can keep the copies apart; --max-steps lets them run longer.")
	}
	r.writeBounds(w)
}
