package polytope

import (
	"context"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/checkpoint"
)

// storedBody is a rounded body as a checkpoint holds it.
type storedBody struct {
	Body     *Rounded
	LogScale float64
}

// roundOnce rounds the body unless the checkpoint has it.
func (s *System) roundOnce(ctx context.Context, options RoundOptions) (*Rounded, error) {
	record := checkpoint.Record{Folder: options.Checkpoint, Name: "body", Settings: s.fingerprint(options)}
	stored, err := checkpoint.Reuse(record, func() (storedBody, error) {
		body, err := s.round(ctx, options)
		if err != nil {
			return storedBody{}, err
		}
		return storedBody{body, body.LogScale()}, nil
	})
	if err != nil {
		return nil, err
	}
	if stored.Body.Projection != nil && !options.Projective {
		return nil, fault.Invalid("%s belongs to a run of the coordinate walk; use another folder, or remove this one to start again", record.Path())
	}
	stored.Body.logScale = func() float64 { return stored.LogScale }
	return stored.Body, nil
}

// fingerprint covers what shapes the body, so a model may be renamed, annotated
// or saved again without losing its checkpoint.
func (s *System) fingerprint(options RoundOptions) []checkpoint.Setting {
	return []checkpoint.Setting{
		checkpoint.Sum("model's list of variables", func(d *checkpoint.Digest) {
			for _, v := range s.Variables {
				d.Text(v.Name)
			}
		}),
		checkpoint.Sum("model's set of bounds", func(d *checkpoint.Digest) {
			for _, v := range s.Variables {
				d.Numbers(v.Lower, v.Upper)
			}
		}),
		checkpoint.Sum("model's set of constraints", func(d *checkpoint.Digest) {
			for _, row := range s.Rows {
				d.Numbers(row.Lower, row.Upper)
				digestTerms(d, row.Terms)
			}
			if s.KeepRoundOff {
				d.Text("with round-off")
			}
		}),
		checkpoint.Sum("density", func(d *checkpoint.Digest) {
			if options.Parsimony != 0 || len(options.Measurements) > 0 {
				d.Numbers(options.Parsimony, float64(len(options.Measurements)))
			}
			density := withLikelihood(options.Density, options.Measurements)
			if options.Density == nil && len(options.Measurements) == 0 {
				return
			}
			digestTerms(d, density.Slope)
			for _, residual := range density.Residuals {
				d.Numbers(residual.Constant)
				digestTerms(d, residual.Terms)
			}
		}),
		checkpoint.Kernel(),
	}
}

func digestTerms(d *checkpoint.Digest, terms []Term) {
	d.Numbers(float64(len(terms)))
	for _, term := range terms {
		d.Numbers(float64(term.Variable), term.Coefficient)
	}
}
