package drawfile

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/carom-mc/carom/internal/fileio/output"
)

// A run that has not converged has a text file beside it, whose name ends in
// MarkerSuffix and which holds MarkerWarning and then the reason.
const (
	MarkerSuffix  = ".unconverged"
	MarkerWarning = "The run in the file of this name has not converged. Do not rely on its draws."
)

// writeMarked orders a write and the marking of its file so that, wherever it
// is cut short, draws that have not converged never stand without a marker.
func writeMarked(path string, info Info, write func() error) error {
	marker := path + MarkerSuffix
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
		_, err := fmt.Fprintf(w, "%s\n%s\n", MarkerWarning, info.Reason)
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

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
