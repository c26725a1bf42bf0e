//go:build unix

package main

import (
	"context"
	"fmt"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/optimize"
	"github.com/carom-mc/carom/sample"
)

// againstNoCurve prints the time from a model's file to 1,000 draws under curved constraints, over that without.
func againstNoCurve() error {
	const total = "sum(abs(v) for v in variables()) <= "
	harness.Header("model", "seconds without", "abs of five", "norm of three", "total, tight", "total, loose", "total, --fraction 0.5")
	for _, m := range []struct {
		file                  string
		fluxes                []any
		tight, loose, growing string
	}{
		{"iJO1366.xml.gz", []any{"PGI", "PFK", "FBA", "TPI", "MDH"}, "300", "20000", "700"},
		{"yeast-GEM.mat", []any{"r_0467", "r_0886", "r_0450", "r_1054", "r_0713"}, "300", "100000", "300"},
		{"Recon3D.xml.gz", []any{"PGI", "PFK", "FBA", "TPI", "MDH"}, "20000", "1000000", "500000"},
		{"Human-GEM.mat", []any{"MAR04381", "MAR04379", "MAR04375", "MAR04391", "MAR04139"}, "20000", "1000000", "500000"},
	} {
		var row []string
		var plain float64
		for k, c := range []struct {
			where    string
			fraction float64
		}{
			{"", 0}, {fmt.Sprintf("abs(%s) + abs(%s) + abs(%s) + abs(%s) + abs(%s) <= 10", m.fluxes...), 0},
			{fmt.Sprintf("norm(%s, %s, %s) <= 5", m.fluxes[:3]...), 0}, {total + m.tight, 0}, {total + m.loose, 0}, {total + m.growing, 0.5},
		} {
			var err error
			path := harness.Data("models/" + m.file)
			seconds := harness.CPU(func() { err = sampleWhere(path, c.where, c.fraction) })
			if err != nil {
				return fmt.Errorf("%s, %s: %w", m.file, c.where, err)
			}
			if k == 0 {
				plain, row = seconds, []string{m.file, fmt.Sprintf("%.2f", seconds)}
			} else {
				row = append(row, fmt.Sprintf("%.1f", seconds/plain))
			}
		}
		harness.Row(row...)
	}
	return nil
}

func sampleWhere(path, where string, fraction float64) (err error) {
	var region body.Region
	if region.System, err = format.ReadModel(path); err != nil {
		return err
	}
	if where != "" {
		var names []string
		for _, v := range region.System.Variables {
			names = append(names, v.Name)
		}
		constraints, err := expr.ParseConstraints(where, names)
		if err != nil {
			return err
		}
		if region.Body, err = convex.OfConstraint(constraints[0], len(names)); err != nil {
			return err
		}
	}
	if fraction > 0 {
		if region.System, err = optimize.WithFraction(context.Background(), region, fraction); err != nil {
			return err
		}
	}
	run, err := sample.Body(context.Background(), region, sample.Options{Seed: 1})
	if run != nil {
		run.Close()
	}
	return err
}
