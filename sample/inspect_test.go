package sample_test

import (
	"testing"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

func TestInspectFindsTheFaceOfAHull(t *testing.T) {
	triangle, system := [][]float64{{0, 0}, {4, 0}, {0, 3}}, shapes.Cube(2)
	system.Variables[0].Upper, system.Variables[1].Lower, system.Variables[1].Upper = 9, -1, 0
	for want, region := range map[int]body.Region{
		1: {System: system, Body: lawtest.Must(body.HullIn(system, triangle))},
		2: {Body: lawtest.Must(body.Hull(triangle))},
	} {
		shape, err := sample.Inspect(t.Context(), region, polytope.RoundOptions{})
		if err != nil || shape.Dimension != want || shape.Varies[1] != (want == 2) {
			t.Errorf("got %+v and %v, want %d dimensions", shape, err, want)
		}
	}
}
