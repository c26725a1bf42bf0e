package modular_test

import (
	"math/big"
	"testing"

	"github.com/carom-mc/carom/internal/linalg/modular"
)

func TestAgreementAndRank(t *testing.T) {
	var s modular.System
	for _, c := range []struct {
		x, y, z, value string
		agrees         bool
		rank           int
	}{
		{"0", "0", "0", "0", true, 0},
		{"1/3", "1/3", "0", "1", true, 1},
		{"-1e30", "-1e30", "0", "-3e30", true, 1},
		{"1e30", "1e30", "0", "3000000000000000000000000000001", false, 1},
		{"0", "1/10", "2/10", "3/10", true, 2},
		{"1", "2", "2", "6", true, 2},
		{"1", "2", "2.000000000000000000000001", "6", true, 3},
		{"0", "0", "1", "0", true, 3},
		{"0", "0", "0", "1e-40", false, 3},
	} {
		number := func(text string) *big.Rat {
			v, _ := new(big.Rat).SetString(text)
			return v
		}
		agrees := s.Add(map[int]*big.Rat{0: number(c.x), 1: number(c.y), 2: number(c.z)}, number(c.value))
		if agrees != c.agrees || s.Rank() != c.rank {
			t.Errorf("%v: agrees %v, with rank %d", c, agrees, s.Rank())
		}
	}
}
