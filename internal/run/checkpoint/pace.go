package checkpoint

import "time"

// Pace says when to save: often at first, and then after each further eighth of
// the time so far, up to half a minute. The clock has no effect on a run's result.
type Pace struct{ start, last time.Time }

// NewPace starts the clock.
func NewPace() *Pace { return &Pace{time.Now(), time.Now()} }

// Due reports whether it is time to save.
func (p *Pace) Due() bool {
	const shortest, longest = 50 * time.Millisecond, 30 * time.Second
	return time.Since(p.last) >= min(max(time.Since(p.start)/8, shortest), longest)
}

// Saved notes that a save has just ended.
func (p *Pace) Saved() { p.last = time.Now() }
