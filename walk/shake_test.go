package walk

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/testing/lawtest"
)

// singleHits records shake-and-bake hit by hit, as the length of each chord, the
// cosine at its start and the product of its ends.
func singleHits(b body.Body) [][][]float64 {
	c := lawtest.Must(NewShakeAndBake(Oracle{Body: b, Starts: [][]float64{make([]float64, b.Dimension())}}, nil)).NewChain(1, 0)
	p := c.probe
	p.MoveTo(c.x)
	var hits [][]float64
	for range 30_000 {
		c.leaveBoundary()
		from, speed := slices.Clone(p.X), floats.Norm(p.Direction, 2)
		cosine, time := -floats.Dot(p.Direction, c.normal)/speed, p.Exit(math.Inf(1))
		p.Advance(time)
		p.Normal(c.normal)
		hits = append(hits, []float64{time * speed, cosine, floats.Dot(from, p.X)})
	}
	return [][][]float64{hits[100:]}
}

func TestTheCosineLaw(t *testing.T) {
	const n = 10
	half := slices.Repeat([]float64{0.5}, n)
	box := singleHits(convex.Box([]float64{-0.5, -1, -1.5}, []float64{0.5, 1, 1.5}))
	cube := singleHits(convex.Box(floats.ScaleTo(make([]float64, n), -1, half), half))
	sphere := singleHits(convex.Ball(make([]float64, n), 1))
	for _, check := range []struct {
		what   string
		hits   [][][]float64
		column int
		power  float64
		want   float64
	}{
		{"the box's mean chord", box, 0, 1, 12.0 / 11},
		{"the cube's mean chord", cube, 0, 1, 0.386563},
		{"E cos", cube, 1, 1, math.Exp(convex.LogBallVolume(n, 1)-convex.LogBallVolume(n-1, 1)) / 2},
		{"E cos²", cube, 1, 2, 2.0 / (n + 1)},
		{"the product of successive points of a sphere", sphere, 2, 1, (n - 3.0) / (n + 1)},
	} {
		if got, ok := lawtest.Near(check.hits, func(hit []float64) float64 { return math.Pow(hit[check.column], check.power) }, check.want); !ok {
			t.Errorf("%s is %v, want %v", check.what, got, check.want)
		}
	}
}
