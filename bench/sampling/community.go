//go:build unix

package main

import (
	"fmt"
	"log"
	"math"
	"strings"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/polytope"
)

// community returns a model of the kind that microbiome studies use. Its members, three
// BiGG models in turn, trade through one lumen, and each of a member's fluxes is held within
// 400 times its growth. Abundances fall geometrically, the last being rarest times the first.
func community(members int, rarest float64) func() *polytope.System {
	return func() *polytope.System {
		c := &gut{traded: map[string]int{}}
		c.Variables = []polytope.Variable{{Name: "growth", Lower: 0.1, Upper: 10}}
		ratio := math.Pow(rarest, 1/float64(members-1))
		share := (1 - ratio) / (1 - rarest*ratio)
		for k := range members {
			member, err := format.ReadModel(harness.Data("models/" + []string{"iJO1366", "iYO844", "iLJ478"}[k%3] + ".xml.gz"))
			if err != nil {
				log.Fatal(err)
			}
			c.add(member, fmt.Sprintf("m%d_", k), share)
			share *= ratio
		}
		return &c.System
	}
}

type gut struct {
	polytope.System
	// traded has the lumen's row for each exchange, whose first term is the diet.
	traded map[string]int
}

func (c *gut) add(member *polytope.System, prefix string, share float64) {
	const coupling = 400
	first := len(c.Variables)
	growth := first + member.Objective.Terms[0].Variable
	pair := func(j int, rate float64, other int, factor, lower float64) {
		c.Rows = append(c.Rows, polytope.Row{Terms: []polytope.Term{{Variable: j, Coefficient: rate}, {Variable: other, Coefficient: -factor}}, Lower: lower})
	}
	for _, v := range member.Variables {
		c.Variables = append(c.Variables, polytope.Variable{Name: prefix + v.Name, Lower: max(v.Lower, -1000), Upper: min(v.Upper, 1000)})
	}
	for j, v := range member.Variables {
		if j += first; strings.HasPrefix(v.Name, "EX_") {
			c.trade(v.Name, j)
		} else if v.Name == "ATPM" {
			c.Variables[j].Lower, c.Variables[j].Upper = v.Lower*share, 1000
		}
		if j == growth {
			pair(j, 1, 0, share, 0)
			continue
		}
		if pair(j, 1, growth, coupling, math.Inf(-1)); c.Variables[j].Lower < 0 {
			pair(j, -1, growth, coupling, math.Inf(-1))
		}
	}
	for _, row := range member.Rows {
		for k := range row.Terms {
			row.Terms[k].Variable += first
		}
		c.Rows = append(c.Rows, polytope.Row{Terms: row.Terms, Lower: row.Lower, Upper: row.Upper})
	}
}

// trade opens a member's exchange to the lumen, whose diet is the richest of the members' media.
func (c *gut) trade(name string, j int) {
	if _, known := c.traded[name]; !known {
		c.traded[name] = len(c.Rows)
		c.Rows = append(c.Rows, polytope.Row{Terms: []polytope.Term{{Variable: len(c.Variables), Coefficient: -1}}})
		c.Variables = append(c.Variables, polytope.Variable{Name: name, Upper: 1000})
	}
	lumen := &c.Rows[c.traded[name]]
	diet := &c.Variables[lumen.Terms[0].Variable]
	diet.Lower, lumen.Terms = min(diet.Lower, c.Variables[j].Lower), append(lumen.Terms, polytope.Term{Variable: j, Coefficient: 1})
	c.Variables[j].Lower, c.Variables[j].Upper = -1000, 1000
}
