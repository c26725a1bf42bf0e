package draws

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"

	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/output"
)

const (
	markerSuffix  = ".unconverged"
	markerWarning = "The run in the file of this name has not converged. Do not rely on its draws."
)

// writeMarked orders a write and the marking of its file so that, wherever it
// is cut short, draws that have not converged never stand without a marker.
func writeMarked(path string, info Info, write func() error) error {
	marker := path + markerSuffix
	if info.Converged {
		if err := write(); err != nil {
			return err
		}
		if !exists(marker) {
			return nil
		}
		return os.Remove(marker)
	}
	wasMarked := exists(marker)
	err := output.Write(marker, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "%s\n%s\n", markerWarning, info.Reason)
		return err
	})
	if err != nil {
		return err
	}
	if err = write(); err != nil && !wasMarked {
		return errors.Join(err, os.Remove(marker))
	}
	return err
}

// readMarker returns what the marker beside path says, or nil if there is none.
func readMarker(path string) (*Info, error) {
	text, err := input.Read(path+markerSuffix, func(r io.Reader) ([]byte, error) {
		return io.ReadAll(io.LimitReader(r, 4<<10))
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	reason := strings.TrimSpace(strings.TrimPrefix(string(text), markerWarning))
	return &Info{Reason: reason, MinESS: math.NaN(), MaxRHat: math.NaN()}, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
