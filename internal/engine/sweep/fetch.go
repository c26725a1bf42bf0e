package sweep

import "github.com/carom-mc/carom/internal/simd"

const (
	// A plan of more lines than cachedLines does not stay in the cache.
	cachedLines = 20_000
	// The processor reads ahead by itself along a line of more crossings than shortLine.
	shortLine = 8
)

// fetch brings what a batch of visits will read into the cache. Each move would
// wait in turn for its line, its crossings and their coordinates; here the loads
// of many moves overlap.
func (l *Lanes) fetch(visits []*simd.Line) {
	if len(l.plan.Lines) <= cachedLines {
		return
	}
	var count int
	for _, line := range visits {
		count += len(line.Crossings) + int(line.Jitter)
	}
	for _, line := range visits {
		start := line.Crossings[:min(len(line.Crossings), shortLine)]
		count += start[0].Coordinate + start[len(start)/2].Coordinate + int(start[len(start)-1].Ahead)
	}
	sum := float64(count)
	for _, line := range visits {
		for _, c := range line.Crossings[:min(len(line.Crossings), shortLine)] {
			sum += l.Y[c.Coordinate][0]
		}
	}
	l.fetched = sum
}
