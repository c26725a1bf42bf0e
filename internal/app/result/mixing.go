package result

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

// Mixing is the analysis of a chain that could be written down. Lists
// over all states are in the order of Names.
type Mixing struct {
	States     int      `json:"states"`
	Names      []string `json:"names"`
	Continuous bool     `json:"continuous"`
	Notes      []string `json:"notes,omitempty"`
	Classes    []Class  `json:"classes"`
	// Stationary is one law, or a list of one for each closed class.
	Stationary  any  `json:"stationary"`
	Irreducible bool `json:"irreducible"`
	Reversible  bool `json:"reversible"`

	SpectralGap       Number      `json:"spectral_gap"`
	SpectralGapBounds Bracket     `json:"spectral_gap_bounds"`
	AbsoluteGap       Number      `json:"absolute_gap"`
	AbsoluteGapBounds Bracket     `json:"absolute_gap_bounds"`
	RelaxationTime    Number      `json:"relaxation_time"`
	Eigenvalues       [][2]Number `json:"eigenvalues,omitempty"`

	Conductance Bracket `json:"conductance"`
	Bottleneck  *Cut    `json:"bottleneck,omitempty"`
	Set         *Cut    `json:"set,omitempty"`

	Absorption *Absorption `json:"absorption,omitempty"`
	Hitting    *Hitting    `json:"hitting,omitempty"`
	Cover      *Cover      `json:"cover_time,omitempty"`
	MixingTime
	// Fit is nil unless the chain was fitted to observed moves.
	*Fit
}

// MixingTime is the part that a model too large to write down has too.
type MixingTime struct {
	Epsilon    float64 `json:"epsilon"`
	Start      string  `json:"start"`
	Time       Number  `json:"t_mix"`
	TimeBounds Bracket `json:"t_mix_bounds"`
	Obstacle   string  `json:"explanation,omitempty"`
	Bounds     []Bound `json:"bounds"`
	Curves     Curves  `json:"curves"`
	Converged  bool    `json:"converged"`
	Seed       uint64  `json:"seed"`
}

// Bracket holds bounds on a figure. For a fitted chain they are its interval.
type Bracket struct {
	Lower Number `json:"lower"`
	Upper Number `json:"upper"`
	Exact bool   `json:"exact"`
}

// Class is a set of states that all reach each other.
type Class struct {
	States     []string      `json:"states"`
	Closed     bool          `json:"closed"`
	Period     int           `json:"period"`
	Stationary []float64     `json:"stationary,omitempty"`
	Method     markov.Method `json:"method,omitempty"`
	Residual   Number        `json:"residual"`
	Reversible bool          `json:"reversible"`

	members []int
}

// Cut is a set of states with the flow out of it.
type Cut struct {
	States      []string `json:"states"`
	Mass        Number   `json:"mass"`
	Escape      Number   `json:"escape"`
	Conductance Number   `json:"conductance"`
}

// Absorption says where transient states end, and when.
type Absorption struct {
	States      []string    `json:"states"`
	Time        []Number    `json:"time"`
	Probability [][]float64 `json:"probability"`
	Residual    Number      `json:"residual"`
	// The intervals are for a fitted chain.
	TimeInterval        []Interval   `json:"time_interval,omitempty"`
	ProbabilityInterval [][]Interval `json:"probability_interval,omitempty"`
}

// Hitting holds the chance and mean time of reaching the targets from each state.
type Hitting struct {
	Targets     []string  `json:"targets"`
	Probability []float64 `json:"probability"`
	Time        []Number  `json:"time"`
	Residual    Number    `json:"residual"`
	// The intervals are for a fitted chain.
	TimeInterval        []Interval `json:"time_interval,omitempty"`
	ProbabilityInterval []Interval `json:"probability_interval,omitempty"`
}

// Cover is the simulated time to visit every state.
type Cover struct {
	Start         string `json:"start"`
	Mean          Number `json:"mean"`
	StandardError Number `json:"standard_error"`
	Runs          int    `json:"runs"`
}

// Bound is one method's bounds on the mixing time.
type Bound struct {
	Method     string    `json:"method"`
	Lower      Number    `json:"lower"`
	Upper      Number    `json:"upper"`
	Confidence float64   `json:"confidence,omitempty"`
	Note       string    `json:"note,omitempty"`
	Below      []float64 `json:"lower_curve,omitempty"`
	Above      []float64 `json:"upper_curve,omitempty"`
}

// Curves holds distances from the stationary law over time.
type Curves struct {
	Times        []float64 `json:"t,omitempty"`
	Distance     []float64 `json:"d,omitempty"`
	PairDistance []float64 `json:"d_bar,omitempty"`
	WeightedNorm []Number  `json:"d2,omitempty"`
	Profiles     []Profile `json:"lovasz_simonovits,omitempty"`
}

// Profile is a Lovász–Simonovits curve.
type Profile struct {
	Time     float64   `json:"t"`
	Mass     []float64 `json:"x"`
	Excess   []float64 `json:"h"`
	Envelope []Number  `json:"bound"`
}

// NewMixing describes a chain's analysis.
func NewMixing(chain *markov.Chain, r markov.Report, o markov.Options, start string) *Mixing {
	found := &Mixing{
		States: chain.States(), Names: StateNames(chain), Continuous: chain.Continuous(), Notes: chain.Notes(),
		SpectralGap: Number(r.Gap.Value), SpectralGapBounds: boundsOf(r.Gap),
		AbsoluteGap: Number(r.AbsoluteGap.Value), AbsoluteGapBounds: boundsOf(r.AbsoluteGap),
		RelaxationTime: Number(1 / r.AbsoluteGap.Value),
		Conductance:    boundsOf(r.Conductance), Bottleneck: cutOf(chain, r.Bottleneck), Set: cutOf(chain, r.Set),
		MixingTime: mixingTimeOf(r.Mixing, o, start),
	}
	found.setClasses(chain, r.Classes)
	for _, value := range r.Eigenvalues {
		found.Eigenvalues = append(found.Eigenvalues, [2]Number{Number(real(value)), Number(imag(value))})
	}
	if a := r.Absorption; a != nil {
		found.Absorption = &Absorption{States: namesOf(chain, a.States), Time: numbersOf(a.Time), Probability: a.Probability, Residual: Number(a.Residual)}
	}
	if moves := chain.Observed(); moves > 0 {
		found.setFitted(moves)
	}
	return found
}

