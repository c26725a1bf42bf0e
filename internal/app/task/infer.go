package task

import (
	"context"
	"strings"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/bif"
	"github.com/carom-mc/carom/format/evidence"
	"github.com/carom-mc/carom/format/uai"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/run/heed"
)

// Infer finds the marginals of a network.
type Infer struct {
	Discrete
	// Evidence is a file, and Observed holds more of the form NAME=VALUE.
	Evidence string
	Observed []string
}

// Run infers on the network that inputs names.
func (t *Infer) Run(ctx context.Context, inputs []string) (result.Result, error) {
	opts, err := t.options()
	if err != nil {
		return nil, err
	}
	m, err := heed.Do(ctx, func() (*discrete.Model, error) { return readNetwork(inputs[0]) })
	if err != nil {
		return nil, err
	}
	observed, err := t.readEvidence(m)
	if err != nil {
		return nil, err
	}
	p, err := discrete.Infer(ctx, m, observed, opts)
	if p.Method == discrete.Auto {
		return nil, err
	}
	r := result.NewInference(m, observed, p)
	r.DiscreteRun, err = t.finish(ctx, inputs[0], p.Method, stateTable{len(m.Sizes), m.Name, p.Draws, p.Stream, opts.Draws}, err)
	return r, err
}

func readNetwork(path string) (*discrete.Model, error) {
	switch input.Extension(path) {
	case ".uai":
		return uai.ReadFile(path)
	case ".bif":
		return bif.ReadFile(path)
	default:
		return nil, fault.Invalid("%s: the name of a network should end in .bif or .uai", path)
	}
}

func (t *Infer) readEvidence(m *discrete.Model) (observed discrete.Evidence, err error) {
	observed = discrete.Evidence{}
	if t.Evidence != "" {
		if observed, err = evidence.ReadFile(t.Evidence, m); err != nil {
			return nil, err
		}
	}
	for _, text := range t.Observed {
		name, label, found := strings.Cut(text, "=")
		if !found {
			return nil, fault.Invalid("--observe %s: expected NAME=VALUE", text)
		}
		if err := evidence.Observe(observed, m, strings.TrimSpace(name), strings.TrimSpace(label)); err != nil {
			return nil, fault.Invalid("--observe %s: %w", text, err)
		}
	}
	return observed, nil
}
