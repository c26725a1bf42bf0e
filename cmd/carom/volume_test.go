//go:build unix

package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/testing/testkit"
)

func TestKillsDoNotChangeAVolume(t *testing.T) {
	commands := [][]string{
		{"volume", "../../examples/toy_cell.xml", "--error", "0.0015"},
		{"volume", "../../examples/mixture.csv", "--surface", "--error", "0.005", "--ess", "400000"},
		{"volume", "../../examples/workshop.lp", "--where", "norm(chairs, stools) <= 40", "--error", "0.005"},
		{"integrate", "../../examples/workshop.lp", "--of", "tables", "--log-density", "-stools/10", "--error", "0.003"},
	}
	kills := 0
	for seed := 0; seed < len(commands) || kills < 10*testkit.Length(); seed++ {
		args := slices.Concat(commands[seed%len(commands)], []string{"--seed", fmt.Sprint(seed)})
		kills += newLongRun(t, "result.json", args...).killUntilDone(t, seed)
	}
}
