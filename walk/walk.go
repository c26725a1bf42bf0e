// Package walk holds the transition kernels of Carom's random walks. A kernel
// moves chains and knows nothing of stopping, threads or storage; package
// sample drives it.
package walk

import (
	"context"
	"encoding"
)

// Kernel is a walk that is bound to one target. It is not changed by its
// groups, so that they can run side by side.
type Kernel interface {
	// Name is the walk's name on the command line.
	Name() string
	// Coordinates is the number of values in a chain's position.
	Coordinates() int
	// Width is the number of chains in a group.
	Width() int
	// NewGroup starts the group with the given number. Its random stream
	// depends on nothing but the seed and that number.
	NewGroup(seed uint64, number int) Group
}

// Group is a set of chains that advance in step, so that they can share vector
// lanes and passes over memory. A group restored from its binary form goes on
// exactly as the original would have.
type Group interface {
	// Step makes one transition of every chain. It is sized to be a useful
	// move, such as a whole sweep of the coordinates.
	Step() error
	// Positions fills dst so that dst[i*Width()+c] is coordinate i of chain c.
	Positions(dst []float64)

	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// Watcher is a group whose steps can be long.
type Watcher interface {
	// Watch makes a step that the context's end overtakes return its error soon,
	// and leave the group as it was.
	Watch(ctx context.Context)
}

// Tuner is a group that adapts itself, such as its step size, while it warms up.
type Tuner interface {
	// EndTuning fixes the group's settings. Steps after it keep the target law.
	EndTuning()
}

// Priced is a kernel that knows what it costs.
type Priced interface {
	// StepPrice is about the nanoseconds that a step of one chain takes. It comes
	// from counts, so that a choice made from it is the same in every run.
	StepPrice() float64
}
