package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/format/matrices"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/normal"
)

// NormalLaw names the files of a normal law over a model's variables.
type NormalLaw struct{ mean, covariance, precision string }

// Bind declares the flags.
func (n *NormalLaw) Bind(flags *pflag.FlagSet) {
	flags.StringVar(&n.mean, "mean", "", "a normal law's mean, from this `FILE` (default: 0)")
	flags.StringVar(&n.covariance, "covariance", "", "its covariance, from a table or a .npy or .mtx `FILE`")
	flags.StringVar(&n.precision, "precision", "", "instead, the inverse of its covariance, from this `FILE`")
}

func (n *NormalLaw) read(ctx context.Context, r *region) (*normal.Law, error) {
	switch {
	case n.covariance == "" && n.precision == "":
		return nil, fault.Invalid("a normal law needs --covariance FILE or --precision FILE")
	case n.covariance != "" && n.precision != "":
		return nil, fault.Invalid("give --covariance or --precision, not both")
	}
	p, path := normal.Parameters{Names: r.System.Names()}, cmp.Or(n.covariance, n.precision)
	matrix, err := matrices.ReadSymmetric(path, p.Names)
	if err == nil && n.mean != "" {
		p.Mean, err = matrices.ReadVector(n.mean, p.Names)
	}
	if err != nil {
		return nil, err
	}
	if n.covariance != "" {
		p.Covariance = matrix
	} else {
		p.Precision = matrix
	}
	law, err := normal.New(ctx, p)
	if errors.Is(err, carom.ErrInvalid) {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return law, err
}

// weigh gives a region the law's density, if the flags name a law.
func (n *NormalLaw) weigh(ctx context.Context, r *region) error {
	if *n == (NormalLaw{}) {
		return nil
	}
	law, err := n.read(ctx, r)
	if err == nil {
		r.Region, err = law.On(r.Region)
	}
	return err
}
