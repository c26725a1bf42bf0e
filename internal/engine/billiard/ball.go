package billiard

import "github.com/carom-mc/carom/internal/simd"

// ball is a ball in flight. A turn is a bounce off a side or a push from the tilt.
type ball struct {
	simd.Ball
	// The next turn comes after time, and takes kick times the side's row from the speeds.
	side       int
	time, kick float32
	// left is the time from that turn to the end of the stretch of free flight.
	left  float64
	turns int

	pushes        int     // that are still to come
	stretch, push float64 // the time between pushes, and the tilt's loss of speed at each
	work          float64 // the kinetic energy that the pushes have added
}

// aim sets the next turn of a ball that heads for the given side, if any. It
// reports whether that turn comes before the flight ends.
func (b *ball) aim(side int) bool {
	if side >= 0 {
		speed := b.Speed[side]
		if time := max(b.Gap[side], 0) / speed; float64(time) < b.left {
			b.side, b.time, b.kick, b.left = side, time, speed, b.left-float64(time)
			return true
		}
	}
	return b.aimAtPush()
}
