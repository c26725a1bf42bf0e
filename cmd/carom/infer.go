package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/bif"
	"github.com/carom-mc/carom/format/evidence"
	"github.com/carom-mc/carom/format/uai"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
)

func init() { commands = append(commands, newInferCommand) }

type inferCommand struct {
	discreteCommand
	evidence string
	observed []string
}

func newInferCommand() *command {
	c := &inferCommand{}
	c.command = newCommand(cobra.Command{
		Use:   "infer NETWORK",
		Short: "Find the marginal probabilities of a Bayesian or Markov network",
		Long: `Find the probability of every value of every variable in a .bif or .uai network,
given any evidence, and log Z: the logarithm of the total weight, which in a
Bayesian network is the probability of the evidence.

The answer is exact where variable elimination fits in time and memory. Otherwise
it is sampled, each figure has a standard error, and the exit status is 4 if the
chains disagree. Impossible evidence gives status 3.`,
		Example: `  carom infer alarm.bif --observe HRBP=HIGH --observe CO=LOW
  carom infer pedigree.uai --evidence pedigree.uai.evid --json
  carom infer alarm.bif -n 10000 -o cases.csv`,
		Args: cobra.ExactArgs(1),
	})
	c.Flags().StringVar(&c.evidence, "evidence", "", "file of observed values: UAI evidence, a JSON object, or lines of NAME=VALUE")
	c.Flags().StringArrayVar(&c.observed, "observe", nil, "an observed value, as NAME=VALUE (may be repeated)")
	c.addSamplingFlags("exact, sampling, or plain glauber or metropolis",
		"largest standard error of a sampled marginal (default 0.0025)",
		"write draws, with values numbered from 0, to this .csv, .npz or .parquet file")
	return c.does(c.infer)
}

func (c *inferCommand) infer(ctx context.Context, args []string) (result, error) {
	opts, err := c.options()
	if err != nil {
		return nil, err
	}
	m, err := readNetwork(args[0])
	if err != nil {
		return nil, err
	}
	observed, err := c.readEvidence(m)
	if err != nil {
		return nil, err
	}
	p, err := discrete.Infer(ctx, m, observed, opts)
	if p.Method == discrete.Auto {
		return nil, err
	}
	r := newInferResult(m, observed, p)
	r.discreteRun, err = c.finish(ctx, args[0], p.Method, stateTable{p.Draws, m.Name}, err)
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

func (c *inferCommand) readEvidence(m *discrete.Model) (observed discrete.Evidence, err error) {
	observed = discrete.Evidence{}
	if c.Flags().Changed("evidence") {
		if observed, err = evidence.ReadFile(c.evidence, m); err != nil {
			return nil, err
		}
	}
	for _, text := range c.observed {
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
