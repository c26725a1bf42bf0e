package task

import (
	"context"
	"errors"

	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/polytope"
)

// Reduce drops the constraints that a model does not need.
type Reduce struct {
	Common
	Model
}

// Run reduces the model that inputs names.
func (t *Reduce) Run(ctx context.Context, inputs []string) (result.Result, error) {
	found, err := t.reduce(ctx, inputs[0])
	if empty, ok := errors.AsType[*polytope.EmptyError](err); ok {
		return &result.Reduction{Status: "empty", Redundant: []any{}, Clash: &result.Clash{Bounds: empty.Bounds, Rows: empty.Rows}}, err
	} else if err != nil {
		return nil, err
	}
	return found, nil
}

func (t *Reduce) reduce(ctx context.Context, path string) (*result.Reduction, error) {
	if t.Output != "" {
		if err := format.CheckWritable(t.Output); err != nil {
			return nil, err
		}
	}
	system, err := t.load(ctx, path)
	if err != nil {
		return nil, err
	}
	reduced, err := system.Reduce(ctx, t.roundOptions())
	if err != nil {
		return nil, err
	}
	found := result.NewReduction(system, reduced)
	if found.Output = t.Output; t.Output == "" {
		return found, nil
	}
	return found, format.WriteModel(t.Output, reduced.System)
}
