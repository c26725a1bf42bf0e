package main

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/fileio/spreadsheet"
	"github.com/carom-mc/carom/markov"
)

// mixingResult is the analysis of a chain that could be written down. Lists
// over all states are in the order of Names.
type mixingResult struct {
	States     int           `json:"states"`
	Names      []string      `json:"names"`
	Continuous bool          `json:"continuous"`
	Notes      []string      `json:"notes,omitempty"`
	Classes    []classResult `json:"classes"`
	// Stationary is one law, or a list of one for each closed class.
	Stationary  any  `json:"stationary"`
	Irreducible bool `json:"irreducible"`
	Reversible  bool `json:"reversible"`

	SpectralGap       number        `json:"spectral_gap"`
	SpectralGapBounds bracketResult `json:"spectral_gap_bounds"`
	AbsoluteGap       number        `json:"absolute_gap"`
	AbsoluteGapBounds bracketResult `json:"absolute_gap_bounds"`
	RelaxationTime    number        `json:"relaxation_time"`
	Eigenvalues       [][2]number   `json:"eigenvalues,omitempty"`

	Conductance bracketResult `json:"conductance"`
	Bottleneck  *cutResult    `json:"bottleneck,omitempty"`
	Set         *cutResult    `json:"set,omitempty"`

	Absorption *absorptionResult `json:"absorption,omitempty"`
	Hitting    *hittingResult    `json:"hitting,omitempty"`
	Cover      *coverResult      `json:"cover_time,omitempty"`
	mixingTimeResult
}

// mixingTimeResult is the part that a model too large to write down has too.
type mixingTimeResult struct {
	Epsilon    float64       `json:"epsilon"`
	Start      string        `json:"start"`
	Time       number        `json:"t_mix"`
	TimeBounds bracketResult `json:"t_mix_bounds"`
	Obstacle   string        `json:"explanation,omitempty"`
	Bounds     []boundResult `json:"bounds"`
	Curves     curvesResult  `json:"curves"`
	Converged  bool          `json:"converged"`
	Seed       uint64        `json:"seed"`
}

type bracketResult struct {
	Lower number `json:"lower"`
	Upper number `json:"upper"`
	Exact bool   `json:"exact"`
}

type classResult struct {
	States     []string      `json:"states"`
	Closed     bool          `json:"closed"`
	Period     int           `json:"period"`
	Stationary []float64     `json:"stationary,omitempty"`
	Method     markov.Method `json:"method,omitempty"`
	Residual   number        `json:"residual"`
	Reversible bool          `json:"reversible"`

	members []int
}

type cutResult struct {
	States      []string `json:"states"`
	Mass        number   `json:"mass"`
	Escape      number   `json:"escape"`
	Conductance number   `json:"conductance"`
}

type absorptionResult struct {
	States      []string    `json:"states"`
	Time        []number    `json:"time"`
	Probability [][]float64 `json:"probability"`
	Residual    number      `json:"residual"`
}

type hittingResult struct {
	Targets     []string  `json:"targets"`
	Probability []float64 `json:"probability"`
	Time        []number  `json:"time"`
	Residual    number    `json:"residual"`
}

type coverResult struct {
	Start         string `json:"start"`
	Mean          number `json:"mean"`
	StandardError number `json:"standard_error"`
	Runs          int    `json:"runs"`
}

type boundResult struct {
	Method     string    `json:"method"`
	Lower      number    `json:"lower"`
	Upper      number    `json:"upper"`
	Confidence float64   `json:"confidence,omitempty"`
	Note       string    `json:"note,omitempty"`
	Below      []float64 `json:"lower_curve,omitempty"`
	Above      []float64 `json:"upper_curve,omitempty"`
}

type curvesResult struct {
	Times        []float64       `json:"t,omitempty"`
	Distance     []float64       `json:"d,omitempty"`
	PairDistance []float64       `json:"d_bar,omitempty"`
	WeightedNorm []number        `json:"d2,omitempty"`
	Profiles     []profileResult `json:"lovasz_simonovits,omitempty"`
}

type profileResult struct {
	Time     float64   `json:"t"`
	Mass     []float64 `json:"x"`
	Excess   []float64 `json:"h"`
	Envelope []number  `json:"bound"`
}

func newMixingResult(chain *markov.Chain, r markov.Report, o markov.Options, start string) *mixingResult {
	found := &mixingResult{
		States: chain.States(), Names: allNames(chain), Continuous: chain.Continuous(), Notes: chain.Notes(),
		SpectralGap: number(r.Gap.Value), SpectralGapBounds: boundsOf(r.Gap),
		AbsoluteGap: number(r.AbsoluteGap.Value), AbsoluteGapBounds: boundsOf(r.AbsoluteGap),
		RelaxationTime: number(1 / r.AbsoluteGap.Value),
		Conductance:    boundsOf(r.Conductance), Bottleneck: cutOf(chain, r.Bottleneck), Set: cutOf(chain, r.Set),
		mixingTimeResult: mixingTimeOf(r.Mixing, o, start),
	}
	found.setClasses(chain, r.Classes)
	for _, value := range r.Eigenvalues {
		found.Eigenvalues = append(found.Eigenvalues, [2]number{number(real(value)), number(imag(value))})
	}
	if a := r.Absorption; a != nil {
		found.Absorption = &absorptionResult{namesOf(chain, a.States), numbersOf(a.Time), a.Probability, number(a.Residual)}
	}
	return found
}

