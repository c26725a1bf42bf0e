package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/survey"
	"github.com/carom-mc/carom/polytope"
)

// RunOptions are the settings of [OfRun].
type RunOptions struct {
	// Model, if not nil, is the model that was sampled.
	Model *polytope.System
	// Artificial is the size from which a bound stands for no limit; zero finds it from the bounds.
	Artificial float64
	Threads    int
}

// RunReport is the page of a run, with the findings that a summary repeats.
type RunReport struct {
	Page
	Survey  *survey.Survey
	Varying int
	// Loops names the variables whose range only the artificial bounds set.
	Loops []string
	// LoopsExact says that they were found from the model, and not guessed from the draws.
	LoopsExact bool

	names        []string
	lower, upper []float64 // nil if unknown
	artificial   float64
	isLoop       []bool
	correlations *correlations
}

// OfRun makes the page of a stored run.
func OfRun(ctx context.Context, title string, run *draws.Run, options RunOptions) (*RunReport, error) {
	s, err := survey.Of(ctx, run, options.Threads)
	if err != nil {
		return nil, err
	}
	r := &RunReport{Page: Page{Kind: "Sampling report", Title: title}, Survey: s, names: run.Names()}
	if err := r.findLoops(ctx, options); err != nil {
		return nil, err
	}
	if r.correlations, err = correlate(ctx, s, options.Threads); err != nil {
		return nil, err
	}
	for j, v := range s.Variables {
		if !v.Fixed {
			r.Varying++
		}
		if r.isLoop[j] {
			r.Loops = append(r.Loops, r.names[j])
		}
	}
	r.addVerdict()
	r.addFacts()
	r.addVariables()
	r.addTraces()
	r.addCorrelations()
	return r, nil
}

func (r *RunReport) findLoops(ctx context.Context, options RunOptions) error {
	if info := r.Survey.Run.Info; info != nil {
		r.lower, r.upper = slices.Clone(info.Lower), slices.Clone(info.Upper)
	}
	model, err := r.adopt(options.Model)
	if err != nil {
		return err
	}
	r.artificial = cmp.Or(options.Artificial, r.Survey.Artificial)
	if model != nil {
		r.artificial = cmp.Or(options.Artificial, survey.CommonBound(r.lower, r.upper))
	}
	for _, v := range r.Survey.Variables {
		r.isLoop = append(r.isLoop, v.SeemsLoop(r.artificial))
	}
	if model == nil || math.IsInf(r.artificial, 1) {
		return nil
	}
	loops, err := exactLoops(ctx, model, r.artificial, options.Threads)
	for j, name := range r.names {
		r.isLoop[j] = loops[name] && !r.Survey.Variables[j].Fixed
	}
	r.LoopsExact = true
	return err
}

// adopt returns the model with the run's own bounds, which hold any edits. A run
// that has none takes the model's.
func (r *RunReport) adopt(given *polytope.System) (*polytope.System, error) {
	if given == nil {
		return nil, nil
	}
	model := &polytope.System{Variables: slices.Clone(given.Variables), Rows: given.Rows}
	byName := make(map[string]*polytope.Variable)
	for j := range model.Variables {
		byName[model.Variables[j].Name] = &model.Variables[j]
	}
	hasBounds := r.lower != nil
	for j, name := range r.names {
		switch v := byName[name]; {
		case v == nil:
			return nil, fault.Invalid("the model has no variable %.60q, so the run is not of this model", name)
		case hasBounds:
			v.Lower, v.Upper = r.lower[j], r.upper[j]
		default:
			r.lower, r.upper = append(r.lower, v.Lower), append(r.upper, v.Upper)
		}
	}
	return model, nil
}

func (r *RunReport) addVerdict() {
	switch v := r.Survey.Verdict; {
	case !v.Converged:
		r.Verdict = Verdict{bad, "Not converged", sentence(v.Reason) + " Do not rely on these draws: sample again, for longer."}
	case r.Survey.Run.Info == nil:
		r.Verdict = Verdict{caution, "No sign of trouble", "The file does not record the sampler's verdict, so this one rests on the draws alone. " +
			"The " + r.pieces() + " agree on every variable. A run saved as .npz or .parquet keeps its chains, bounds and verdict."}
	default:
		r.Verdict = Verdict{good, "Converged", "The chains agree on every variable as closely as chance allows, and the run reached its effective sample size."}
	}
}

func (r *RunReport) pieces() string {
	if r.Survey.Cut {
		return plural(2*r.Survey.Pieces, "successive part") + " of the file"
	}
	return plural(r.Survey.Pieces, "chain")
}

// sentence leaves the case alone, since text may start with a variable's name.
func sentence(text string) string {
	if text == "" {
		return ""
	}
	return "Reason: " + strings.TrimSuffix(text, ".") + "."
}

