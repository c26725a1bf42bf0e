package truncated

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
)

func TestAgainstQuadrature(t *testing.T) {
	for _, a := range []float64{-3, -0.1, 0, 1, 7.9, 8.1, 30, 1e4} {
		for _, width := range []float64{1e-10, 1e-4, 0.03, 0.4, 3, math.Inf(1)} {
			moment := func(power, to float64) float64 {
				return quad.Fixed(func(t float64) float64 { return math.Pow(t, power) * math.Exp(-t*(a+t/2)) }, 0, min(to, 15, 50/math.Abs(a)), 100, nil, 0)
			}
			total := moment(0, width)
			wantLog, excess := math.Log(total)-a*a/2-logRoot, moment(1, width)/total
			wantVariance := moment(2, width)/total - excess*excess
			for _, sign := range []float64{1, -1} {
				v := Interval{a, a + width, width}.Standardised(0, sign)
				logMass, mean, variance := v.Moments()
				if !(math.Abs(logMass-wantLog) < 1e-12+1e-15*a*a && v.LogMass() == logMass && math.Abs(sign*mean-a-excess) < 1e-11 && math.Abs(variance/wantVariance-1) < 1e-8) {
					t.Errorf("%v: got %v, %v and %v; want %v, ±%v and %v", v, logMass, mean, variance, wantLog, a+excess, wantVariance)
				}
				if x := sign * v.Quantile(0.5+0.3*sign); !(math.Abs(moment(0, max(x-a, 0))/total-0.8) < 1e-10+2e-15*(1+math.Abs(a))/excess) {
					t.Errorf("%v: the quantile is %v", v, x)
				}
			}
		}
	}
}