func (r *mixingResult) setClasses(chain *markov.Chain, classes []markov.Class) {
	// Past this many figures, laws are given only over their own classes.
	const maxFigures = 10_000_000
	r.Irreducible, r.Reversible = len(classes) == 1, true
	for _, c := range classes {
		r.Classes = append(r.Classes, classResult{namesOf(chain, c.States), c.Closed, c.Period, c.Stationary, c.Method, number(c.Residual), c.Reversible, c.States})
		r.Reversible = r.Reversible && c.Reversible
	}
	closed := r.closedClasses()
	if len(closed) > 1 && len(closed)*r.States > maxFigures {
		return
	}
	laws := make([][]float64, len(closed))
	for k, c := range closed {
		laws[k] = make([]float64, r.States)
		for at, state := range c.members {
			laws[k][state] = c.Stationary[at]
		}
	}
	if r.Stationary = laws; len(laws) == 1 {
		r.Stationary = laws[0]
	}
}

func (r *mixingResult) closedClasses() []classResult {
	return slices.DeleteFunc(slices.Clone(r.Classes), func(c classResult) bool { return !c.Closed })
}

func mixingTimeOf(m markov.Mixing, o markov.Options, start string) mixingTimeResult {
	r := mixingTimeResult{
		Epsilon: o.Epsilon, Start: cmp.Or(start, "worst"), Seed: o.Seed, Bounds: []boundResult{},
		Time: number(m.Time.Value), TimeBounds: boundsOf(m.Time), Obstacle: m.Obstacle,
		Curves: curvesResult{Times: m.Times, Distance: m.Distance, PairDistance: m.PairDistance, WeightedNorm: numbersOf(m.WeightedNorm)},
	}
	for _, b := range m.Bounds {
		r.Bounds = append(r.Bounds, boundResult{b.Method, number(b.Lower), number(b.Upper), b.Confidence, b.Note, b.Below, b.Above})
	}
	for _, p := range m.Profiles {
		r.Curves.Profiles = append(r.Curves.Profiles, profileResult{p.Time, p.Mass, p.Excess, numbersOf(p.Envelope)})
	}
	return r
}

// coupledResult is the bound on a model too large to write down.
type coupledResult struct {
	Variables     int    `json:"variables"`
	Runs          int    `json:"runs"`
	MeanMeeting   number `json:"mean_meeting_time"`
	StandardError number `json:"standard_error"`
	mixingTimeResult
}

func newCoupledResult(variables int, meeting markov.Meeting, err error, o markov.Options) *coupledResult {
	const points = 48
	m := markov.Mixing{Time: markov.Bracket{Value: math.NaN(), Upper: meeting.Time}, Times: o.Times}
	for k := 0; o.Times == nil && err == nil && k <= points; k++ {
		m.Times = append(m.Times, float64(k)*math.Ceil(2*meeting.Time/points))
	}
	r := &coupledResult{variables, meeting.Runs, number(meeting.Mean), number(meeting.StandardError), mixingTimeOf(m, o, "")}
	r.Bounds, r.Converged = []boundResult{sharedBound(meeting, err, m.Times)}, err == nil
	return r
}

func sharedBound(meeting markov.Meeting, err error, times []float64) boundResult {
	b := boundResult{Method: "shared randomness", Upper: number(math.Inf(1))}
	if err != nil {
		b.Note = err.Error()
		return b
	}
	b.Upper, b.Confidence, b.Note = number(meeting.Time), meeting.Confidence, "copies from every start, with the same random numbers"
	for _, t := range times {
		b.Above = append(b.Above, meeting.Distance(t))
	}
	return b
}

func boundsOf(b markov.Bracket) bracketResult {
	return bracketResult{number(b.Lower), number(b.Upper), b.Exact}
}

func cutOf(chain *markov.Chain, c markov.Cut) *cutResult {
	if c.States == nil {
		return nil
	}
	return &cutResult{namesOf(chain, c.States), number(c.Mass), number(c.Escape), number(c.Conductance)}
}

func allNames(chain *markov.Chain) []string {
	names := make([]string, chain.States())
	for state := range names {
		names[state] = chain.Name(state)
	}
	return names
}

func namesOf(chain *markov.Chain, states []int) []string {
	names := make([]string, len(states))
	for k, state := range states {
		names[k] = chain.Name(state)
	}
	return names
}

func numbersOf(values []float64) []number {
	numbers := make([]number, len(values))
	for k, value := range values {
		numbers[k] = number(value)
	}
	return numbers
}

// writeStates writes a row for each state, with its mass in the law of its own class.
func (r *mixingResult) writeStates(w io.Writer) error {
	class, mass := make([]int, r.States), make([]float64, r.States)
	for k, c := range r.Classes {
		for at, state := range c.members {
			if class[state] = k + 1; c.Closed {
				mass[state] = c.Stationary[at]
			}
		}
	}
	figure := func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
	out, row := csv.NewWriter(w), []string{"state", "class", "stationary"}
	if r.Hitting != nil {
		row = append(row, "hitting_probability", "hitting_time")
	}
	_ = out.Write(row) // the writer keeps its first error
	for state, name := range r.Names {
		row = append(row[:0], spreadsheet.Guard(name), strconv.Itoa(class[state]), figure(mass[state]))
		if r.Hitting != nil {
			row = append(row, figure(r.Hitting.Probability[state]), strings.TrimPrefix(figure(float64(r.Hitting.Time[state])), "+"))
		}
		_ = out.Write(row)
	}
	out.Flush()
	return out.Error()
}
