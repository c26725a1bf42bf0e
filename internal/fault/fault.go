// Package fault makes errors of the kinds that package carom defines, without
// putting the kind's own words into the message.
package fault

import (
	"context"
	"errors"
	"fmt"

	"github.com/carom-mc/carom"
)

type kinded struct {
	error
	kind error
}

func (e kinded) Unwrap() []error { return []error{e.error, e.kind} }

// Invalid formats an error that matches [carom.ErrInvalid].
func Invalid(format string, args ...any) error {
	return kinded{fmt.Errorf(format, args...), carom.ErrInvalid}
}

// NoAnswer formats an error that matches [carom.ErrNoAnswer].
func NoAnswer(format string, args ...any) error {
	return kinded{fmt.Errorf(format, args...), carom.ErrNoAnswer}
}

// NotConverged formats an error that matches [carom.ErrNotConverged].
func NotConverged(format string, args ...any) error {
	return kinded{fmt.Errorf(format, args...), carom.ErrNotConverged}
}

// Shortfall says why a run ended before its goal, given the error that ended it.
func Shortfall(ctx context.Context, err error) string {
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return fmt.Sprintf("it was stopped early (%v)", context.Cause(ctx))
	}
	return err.Error()
}

// Status returns the exit status that stands for an error.
func Status(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, carom.ErrInvalid):
		return 2
	case errors.Is(err, carom.ErrNoAnswer):
		return 3
	case errors.Is(err, carom.ErrNotConverged):
		return 4
	default:
		return 1
	}
}
