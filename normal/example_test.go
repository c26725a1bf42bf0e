package normal_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/normal"
	"github.com/carom-mc/carom/sample"
)

func Example() {
	ctx := context.Background()
	law, err := normal.New(ctx, normal.Parameters{Covariance: mat.NewSymDense(2, []float64{1, 0.5, 0.5, 1})})
	if err != nil {
		log.Fatal(err)
	}
	quadrant := normal.Box([]float64{0, 0}, nil)
	found, err := law.Probability(ctx, quadrant, normal.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	run, err := law.Sample(ctx, quadrant, sample.Options{Draws: 2000, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	defer run.Close()
	fmt.Printf("%.4f, and the draws have converged: %v\n", math.Exp(found.LogProbability), run.Converged)
	// Output: 0.3333, and the draws have converged: true
}
