package selection_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/carom-mc/carom/selection"
)

func ExampleSelect() {
	means := []float64{10, 12, 13, 11.5}
	simulate := func(system int, seed uint64) (float64, error) {
		return means[system] + 5*rand.New(rand.NewPCG(seed, 0)).NormFloat64(), nil
	}
	problem := selection.Problem{Systems: len(means), Delta: 1, Symmetric: true, Simulate: selection.Func(simulate)}
	result, err := selection.Select(context.Background(), problem, selection.Options{Alpha: 0.01, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Best, result.Guarantee)
	// Output: 2 proved
}

func ExampleExit() {
	motion := selection.Motion{Drift: []float64{1, 0, 0}, Radius: 1}
	law, err := selection.Exit(context.Background(), motion, 0, selection.ExitOptions{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("probability %.2f, mean time %.4f\n", law.Probability, law.MeanTime)
	// Output: probability 0.18, mean time 0.3130
}
