package polytope_test

import (
	"slices"
	"testing"
)

func TestUnlimitedFluxes(t *testing.T) {
	// An uptake of at most 10 feeds a cycle, to which a slight flux is tied.
	const rows = "in - forth + back = 0; forth - back - out = 0; 0.001 back - tied = 0"
	const bounds = "in <= 10; forth <= 1000; back <= 1000; out <= 1000; tied <= 1000"
	for _, c := range []struct {
		rows, bounds string
		artificial   float64
		want         []string
	}{
		{rows, bounds, 0, []string{"forth", "back", "tied"}},
		{rows, bounds, 2000, nil},
		{rows + "; back + in <= 500", bounds, 0, nil},
		{rows, bounds + "; in <= 1000; tied <= 0.5", 0, []string{"in", "forth", "out"}},
	} {
		description, err := parse(t, c.rows, c.bounds).DescribeLoops(t.Context(), c.artificial)
		var loops []string
		for _, v := range description.Variables {
			if v.Loop {
				loops = append(loops, v.Name)
			}
		}
		if err != nil || !slices.Equal(loops, c.want) {
			t.Errorf("%+v: got %v (%v)", c, loops, err)
		}
	}
}
