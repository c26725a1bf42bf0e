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

// limitGarbage runs after each collection. Go lets a heap double between two, which
// for a large model is a gigabyte of garbage. Its arrays hold no pointers, so
// collecting them sooner costs little.
func limitGarbage(struct{}) {
	const allowance, usual, least = 100 << 20, 100, 20 // bytes, and percentages of the live heap
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*uint64(allowance)/max(live[0].Value.Uint64(), 1), least), usual)))
	runtime.AddCleanup(new([64]byte), limitGarbage, struct{}{})
}
