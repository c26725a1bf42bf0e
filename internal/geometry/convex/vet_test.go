package convex

import (
	"strings"
	"testing"

	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/geometry/interval"
)

func TestConstraintsAreProvedRefusedOrDoubted(t *testing.T) {
	for want, texts := range map[string]string{
		"proved": "x*y >= 1; min(x, y) >= z; abs(x - y) + exp(z) <= 9; x/(1 + y) <= 2; y <= sqrt(x); x^3 + y^3 <= 1",
		"refused": `min(x, y) <= 0; abs(x - y) >= 1; (x > 1) + (y > 1) <= 1; floor(x) + y <= 3; x^2 + y^2 + 2*exp(-1e8*((x - 0.5)^2 + (y - 0.3)^2)) <= 1;
			x^2 + y^2 - 1e4*exp(-1e6*((x - 50)^2 + (y - 7)^2)) <= 1; (x - 3)^2 + (y - 3)^2 >= 1e-6`,
		"doubted": "x^4 + y^4 + x^2*y^2 <= 1",
	} {
		for text := range strings.SplitSeq(texts, ";") {
			constraints, err := expr.ParseConstraints(text, []string{"x", "y", "z"})
			if err != nil {
				t.Fatal(err)
			}
			set, _ := OfConstraint(constraints[0], 3)
			got := "proved"
			if unproved, err := set.Vet(t.Context(), interval.Box{{Hi: 100}, {Hi: 100}, interval.All()}, nil); err != nil {
				got = "refused"
			} else if unproved != nil {
				got = "doubted"
			}
			if got != want {
				t.Errorf("%s is %s, want %s", text, got, want)
			}
		}
	}
}
