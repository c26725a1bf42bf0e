package report

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/survey"
	"github.com/carom-mc/carom/polytope"
)

// RunReport is the page of a run, with the findings that a summary repeats.
type RunReport struct {
	Page
	Survey  *survey.Survey
	Varying int
	// Loops names the variables that only artificial bounds hold, if LoopsKnown is set.
	Loops      []string
	LoopsKnown bool

	names        []string
	described    []polytope.Described
	correlations *correlations
}

// OfRun makes the page of a stored run.
func OfRun(ctx context.Context, title string, run *draws.Run, threads int) (*RunReport, error) {
	s, err := survey.Of(ctx, run, threads)
	if err != nil {
		return nil, err
	}
	r := &RunReport{Page: Page{Kind: "Sampling report", Title: title}, Survey: s, names: run.Names(), described: run.Described(), LoopsKnown: run.Description.LoopsKnown}
	if r.correlations, err = correlate(ctx, s, threads); err != nil {
		return nil, err
	}
	for j, v := range s.Variables {
		if !v.Fixed {
			r.Varying++
		}
		if r.isLoop(j) {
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

func (r *RunReport) isLoop(j int) bool { return r.described[j].Loop && !r.Survey.Variables[j].Fixed }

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
	if r.LoopsKnown && len(r.Loops) > 0 {
		r.facts = append(r.facts, fact{"Loop fluxes", count(len(r.Loops)), "held only by artificial bounds"})
	}
	if info := s.Run.Info; info != nil && info.Walk != "" {
		r.notes = append(r.notes, fmt.Sprintf("Model %s, of dimension %s. Law: %s. Walk: %s. Seed %d. The whole run had a least ESS of %s.",
			info.Model, count(info.Dimension), cmp.Or(info.Target, "uniform"), info.Walk, info.Seed, count(info.MinESS)))
		r.notes = append(r.notes, info.Notes...)
	}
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