func (r *RunReport) addFacts() {
	s := r.Survey
	chains, length := s.Run.Shape()
	shape := fmt.Sprintf("%s of %s", plural(chains, "chain"), count(length))
	if chains == 1 {
		shape = "chains not recorded"
	}
	r.facts = []fact{
		{"Draws", count(s.Draws()), shape},
		{"Variables", count(len(r.names)), fmt.Sprintf("%s vary, %s fixed", count(r.Varying), count(len(r.names)-r.Varying))},
	}
	if r.Varying > 0 && s.Verdict.MinESS > 0 {
		r.facts = append(r.facts,
			fact{"Least ESS", count(s.Verdict.MinESS), "effective draws in this file"},
			fact{"Largest R-hat", fmt.Sprintf("%.3f", s.Verdict.MaxRHat), "tends to 1 as chains agree"})
	}
	if !math.IsInf(r.artificial, 1) {
		r.facts = append(r.facts, fact{"Loop fluxes", count(len(r.Loops)), "held only by ±" + count(r.artificial)})
	}
	if info := s.Run.Info; info != nil && info.Walk != "" {
		r.notes = append(r.notes, fmt.Sprintf("Model %s, of dimension %s. Law: %s. Walk: %s. Seed %d. The whole run had a least ESS of %s.",
			info.Model, count(info.Dimension), cmp.Or(info.Target, "uniform"), info.Walk, info.Seed, count(info.MinESS)))
		r.notes = append(r.notes, info.Notes...)
	}
}

func (r *RunReport) addVariables() {
	t := &table{
		Noun: "variable",
		Columns: []column{
			{Title: "Mean", Hint: "with its Monte Carlo standard error", ErrorDigits: 2},
			{Title: "SD", Hint: "standard deviation of the draws"},
			{Title: "Min", Hint: "least draw"},
			{Title: "Max", Hint: "greatest draw"},
			{Title: "ESS", Hint: "effective sample size, the lesser of bulk and tail"},
			{Title: "R-hat", Hint: "rank-normalised split R-hat", Decimals: 3},
		},
		Tags: []tag{{Label: "varying"}, {Label: "fixed", Tone: muted}, {Label: "loop", Tone: caution}},
	}
	for _, j := range r.byESS() {
		v := r.Survey.Variables[j]
		if none := math.NaN(); v.Fixed {
			t.addRow(r.names[j], v.Mean, none, none, none, none, none, none)
		} else {
			t.addRow(r.names[j], v.Mean, v.MCSE, toDigits(v.SD, 3), toScale(v.Min, v.SD, 3), toScale(v.Max, v.SD, 3), math.Round(v.ESS()), toDigits(v.RHat, 5))
		}
		t.tagLast(!v.Fixed, v.Fixed, r.isLoop[j])
		t.Histograms, t.Remarks = append(t.Histograms, r.histogram(j)), append(t.Remarks, r.remarks(j))
	}
	t.addOpposite("loop", "not loop")
	r.addTable("Variables", "Least effective sample size first. "+r.loopsIntro(), t)
}

// byESS lists the variables from the least ESS, with the fixed ones last.
func (r *RunReport) byESS() []int {
	order, keys := make([]int, len(r.names)), make([]float64, len(r.names))
	for j, v := range r.Survey.Variables {
		if order[j], keys[j] = j, v.ESS(); v.Fixed {
			keys[j] = math.Inf(1)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	return order
}

func (r *RunReport) histogram(j int) histogram {
	v := r.Survey.Variables[j]
	if v.Fixed {
		return histogramOf(v.Mean, v.Mean)
	}
	return histogramOf(v.Min, v.Max, r.Survey.Run.Column(j))
}

func (r *RunReport) loopsIntro() string {
	meaning := fmt.Sprintf("is held only by the artificial bounds of ±%s: it lies on an internal cycle or between unlimited exchanges, "+
		"and its size says nothing about the cell.", count(r.artificial))
	switch {
	case len(r.Loops) == 0:
		return ""
	case r.LoopsExact:
		return "A flux marked “loop” " + meaning
	}
	return "Judging by its spread, a flux marked “loop” " + meaning + " Give --model to find all such fluxes exactly."
}

func (r *RunReport) remarks(j int) (remarks []string) {
	if r.lower != nil {
		remarks = append(remarks, typeset("Bounds: %.6g to %.6g", r.lower[j], r.upper[j]))
	}
	leader := r.correlations.leader[j]
	if set := r.correlations.members[leader]; len(set) > 1 {
		others := slices.DeleteFunc(slices.Clone(set[:min(len(set), 7)]), func(k int) bool { return k == j })
		remarks = append(remarks, "Moves with: "+preview(r.named(others), len(set)-1))
	}
	var partners []string
	for _, p := range r.correlations.partners[leader] {
		partners = append(partners, r.names[p.variable]+typeset(" (%+.2f)", r.correlations.between(j, p)))
	}
	if partners != nil {
		remarks = append(remarks, "Correlated with: "+strings.Join(partners, ", "))
	}
	return remarks
}

func (r *RunReport) named(variables []int) (names []string) {
	for _, j := range variables {
		names = append(names, r.names[j])
	}
	return names
}

// preview joins the first few of total names.
func preview(names []string, total int) string {
	shown := names[:min(len(names), 6)]
	if len(shown) == total {
		return strings.Join(shown, ", ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(shown, ", "), count(total-len(shown)))
}
