package sample_test

import (
	"slices"
	"testing"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

func TestARunMarksTheLoopsOfItsLaw(t *testing.T) {
	cell := lawtest.Must(futile(0).WithBounds(
		polytope.Bound{Variable: "in", Lower: 0.5, Upper: 1},
		polytope.Bound{Variable: "there", Upper: 1000}, polytope.Bound{Variable: "back", Upper: 1000}))
	loops := func(d polytope.Description) (names []string) {
		for _, v := range d.Variables {
			if v.Loop {
				names = append(names, v.Name)
			}
		}
		return names
	}
	uniform := loops(lawtest.Must(cell.DescribeLoops(t.Context(), 0)))
	if len(uniform) == 0 {
		t.Fatal("the model has no loop")
	}
	for name, c := range map[string]struct {
		opts sample.Options
		want []string
	}{
		"uniform": {sample.Options{}, uniform}, "oracle": {sample.Options{Walk: "hit-and-run"}, uniform}, "ranges": {sample.Options{Ranges: true}, uniform},
		"loopless": {sample.Options{Loopless: true}, nil}, "parsimony": {sample.Options{Parsimony: 2}, nil}, "undescribed": {sample.Options{Undescribed: true}, nil},
	} {
		d := lawtest.Must(sample.BodyTarget(t.Context(), body.Region{System: cell}, c.opts)).Description
		hasRanges := slices.ContainsFunc(d.Variables, func(v polytope.Described) bool { return v.Range != nil })
		if got := loops(d); !slices.Equal(got, c.want) || d.LoopsKnown == c.opts.Undescribed || hasRanges != c.opts.Ranges {
			t.Errorf("%s: the loops are %v (known: %v, with ranges: %v), want %v", name, got, d.LoopsKnown, hasRanges, c.want)
		}
	}
}
