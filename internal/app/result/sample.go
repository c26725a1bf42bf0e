package result

import (
	"cmp"
	"fmt"
	"io"

	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/sample"
	"github.com/carom-mc/carom/walk"
)

// shownVariables is the most variables that the text summary lists.
const shownVariables = 25

// Sample describes a run of draws.
type Sample struct {
	Converged bool   `json:"converged"`
	Reason    string `json:"reason,omitempty"`
	Model     string `json:"model,omitempty"`
	Law       string `json:"law,omitempty"`
	Variables int    `json:"variables"`
	Varying   int    `json:"varying"`
	Dimension int    `json:"dimension"`
	Draws     int    `json:"draws"`
	Chains    int    `json:"chains"`
	// RunLength counts the draws that were judged, of which Draws are kept.
	RunLength int      `json:"run_length"`
	MinESS    Number   `json:"min_ess"`
	MaxRHat   Number   `json:"max_rhat"`
	Worst     string   `json:"worst,omitempty"`
	Walk      string   `json:"walk"`
	Spacing   int      `json:"spacing"`
	Kernel    string   `json:"kernel"`
	Seed      uint64   `json:"seed"`
	Notes     []string `json:"notes,omitempty"`
	// Unproved says that the draws rest on a search for modes that no proof covers.
	Unproved bool   `json:"unproved,omitempty"`
	Output   string `json:"output,omitempty"`
	Seconds  struct {
		Read     float64 `json:"read"`
		Prepare  float64 `json:"prepare"`
		Sample   float64 `json:"sample"`
		Diagnose float64 `json:"diagnose"`
		Write    float64 `json:"write"`
	} `json:"seconds"`
	WalkRates
	Agreement
	Swelling   *sample.Swelling `json:"artificial_flux,omitempty"`
	Statistics []Variable       `json:"statistics"`

	headlines []Variable
}

// WalkRates are the shares that some walks report.
type WalkRates struct {
	Acceptance       float64 `json:"acceptance_rate,omitempty"`
	LocalConductance float64 `json:"local_conductance,omitempty"`
	KeptShare        float64 `json:"kept_share,omitempty"`
}

func ratesOf(t walk.Tally) WalkRates {
	share := func(count, total int64) float64 { return float64(count) / float64(max(total, 1)) }
	return WalkRates{share(t.Accepted, t.Proposals), share(t.Inside, t.Proposals), share(t.Kept, t.Hits)}
}

func (r WalkRates) facts() (facts [][]string) {
	add := func(name string, share float64, meaning string) {
		if share > 0 {
			facts = append(facts, []string{name, fmt.Sprintf("%.4g: the share of %s", share, meaning)})
		}
	}
	add("acceptance rate", r.Acceptance, "proposals that were taken")
	add("local conductance", r.LocalConductance, "proposals that lay inside the body")
	add("kept share", r.KeptShare, "hits that fell on a cap of the lifted body")
	return facts
}

// Variable holds the statistics of one variable's draws.
type Variable struct {
	Name    string `json:"name"`
	Mean    Number `json:"mean"`
	MCSE    Number `json:"mcse"`
	SD      Number `json:"sd"`
	BulkESS Number `json:"ess_bulk"`
	TailESS Number `json:"ess_tail"`
	RHat    Number `json:"rhat"`
}

func newVariable(name string, v diagnose.Stats) Variable {
	return Variable{name, Number(v.Mean), Number(v.MCSE), Number(v.SD), Number(v.BulkESS), Number(v.TailESS), Number(v.RHat)}
}

