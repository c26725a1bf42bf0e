package draws

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/drawfile"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/nullable"
	"github.com/carom-mc/carom/polytope"
)

// The limits of [Read].
const (
	// MaxValues limits draws times variables. Only the variables that vary are
	// held in full, at 8 bytes a value.
	MaxValues = 1 << 30
	// MaxVariables limits the columns.
	MaxVariables = 1_000_000
)

// Run is a stored run in memory. It is a [Source].
type Run struct {
	// Info is nil if the file says nothing about the run, as with a table that
	// has no marker beside it.
	Info *Info
	// Description is that in Info, if any. A caller that has the model may supply one.
	Description polytope.Description

	names   []string
	chains  int
	columns []column
}

// Load copies the draws of a source into memory, with its [Info] if it has a method
// of that name. A Run is returned as it is.
func Load(ctx context.Context, source Source) (*Run, error) {
	if run, ok := source.(*Run); ok {
		return run, nil
	}
	chains, length := source.Shape()
	run, err := newRun(source.Names(), chains*length)
	if err == nil && chains*length == 0 {
		err = errNoDraws
	}
	if err != nil {
		return nil, fault.Invalid("%w", err)
	}
	run.chains = chains
	if informed, ok := source.(interface{ Info() Info }); ok {
		run.Info = new(informed.Info())
		run.Description = run.Info.Description
	}
	return run, run.fill(ctx, source.Rows)
}

// fill fetches all the rows that are expected, in order.
func (r *Run) fill(ctx context.Context, fetch func(first int, dst []float64) error) error {
	width, rows := len(r.names), r.columns[0].expected
	step := min(rows, drawfile.BlockRows(width))
	block := make([]float64, step*width)
	for first := 0; first < rows && ctx.Err() == nil; first += step {
		block = block[:min(step, rows-first)*width]
		if err := fetch(first, block); err != nil {
			return err
		}
		if err := r.addRows(block); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Names returns the names of the variables.
func (r *Run) Names() []string { return r.names }

// Shape returns the number of chains and their length. A file that does not say
// how its rows divide into chains counts as one chain.
func (r *Run) Shape() (chains, length int) { return r.chains, r.columns[0].count / r.chains }

// Column returns the draws of a variable, chain after chain, or a single value
// if they are all the same. The caller must not change them.
func (r *Run) Column(variable int) []float64 { return r.columns[variable].values }

// Rows fills dst with whole rows, from row first on.
func (r *Run) Rows(first int, dst []float64) error {
	width := len(r.columns)
	for j, c := range r.columns {
		for i := range len(dst) / width {
			dst[i*width+j] = c.values[min(first+i, len(c.values)-1)]
		}
	}
	return nil
}

// WithZeros returns the run with a variable fixed at zero for each of the names
// that it lacks. The two runs share their draws.
func (r *Run) WithZeros(names []string) *Run {
	wider := &Run{Description: r.Description, names: slices.Clone(r.names), chains: r.chains, columns: slices.Clone(r.columns)}
	present := make(map[string]bool, len(r.names))
	for _, name := range r.names {
		present[name] = true
	}
	for _, name := range names {
		if !present[name] {
			present[name], wider.names = true, append(wider.names, name)
			wider.columns = append(wider.columns, column{values: []float64{0}, count: r.columns[0].count})
		}
	}
	if r.Info != nil {
		wider.Info = new(*r.Info)
		if zeros := make([]float64, len(wider.names)-len(r.names)); r.Info.Lower != nil {
			wider.Info.Lower, wider.Info.Upper = slices.Concat(r.Info.Lower, zeros), slices.Concat(r.Info.Upper, zeros)
		}
	}
	return wider
}

// Described returns what the run knows of each variable.
func (r *Run) Described() []polytope.Described { return r.Description.Of(r.names) }

var errNoDraws = errors.New("there are no draws")

// newRun returns a run without draws yet, of which rows are expected.
func newRun(names []string, rows int) (*Run, error) {
	if err := checkSize(rows, len(names)); err != nil {
		return nil, err
	}
	seen := make(map[string]int, len(names))
	for j, name := range names {
		if earlier, ok := seen[name]; ok {
			return nil, fmt.Errorf("columns %d and %d are both named %.60q", earlier+1, j+1, name)
		}
		seen[name] = j
	}
	return &Run{names: names, chains: 1, columns: slices.Repeat([]column{{expected: rows}}, len(names))}, nil
}

func checkSize(rows, variables int) error {
	switch {
	case variables < 1 || rows < 0:
		return errNoDraws
	case variables > MaxVariables:
		return fmt.Errorf("there are more than the limit of %d variables", MaxVariables)
	case rows > MaxValues/variables:
		return fmt.Errorf("%d draws of %d variables are more than the limit of %d values", rows, variables, MaxValues)
	}
	return nil
}

// addRows appends whole rows.
func (r *Run) addRows(rows []float64) error {
	width := len(r.columns)
	values := make([]float64, len(rows)/width)
	if err := checkSize(r.columns[0].count+len(values), width); err != nil {
		return err
	}
	for j := range r.columns {
		for i := range values {
			values[i] = rows[i*width+j]
		}
		if err := r.addToColumn(j, values); err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) addToColumn(variable int, values []float64) error {
	c := &r.columns[variable]
	for i, x := range values {
		if !nullable.Float(x).Finite() {
			return fmt.Errorf("draw %d of %.60q is %v, not a finite number", c.count+i+1, r.names[variable], x)
		}
	}
	c.add(values)
	return nil
}

// column holds a single value until a different one comes.
type column struct {
	values          []float64
	count, expected int
}

func (c *column) add(values []float64) {
	if len(values) == 0 {
		return
	}
	if c.count == 0 {
		c.values = []float64{values[0]}
	}
	if len(c.values) == 1 {
		first := c.values[0]
		if !slices.ContainsFunc(values, func(x float64) bool { return math.Float64bits(x) != math.Float64bits(first) }) {
			c.count += len(values)
			return
		}
		c.values = make([]float64, c.count, max(c.expected, c.count+len(values)))
		for i := range c.values {
			c.values[i] = first
		}
	}
	c.values = append(c.values, values...)
	c.count += len(values)
}

// numberedNames returns the names of variables that have none.
func numberedNames(n int) []string {
	names := make([]string, n)
	for j := range names {
		names[j] = fmt.Sprintf("x%d", j+1)
	}
	return names
}
