package markov

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/internal/fault"
)

// Update is a way to change one variable of a discrete model, picked uniformly at each step.
type Update int

const (
	// Glauber redraws the variable from its law given all the others.
	Glauber Update = iota
	// Metropolis proposes any of the variable's values, its own included, and
	// accepts with probability min(1, new weight / old weight).
	Metropolis
)

// The limits of a model that is written down.
const (
	maxModelStates = 1 << 20
	maxModelMoves  = 1 << 25
	maxModelSearch = 1 << 24 // partial states visited
)

// ErrTooLarge marks a model with too many states to write down. [SharedRandomness] can still bound it.
var ErrTooLarge = errors.New("the model has too many states to write its chain down")

// OfModel returns the chain on a model's possible states, which are in
// dictionary order and named by their variables' values.
func OfModel(ctx context.Context, m *discrete.Model, update Update) (*Chain, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	space, err := enumerate(m)
	if err != nil {
		return nil, err
	}
	matrix := sparseMatrix(len(space.codes), 0)
	for state := range space.codes {
		if state%1024 == 0 && ctx.Err() != nil {
			return nil, stopped(ctx)
		}
		if err := space.addRow(&matrix, state, update); err != nil {
			return nil, err
		}
		if len(matrix.Values) > maxModelMoves {
			return nil, fault.Invalid("%w", ErrTooLarge)
		}
	}
	c, err := New(matrix, Weights)
	if err == nil {
		c.name = space.name
	}
	return c, err
}

// stateSpace lists the possible states of a model, each coded as a number with one digit for each variable.
type stateSpace struct {
	model      *discrete.Model
	strides    []int64
	codes      []int64
	logWeights []float64
	complete   bool // every code is a possible state
	separator  string

	options []int
	chances []float64
}

func enumerate(m *discrete.Model) (*stateSpace, error) {
	s := &stateSpace{model: m, strides: make([]int64, len(m.Sizes))}
	all := int64(1)
	for v, size := range slices.Backward(m.Sizes) {
		if all > math.MaxInt64/int64(size) {
			return nil, fault.Invalid("%w", ErrTooLarge)
		}
		s.strides[v], all = all, all*int64(size)
		for value := range size {
			if len(m.Label(v, value)) > 1 {
				s.separator = "/"
			}
		}
	}
	switch {
	case !s.search():
		return nil, fault.Invalid("%w", ErrTooLarge)
	case len(s.codes) == 0:
		return nil, fault.NoAnswer("the model has no possible state")
	}
	s.complete = int64(len(s.codes)) == all
	return s, nil
}

// search sets the variables in turn, weighs each factor once its last variable
// is set, and turns back at a zero. It reports whether it stayed within the limits.
func (s *stateSpace) search() bool {
	n := len(s.strides)
	ending := make([]discrete.Model, n)
	for v := range ending {
		ending[v].Sizes = s.model.Sizes
	}
	for _, f := range s.model.Factors {
		last := slices.Max(append([]int{0}, f.Scope...))
		ending[last].Factors = append(ending[last].Factors, f)
	}
	values, visits := make([]int, n), 0
	var extend func(v int, code int64, logWeight float64) bool
	extend = func(v int, code int64, logWeight float64) bool {
		if v == n {
			s.codes, s.logWeights = append(s.codes, code), append(s.logWeights, logWeight)
			return len(s.codes) <= maxModelStates
		}
		for values[v] = range s.model.Sizes[v] {
			visits++
			more := ending[v].LogWeight(values)
			if visits > maxModelSearch || !math.IsInf(more, -1) && !extend(v+1, code+int64(values[v])*s.strides[v], logWeight+more) {
				return false
			}
		}
		return true
	}
	return extend(0, 0, 0)
}

func (s *stateSpace) value(state, v int) int {
	return int(s.codes[state] / s.strides[v] % int64(s.model.Sizes[v]))
}

func (s *stateSpace) name(state int) string {
	labels := make([]string, len(s.strides))
	for v := range labels {
		labels[v] = s.model.Label(v, s.value(state, v))
	}
	return strings.Join(labels, s.separator)
}

// addRow adds the moves from one state, with a total weight of one for each variable.
func (s *stateSpace) addRow(matrix *Matrix, state int, update Update) error {
	stay := 0.0
	for v, size := range s.model.Sizes {
		s.findOptions(state, v)
		s.weighOptions(state, size, update)
		for k, next := range s.options {
			switch {
			case next == state:
				stay += s.chances[k]
			case s.chances[k] < 1e-300:
				return fault.Invalid("the move from %s to %s has a chance below 1e-300, beyond double precision", s.name(state), s.name(next))
			default:
				matrix.add(state, next, s.chances[k])
			}
		}
	}
	matrix.add(state, state, stay)
	return nil
}

// findOptions lists the possible states that differ from the given one in variable v at most.
func (s *stateSpace) findOptions(state, v int) {
	s.options = s.options[:0]
	code := s.codes[state] - int64(s.value(state, v))*s.strides[v]
	for range s.model.Sizes[v] {
		if s.complete {
			s.options = append(s.options, int(code))
		} else if next, found := slices.BinarySearch(s.codes, code); found {
			s.options = append(s.options, next)
		}
		code += s.strides[v]
	}
}

// weighOptions finds the chance that an update of a variable of the given size ends at each option.
func (s *stateSpace) weighOptions(state, size int, update Update) {
	reference, total := s.logWeights[state], 0.0
	if update == Glauber {
		for _, next := range s.options {
			reference = max(reference, s.logWeights[next])
		}
	}
	s.chances = s.chances[:0]
	for _, next := range s.options {
		weight := math.Exp(min(0, s.logWeights[next]-reference))
		s.chances, total = append(s.chances, weight), total+weight
	}
	if update == Metropolis {
		s.chances[slices.Index(s.options, state)] += float64(size) - total
		total = float64(size)
	}
	for k := range s.chances {
		s.chances[k] /= total
	}
}
