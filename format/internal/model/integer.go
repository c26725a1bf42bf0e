package model

import (
	"fmt"
	"maps"
	"slices"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/polytope"
)

// IntegerError refuses a model that has integer variables.
type IntegerError struct {
	// Relaxation is the model with those variables taken as continuous.
	Relaxation *polytope.System

	names []string
}

func newIntegerError(system *polytope.System, integers map[int]bool) *IntegerError {
	e := &IntegerError{Relaxation: system}
	for _, j := range slices.Sorted(maps.Keys(integers)) {
		e.names = append(e.names, system.Variables[j].Name)
	}
	system.Notes = append(system.Notes, "integer variables are taken as continuous: "+Some(e.names))
	return e
}

func (e *IntegerError) Error() string {
	return fmt.Sprintf("the model has integer variables (%s), so its points do not form a convex body; %s", Some(e.names), fault.Relax)
}