func (r *Mixing) setClasses(chain *markov.Chain, classes []markov.Class) {
	// Past this many figures, laws are given only over their own classes.
	const maxFigures = 10_000_000
	r.Irreducible, r.Reversible = len(classes) == 1, true
	for _, c := range classes {
		r.Classes = append(r.Classes, Class{namesOf(chain, c.States), c.Closed, c.Period, c.Stationary, c.Method, Number(c.Residual), c.Reversible, c.States})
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

func (r *Mixing) closedClasses() []Class {
	return slices.DeleteFunc(slices.Clone(r.Classes), func(c Class) bool { return !c.Closed })
}

func mixingTimeOf(m markov.Mixing, o markov.Options, start string) MixingTime {
	r := MixingTime{
		Epsilon: o.Epsilon, Start: cmp.Or(start, "worst"), Seed: o.Seed, Bounds: []Bound{},
		Time: Number(m.Time.Value), TimeBounds: boundsOf(m.Time), Obstacle: m.Obstacle,
		Curves: Curves{Times: m.Times, Distance: m.Distance, PairDistance: m.PairDistance, WeightedNorm: numbersOf(m.WeightedNorm)},
	}
	for _, b := range m.Bounds {
		r.Bounds = append(r.Bounds, Bound{b.Method, Number(b.Lower), Number(b.Upper), b.Confidence, b.Note, b.Below, b.Above})
	}
	for _, p := range m.Profiles {
		r.Curves.Profiles = append(r.Curves.Profiles, Profile{p.Time, p.Mass, p.Excess, numbersOf(p.Envelope)})
	}
	return r
}

// Coupling is the bound on a model too large to write down.
type Coupling struct {
	Variables     int    `json:"variables"`
	Runs          int    `json:"runs"`
	MeanMeeting   Number `json:"mean_meeting_time"`
	StandardError Number `json:"standard_error"`
	MixingTime
}

// NewCoupling describes the meeting of copies of a chain.
func NewCoupling(variables int, meeting markov.Meeting, err error, o markov.Options) *Coupling {
	const points = 48
	m := markov.Mixing{Time: markov.Bracket{Value: math.NaN(), Upper: meeting.Time}, Times: o.Times}
	for k := 0; o.Times == nil && err == nil && k <= points; k++ {
		m.Times = append(m.Times, float64(k)*math.Ceil(2*meeting.Time/points))
	}
	r := &Coupling{variables, meeting.Runs, Number(meeting.Mean), Number(meeting.StandardError), mixingTimeOf(m, o, "")}
	r.Bounds, r.Converged = []Bound{SharedBound(meeting, err, m.Times)}, err == nil
	return r
}

// SharedBound is the bound that a coupling gives, or the reason why it gives none.
func SharedBound(meeting markov.Meeting, err error, times []float64) Bound {
	b := Bound{Method: "shared randomness", Upper: Number(math.Inf(1))}
	if err != nil {
		b.Note = err.Error()
		return b
	}
	b.Upper, b.Confidence, b.Note = Number(meeting.Time), meeting.Confidence, "copies from every start, with the same random numbers"
	for _, t := range times {
		b.Above = append(b.Above, meeting.Distance(t))
	}
	return b
}

func boundsOf(b markov.Bracket) Bracket {
	return Bracket{Number(b.Lower), Number(b.Upper), b.Exact}
}

func cutOf(chain *markov.Chain, c markov.Cut) *Cut {
	if c.States == nil {
		return nil
	}
	return &Cut{namesOf(chain, c.States), Number(c.Mass), Number(c.Escape), Number(c.Conductance)}
}

// StateNames lists the names of all states.
func StateNames(chain *markov.Chain) []string {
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

// NewHitting describes the chances and times of reaching some states.
func NewHitting(chain *markov.Chain, targets []int, hit markov.Hit) *Hitting {
	return &Hitting{Targets: namesOf(chain, targets), Probability: hit.Probability, Time: numbersOf(hit.Time), Residual: Number(hit.Residual)}
}

func numbersOf(values []float64) []Number {
	numbers := make([]Number, len(values))
	for k, value := range values {
		numbers[k] = Number(value)
	}
	return numbers
}

// WriteStates writes a row for each state, with its mass in the law of its own class.
func (r *Mixing) WriteStates(w io.Writer) error {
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
	fitted := r.Fit != nil && r.StationaryInterval != nil
	if fitted {
		row = append(row, "stationary_lower", "stationary_upper")
	}
	_ = out.Write(row) // the writer keeps its first error
	for state, name := range r.Names {
		row = append(row[:0], spreadsheet.Guard(name), strconv.Itoa(class[state]), figure(mass[state]))
		if r.Hitting != nil {
			row = append(row, figure(r.Hitting.Probability[state]), strings.TrimPrefix(figure(float64(r.Hitting.Time[state])), "+"))
		}
		if fitted {
			row = append(row, figure(float64(r.StationaryInterval[state][0])), figure(float64(r.StationaryInterval[state][1])))
		}
		_ = out.Write(row)
	}
	out.Flush()
	return out.Error()
}
