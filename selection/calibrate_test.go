package selection

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/internal/run/random"
)

// risk estimates the chance of a wrong choice among so many close systems.
func (r radii) risk(systems int, step float64, runs int) (mean, standardError float64) {
	risks := make([]float64, runs)
	for run := range risks {
		risks[run] = r.simulateRisk(systems, step, random.New(99, run))
	}
	mean, deviation := stat.MeanStdDev(risks, nil)
	return mean, stat.StdErr(deviation, float64(runs))
}

// The radii must hold with finer rounds than they were calibrated on, and also when
// all but a few systems are so poor that they go out at once.
func TestRadiiHoldForTheWholeProcedure(t *testing.T) {
	for _, s := range []setting{{2, 0.1}, {3, 0.1}, {8, 0.1}, {1000, 0.1}, {30, 0.001}, {30, 0.45}} {
		r, err := calibratedRadii(t.Context(), s.systems, s.alpha)
		if err != nil {
			t.Fatal(err)
		}
		for _, near := range []int{2, 3, 5, 20, 100, s.systems} {
			if near > s.systems {
				continue
			}
			risk, standardError := r.risk(near, 0.005, max(3, 400/near))
			if risk > s.alpha+2*standardError || near == s.systems && risk < 0.6*s.alpha {
				t.Errorf("%+v with %d close systems: the risk is %.4f ± %.4f", s, near, risk, standardError)
			}
		}
	}
}

// Radii that give each stage its share of the risk by the exit law, as if it began
// at the centre, miss the target. An independent simulation chose rightly in 0.865
// of 3,000 runs with 100 systems.
func TestRadiiFromTheExitLawAloneFail(t *testing.T) {
	const systems, alpha = 100, 0.1
	naive, radius := make(radii, systems+1), 5.0
	for left := 2; left <= systems; left++ {
		drift := make([]float64, left)
		drift[0] = 1
		// The risk times the number of systems falls about exponentially with the radius.
		for range 3 {
			law, err := Exit(t.Context(), Motion{Drift: drift, Radius: radius, Differences: true}, 0, ExitOptions{Draws: 300, Threads: 1})
			if err != nil {
				t.Fatal(err)
			}
			radius *= math.Log(stageRisk(systems, alpha)*float64(left)) / math.Log(law.Probability*float64(left))
		}
		naive[left] = square(radius)
	}
	risk, standardError := naive.risk(systems, 0.01, 60)
	if math.Abs(risk-0.135) > 3*math.Hypot(standardError, 0.006) || risk < alpha+3*standardError {
		t.Errorf("the risk is %.3f ± %.3f", risk, standardError)
	}
}
