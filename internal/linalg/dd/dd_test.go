package dd_test

import (
	"math/big"
	"testing"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/run/random"
)

func exact(a dd.Float) *big.Float {
	return new(big.Float).SetPrec(300).Add(big.NewFloat(a.Hi), big.NewFloat(a.Lo))
}

func TestArithmeticHasThirtyDigits(t *testing.T) {
	stream := random.New(1)
	draw := func() dd.Float { return dd.Of(1 + stream.Float64()).Add(dd.Of(stream.NormFloat64() * 1e-17)) }
	for range 1000 {
		a, b := draw(), draw()
		for name, c := range map[string]struct {
			got  dd.Float
			want *big.Float
		}{
			"sum":        {a.Add(b), new(big.Float).Add(exact(a), exact(b))},
			"difference": {a.Sub(b), new(big.Float).Sub(exact(a), exact(b))},
			"product":    {a.Mul(b), new(big.Float).Mul(exact(a), exact(b))},
			"multiple":   {a.Scale(b.Hi), new(big.Float).Mul(exact(a), big.NewFloat(b.Hi))},
			"total": {
				dd.Product(a, b).Add(dd.Scaled(a, -b.Hi)).Total(),
				new(big.Float).Mul(exact(a), big.NewFloat(b.Lo)),
			},
			"quotient": {a.Div(b), new(big.Float).Quo(exact(a), exact(b))},
		} {
			if missed, _ := c.want.Sub(c.want, exact(c.got)).Abs(c.want).Float64(); missed > 1e-30 {
				t.Fatalf("the %s of %v and %v is off by %g", name, a, b, missed)
			}
		}
	}
}

func TestInverseRootHasThirtyDigits(t *testing.T) {
	for _, a := range []dd.Float{dd.Of(2), dd.Of(1).Div(dd.Of(3e40)), dd.Of(7e100).Scale(0.1)} {
		root := a.InverseRoot()
		if missed := a.Mul(root).Mul(root).Minus(1); missed > 2e-31 || missed < -2e-31 {
			t.Errorf("the root of %v is off by %g", a, missed)
		}
	}
}
