package lattice

import (
	"testing"

	"github.com/carom-mc/carom/internal/run/random"
)

func criterion(n int, generator []int) (sum float64) {
	for k := range n {
		product := 1.0
		for j, z := range generator {
			x := float64(k*z%n) / float64(n)
			product *= 1 + 2/float64(j+1)*(x*x-x+1.0/6)
		}
		sum += product
	}
	return sum
}

func TestEachComponentIsTheBest(t *testing.T) {
	for _, points := range []int{1, 71, 200} {
		rule := New(points, 5, random.New(1))
		if rule.Points < points || rule.Points > 5+points*3/2 {
			t.Errorf("asked for %d points, and got %d", points, rule.Points)
		}
		for j := range rule.Generator {
			chosen := criterion(rule.Points, rule.Generator[:j+1])
			for z := 1; z < rule.Points; z++ {
				if criterion(rule.Points, append(rule.Generator[:j:j], z)) < chosen-1e-11 {
					t.Fatalf("%v: %d is better as component %d", rule, z, j)
				}
			}
		}
	}
}
