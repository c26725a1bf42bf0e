//go:build unix

package main

import (
	"slices"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

type body struct {
	name string
	// Either file names a model among the public data, or build makes the body.
	file  string
	build func() *polytope.System
	ess   int // at which a run stops
	// peer is the fastest one on this body, and peerRate its least bulk ESS per
	// CPU second at the reference pace.
	peer     string
	peerRate float64
	optGP    bool // whether COBRApy is run on it
}

var bodies = []body{
	{name: "cube-100", build: func() *polytope.System { return shapes.Cube(100) }, ess: 100_000, peer: "HOPS", peerRate: 139_000},
	{name: "simplex-100", build: func() *polytope.System { return shapes.Simplex(100) }, ess: 100_000, peer: "HOPS", peerRate: 73_000},
	{name: "Birkhoff-10", build: func() *polytope.System { return shapes.Birkhoff(10) }, ess: 100_000, peer: "HOPS", peerRate: 31_800},
	{name: "dense 100 × 1,000", build: func() *polytope.System { return shapes.Tangent(100, 1000, 1) }, ess: 30_000, peer: "HOPS", peerRate: 1730},
	{name: "e_coli_core", file: "e_coli_core.xml.gz", ess: 100_000, peer: "HOPS", peerRate: 44_000, optGP: true},
	{name: "iMM904", file: "iMM904.xml.gz", ess: 10_000},
	{name: "iJO1366", file: "iJO1366.xml.gz", ess: 10_000, peer: "volesti", peerRate: 130, optGP: true},
	{name: "RECON1", file: "RECON1.xml.gz", ess: 5000},
	{name: "Recon2", file: "Recon2.v04.mat", ess: 2000},
	{name: "Human-GEM", file: "Human-GEM.mat", ess: 1000},
	{name: "Recon3", file: "crhmc_Recon3.mat", ess: 1000},
}

// pickedBodies returns the bodies that the -bodies flag picks among the named
// ones, or among all if none is named.
func pickedBodies(names ...string) []body {
	return slices.DeleteFunc(slices.Clone(bodies), func(b body) bool {
		return !harness.Picked(*only, b.name) || len(names) > 0 && !slices.Contains(names, b.name)
	})
}

func (b body) path() string { return harness.Data("models/" + b.file) }

func (b body) system() (*polytope.System, error) {
	if b.build != nil {
		return b.build(), nil
	}
	return format.ReadModel(b.path())
}
