package sample

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/sample/internal/store"
)

// worstCorrelation estimates the greatest correlation between successive stored
// draws of any coordinate, and names the coordinates that seem to have it.
//
// The greatest of thousands of noisy estimates is too high. Letting one half of
// the chains name a few suspects for the other half to measure is too low, since
// it can miss the culprit. The estimate lies midway.
func worstCorrelation(ctx context.Context, s *store.Store, threads int) (worst float64, suspects []int, err error) {
	first, second := make([]float64, s.Coordinates()), make([]float64, s.Coordinates())
	err = s.EachCoordinate(ctx, threads, s.Picks(0, s.Length(), s.Length()), func(_, i int, chains [][]float64) {
		// A coordinate is measured by its place and then by its distance from the
		// middle: a walk that mirrors its point can flip sides while that distance,
		// which decides the tails, hardly changes.
		for range 2 {
			middle := pooledMean(chains)
			first[i] = max(first[i], correlation(chains[:(len(chains)+1)/2], middle))
			second[i] = max(second[i], correlation(chains[len(chains)/2:], middle))
			fold(chains, middle)
		}
	})
	low := (worstSuspect(first, second) + worstSuspect(second, first)) / 2
	floats.Add(first, second)
	return (low + slices.Max(first)/2) / 2, greatest(first, suspectCount), err
}

func worstSuspect(naming, measuring []float64) (worst float64) {
	for _, i := range greatest(naming, 4) {
		worst = max(worst, measuring[i])
	}
	return worst
}

// greatest returns the indices of the count greatest values.
func greatest(values []float64, count int) []int {
	order := make([]int, len(values))
	floats.Argsort(slices.Clone(values), order)
	return order[max(len(order)-count, 0):]
}

// correlation compares the jumps within chains to their spread about the mean of
// all, so that chains which sit apart count as slow, as do ones that never move.
func correlation(chains [][]float64, mean float64) float64 {
	var jumps, spread float64
	for _, chain := range chains {
		for t := 1; t < len(chain); t++ {
			jump, before, after := chain[t]-chain[t-1], chain[t-1]-mean, chain[t]-mean
			jumps += jump * jump
			spread += before*before + after*after
		}
	}
	if !(spread > 0) {
		return 1
	}
	return 1 - jumps/spread
}

func pooledMean(chains [][]float64) float64 {
	sum := 0.0
	for _, chain := range chains {
		for _, value := range chain {
			sum += value
		}
	}
	return sum / float64(len(chains)*len(chains[0]))
}

func fold(chains [][]float64, middle float64) {
	for _, chain := range chains {
		for t, value := range chain {
			chain[t] = math.Abs(value - middle)
		}
	}
}
