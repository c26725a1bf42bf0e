package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

func init() {
	if os.Getenv("GOGC") == "" {
		limitGarbage(struct{}{})
	}
}

// limitGarbage runs after each collection. Go lets a heap double between two. For a
// small model that means a collection every few milliseconds, and for a large one a
// gigabyte of garbage. Its arrays hold no pointers, so collecting them sooner costs little.
func limitGarbage(struct{}) {
	const (
		// More than the least would cost more in fresh pages than it saves in collections.
		least, most = 12 << 20, 100 << 20
		// smallestHeap is what Go takes its percentage of, if the live heap is less.
		smallestHeap = 4 << 20
	)
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(sample[0].Value.Uint64(), smallestHeap)
	debug.SetGCPercent(int(100 * max(min(live, most), least, live/5) / live))
	runtime.AddCleanup(new([64]byte), limitGarbage, struct{}{})
}
