package main

import (
	"encoding/json"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/app/result"
)

const (
	progressTicks    = 1000
	progressInterval = 100 * time.Millisecond
)

// showProgress returns a function that draws reports as a bar with the time
// left, and one that clears the bar. Nothing is drawn except on a terminal,
// unless lines for a program are asked for.
func showProgress(asLines bool) (report carom.ProgressFunc, end func()) {
	if asLines {
		return progressLines(), func() {}
	}
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, func() {}
	}
	bar := progressbar.NewOptions(progressTicks,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetWidth(24),
		progressbar.OptionThrottle(progressInterval),
		progressbar.OptionSetPredictTime(true))
	var stage string
	report = func(p carom.Progress) {
		if p.Stage != stage {
			stage = p.Stage
			bar.Reset()
		}
		bar.Describe(result.Printable(strings.TrimSuffix(p.Stage+", "+p.Detail, ", ")))
		// A full bar would count as finished and ignore later reports.
		_ = bar.Set(min(int(p.Done*progressTicks), progressTicks-1))
	}
	return report, func() { _ = bar.Clear() }
}

// progressLine starts with its kind, by which a program tells it from a message.
type progressLine struct {
	Kind   string        `json:"kind"`
	Done   result.Number `json:"progress"`
	Stage  string        `json:"stage"`
	Detail string        `json:"detail"`
}

// progressLines returns a function that writes reports to standard error as
// lines of JSON, for a program that draws the bar itself.
func progressLines() carom.ProgressFunc {
	var stage string
	var last time.Time
	lines := json.NewEncoder(os.Stderr)
	return func(p carom.Progress) {
		if p.Stage == stage && time.Since(last) < progressInterval {
			return
		}
		stage, last = p.Stage, time.Now()
		_ = lines.Encode(progressLine{"progress", result.Number(p.Done), p.Stage, p.Detail})
	}
}
