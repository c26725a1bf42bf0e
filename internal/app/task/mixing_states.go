package task

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/suggest"
	"github.com/carom-mc/carom/markov"
)

// findStates turns the flags that name states into options, and returns the targets.
func (t *Mixing) findStates(chain *markov.Chain) (targets []int, err error) {
	if t.Start == "" && t.Set == "" && t.Target == "" {
		return nil, nil
	}
	names := stateNames(result.StateNames(chain))
	if t.Options.Start, err = names.law(t.Start); err != nil {
		return nil, fault.Invalid("--start: %w", err)
	}
	if t.Options.Set, err = names.list(t.Set); err != nil {
		return nil, fault.Invalid("--set: %w", err)
	}
	if targets, err = names.list(t.Target); err != nil {
		return nil, fault.Invalid("--target: %w", err)
	}
	return targets, nil
}

// stateNames finds states by the names that a user types.
type stateNames []string

func (n stateNames) find(name string) (int, error) {
	if state := slices.Index(n, name); state >= 0 {
		return state, nil
	}
	return 0, fmt.Errorf("no state is named %q%s", name, cmp.Or(suggest.Hint(name, n), fmt.Sprintf("; the first is %q", n[0])))
}

// split cuts a list at its commas, unless the whole of it names a state.
func (n stateNames) split(text string) ([]string, error) {
	if slices.Contains(n, text) {
		return []string{text}, nil
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.TrimLeadingSpace, reader.LazyQuotes = true, true
	return reader.Read()
}

func (n stateNames) list(text string) (states []int, err error) {
	if text == "" {
		return nil, nil
	}
	items, err := n.split(text)
	for _, item := range items {
		state, err := n.find(strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		states = append(states, state)
	}
	return states, err
}

// law reads "uniform", or a list of states that may each have "=weight".
func (n stateNames) law(text string) ([]float64, error) {
	if text == "" {
		return nil, nil
	}
	if strings.EqualFold(text, "uniform") && !slices.Contains(n, text) {
		return slices.Repeat([]float64{1}, len(n)), nil
	}
	law := make([]float64, len(n))
	items, err := n.split(text)
	for _, item := range items {
		name, weight := strings.TrimSpace(item), 1.0
		if at := strings.LastIndex(name, "="); at >= 0 && !slices.Contains(n, name) {
			if weight, err = strconv.ParseFloat(strings.TrimSpace(name[at+1:]), 64); err != nil {
				return nil, fmt.Errorf("%q does not end in a weight", item)
			}
			name = strings.TrimSpace(name[:at])
		}
		state, err := n.find(name)
		if err != nil {
			return nil, err
		}
		law[state] += weight
	}
	return law, err
}
