package checkpoint

import (
	"fmt"
	"time"
)

// Keeper saves a run's state now and then: often at first, and then after each further
// eighth of the time so far, up to half a minute. The clock has no effect on a run's
// result. With no folder it keeps nothing.
type Keeper struct {
	Record      Record
	state       any
	start, last time.Time
}

// NewKeeper starts the clock for the state that a pointer leads to.
func NewKeeper(record Record, state any) *Keeper {
	return &Keeper{record, state, time.Now(), time.Now()}
}

// Resume fills the state with what was saved, if anything was.
func (k *Keeper) Resume() (found bool, err error) {
	if k.Record.Folder == "" {
		return false, nil
	}
	return k.Record.Load(k.state)
}

// Due reports whether it is time to save.
func (k *Keeper) Due() bool {
	const shortest, longest = 50 * time.Millisecond, 30 * time.Second
	return time.Since(k.last) >= min(max(time.Since(k.start)/8, shortest), longest)
}

// SaveIfDue is for whenever the run is at rest.
func (k *Keeper) SaveIfDue() error {
	if !k.Due() {
		return nil
	}
	return k.Save()
}

// Save replaces the saved state.
func (k *Keeper) Save() error { return k.SaveAfter(func() error { return nil }) }

// SaveAfter is Save for a state that vouches for other files, which write puts on disk first.
func (k *Keeper) SaveAfter(write func() error) error {
	if k.Record.Folder == "" {
		return nil
	}
	err := write()
	if err == nil {
		err = k.Record.Save(k.state)
	}
	if err != nil {
		return fmt.Errorf("saving the checkpoint, whose last state is still good: %w", err)
	}
	k.last = time.Now()
	return nil
}
