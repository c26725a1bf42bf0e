//go:build unix

package main

import (
	"fmt"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

// body is a public model with the flags that it needs, or a body that is built.
type body struct {
	file  string
	flags []string
	build func() *polytope.System
}

var bodies = map[string]body{
	"cube-100":             {build: func() *polytope.System { return shapes.Cube(100) }},
	"simplex-100":          {build: func() *polytope.System { return shapes.Simplex(100) }},
	"Birkhoff-10":          {build: func() *polytope.System { return shapes.Birkhoff(10) }},
	"dense 10 × 10,000":    {build: func() *polytope.System { return shapes.Tangent(10, 10_000, 1) }},
	"dense 100 × 1,000":    {build: func() *polytope.System { return shapes.Tangent(100, 1000, 1) }},
	"dense 1,000 × 10,000": {build: func() *polytope.System { return shapes.Tangent(1000, 10_000, 1) }},
	"transport 100 × 100":  {build: func() *polytope.System { return shapes.Transport(100, 100) }},
	"transport 250 × 400":  {build: func() *polytope.System { return shapes.Transport(250, 400) }},
	"community of 3":       {build: community(3, 0.001)},
	"community of 10":      {build: community(10, 0.1)},
	"community of 50":      {build: community(50, 0.001)},
	"e_coli_core":          {file: "models/e_coli_core.xml.gz"},
	"iMM904":               {file: "models/iMM904.xml.gz"},
	"iJO1366":              {file: "models/iJO1366.xml.gz"},
	"RECON1":               {file: "models/RECON1.xml.gz"},
	"Recon2":               {file: "models/Recon2.v04.mat"},
	"Recon3D":              {file: "models/Recon3D.xml.gz"},
	"Human-GEM":            {file: "models/Human-GEM.mat"},
	"crhmc_Recon3":         {file: "models/crhmc_Recon3.mat"},
	"ecYeastGEM_batch":     {file: "hard/ecYeastGEM_batch.mat", flags: []string{"--clip", "1000"}},
	"ecHumanGEM_batch":     {file: "hard/ecHumanGEM_batch.mat"},
}

// job is one row of a table: a body's name, and how much to draw from it.
type job struct{ name, size string }

// eachJob prints a row for each job that the -bodies flag picks. The arguments that
// it passes to cells start with the body's file.
func eachJob(jobs []job, cells func(j job, args []string) ([]string, error)) error {
	for _, j := range jobs {
		if !harness.Picked(*only, j.name) {
			continue
		}
		var row []string
		path, err := bodies[j.name].path()
		if err == nil {
			row, err = cells(j, append([]string{path, j.size}, bodies[j.name].flags...))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", j.name, err)
		}
		harness.Row(append([]string{j.name}, row...)...)
	}
	return nil
}

func (b body) path() (string, error) {
	if b.build == nil {
		return harness.Data(b.file), nil
	}
	path := harness.Scratch("body.lp")
	return path, format.WriteModel(path, b.build())
}
