package draws

import (
	"context"
	"slices"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/polytope"
)

// Adopt describes the run by the model that was sampled, for a file that does not know
// it. The run's own bounds hold any edits, so they count where it has them. A variable
// that is zero in every draw counts as knocked out. For artificial, see
// [polytope.System.DescribeLoops].
func (r *Run) Adopt(ctx context.Context, model *polytope.System, artificial float64) error {
	edited := *model
	edited.Variables = slices.Clone(model.Variables)
	byName := make(map[string]*polytope.Variable)
	for j := range edited.Variables {
		byName[edited.Variables[j].Name] = &edited.Variables[j]
	}
	own := r.Described()
	for j, name := range r.names {
		switch v := byName[name]; {
		case v == nil && own[j].Equation+own[j].LongName == "":
			return fault.Invalid("the model has no variable %.60q, so the run is not of this model", name)
		case v == nil:
		case r.Info != nil && r.Info.Lower != nil:
			v.Lower, v.Upper = r.Info.Lower[j], r.Info.Upper[j]
		case len(r.Column(j)) == 1 && r.Column(j)[0] == 0:
			v.Lower, v.Upper = 0, 0
		}
	}
	description, err := edited.DescribeLoops(ctx, artificial)
	if err != nil {
		return err
	}
	description.Variables = description.Of(r.names)
	for j := range own {
		description.Variables[j].Range = own[j].Range
	}
	r.Description = description
	return nil
}
