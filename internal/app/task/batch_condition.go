package task

import (
	"context"
	"sync"

	"github.com/spf13/pflag"

	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/fault"
)

// condition is the sampling that a batch's condition asks for.
type condition struct {
	Sample
	kernel string
}

func parseCondition(stored batch.Condition) (*condition, error) {
	c, flags := new(condition), pflag.NewFlagSet(stored.Name, pflag.ContinueOnError)
	c.Bind(flags)
	flags.Uint64Var(&c.Seed, "seed", stored.Seed, "")
	flags.StringVar(&c.kernel, "kernel", "", "")
	return c, flags.Parse(stored.Flags)
}

// lastModel spares conditions that follow each other from reading their model again.
type lastModel struct {
	mutex sync.Mutex
	path  string
	read  func() (source, error)
}

func (m *lastModel) open(stored batch.Condition) (source, error) {
	c, err := parseCondition(stored)
	if err != nil {
		return source{}, err
	}
	m.mutex.Lock()
	if m.read == nil || m.path != stored.Model {
		m.path, m.read = stored.Model, sync.OnceValues(func() (source, error) { return c.open(stored.Model) })
	}
	read := m.read
	m.mutex.Unlock()
	return read()
}

// edited returns a condition's region without its fraction, which would need the optimum.
func (m *lastModel) edited(ctx context.Context, stored batch.Condition) (*region, error) {
	source, err := m.open(stored)
	if err != nil {
		return nil, err
	}
	c, _ := parseCondition(stored) // which open has parsed
	if c.fraction.Given && !(0 <= c.fraction.Value && c.fraction.Value <= 1) {
		return nil, fault.Invalid("--fraction must lie between 0 and 1, not %v", c.fraction.Value)
	}
	c.fraction.Given = false
	r, err := c.build(ctx, source)
	if err != nil {
		return nil, err
	}
	return r, c.readMeasurements(r)
}