// NewSample sums up a run.
func NewSample(run *sample.Run) *Sample {
	names := run.Names()
	chains, length := run.Shape()
	s := &Sample{
		Converged: run.Converged, Reason: run.Reason, Model: run.Model,
		Variables: len(names), Varying: run.Varying(), Dimension: run.Dimension,
		Draws: chains * length, Chains: run.Chains, RunLength: run.Chains * run.Length,
		MinESS: Number(run.MinESS), MaxRHat: Number(run.MaxRHat),
		Walk: run.Walk, Spacing: run.Spacing, Kernel: string(simd.Active()), Seed: run.Seed, Notes: run.Notes, Unproved: run.Unproved,
		Law: run.Law, WalkRates: ratesOf(run.Tally()), Agreement: agreementOf(run.Agreement),
	}
	if run.Worst >= 0 {
		s.Worst = names[run.Worst]
	}
	s.Seconds.Prepare = run.Times.Prepare.Seconds()
	s.Seconds.Sample, s.Seconds.Diagnose = run.Times.Sample.Seconds(), run.Times.Diagnose.Seconds()
	for i, v := range run.Stats {
		s.Statistics = append(s.Statistics, newVariable(names[i], v))
	}
	s.Swelling, s.headlines = run.Swelling(), headlines(s.Statistics, run.Description.Of(names))
	return s
}

// WriteText implements [Result].
func (s *Sample) WriteText(w io.Writer) {
	t := s.Seconds
	elapsed := t.Read + t.Prepare + t.Sample + t.Diagnose + t.Write
	if s.Converged {
		fmt.Fprintf(w, "Converged: %d draws in %.2f s.\n", s.Draws, elapsed)
	} else {
		fmt.Fprintf(w, "NOT CONVERGED: %s.\nDo not rely on these %d draws.\n", Printable(s.Reason), s.Draws)
	}
	writeColumns(w, s.facts())
	s.writeMeasurements(w)
	fmt.Fprintln(w)
	writeStatistics(w, s.Statistics, s.headlines)
}

func (s *Sample) facts() [][]string {
	facts := [][]string{{"body", fmt.Sprintf("%d dimensions; %d of the %d variables vary", s.Dimension, s.Varying, s.Variables)}}
	if s.Law != "" {
		facts = append(facts, []string{"law", s.Law})
	}
	facts = append(facts, s.Agreement.facts()...)
	facts = withNotes(facts, s.Notes)
	if s.Swelling != nil {
		facts = append(facts, []string{"beware", describeSwelling(s.Swelling)})
	}
	if s.Varying > 0 {
		facts = append(facts,
			[]string{"least ESS", fmt.Sprintf("%.0f of a run of %d: the slowest variable has this many independent draws' worth", s.MinESS, s.RunLength)},
			[]string{"most R-hat", fmt.Sprintf("%.3f: it is near 1 when the %d chains agree", s.MaxRHat, s.Chains)},
			[]string{"walk", fmt.Sprintf("%s; steps between draws: %d", s.Walk, s.Spacing)})
		facts = append(facts, s.WalkRates.facts()...)
	}
	output := cmp.Or(s.Output, "none; add -o draws.csv to keep the draws")
	return append(facts, []string{"seed", fmt.Sprint(s.Seed)}, []string{"output", output})
}

// writeStatistics lists all variables if they are few, and otherwise the headlines or the first.
func writeStatistics(w io.Writer, all, headlines []Variable) {
	shown, title := all, "variable"
	if len(all) > shownVariables && headlines != nil {
		shown, title = headlines, "objective, largest exchanges"
	} else if len(all) > shownVariables {
		shown = all[:shownVariables/3]
	}
	rows := [][]string{{title, "mean", "its error", "sd", "ESS"}}
	for _, v := range shown {
		row := []string{v.Name, fmt.Sprintf("%.5g", v.Mean), "fixed"}
		if v.SD > 0 {
			row = append(row[:2], fmt.Sprintf("± %.2g", v.MCSE), fmt.Sprintf("%.4g", v.SD), fmt.Sprintf("%.0f", min(v.BulkESS, v.TailESS)))
		} else {
			row = append(row, "", "")
		}
		rows = append(rows, row)
	}
	writeSome(w, rows, len(all)-len(shown), "--json and 'carom report' show")
}
