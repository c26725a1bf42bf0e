package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/carom-mc/carom/internal/fault"
)

// Lock makes a folder if need be, and keeps other runs out of it until unlock is
// called or the process ends.
func Lock(folder string) (unlock func(), err error) {
	if err := makeFolder(folder); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, ".carom-lock"))
	switch locked, err := lock.TryLock(); {
	case errors.Is(err, errors.ErrUnsupported), errors.Is(err, syscall.ENOLCK):
		// Some clusters mount their file systems without locks.
	case err != nil:
		return nil, fmt.Errorf("locking the checkpoint: %w", err)
	case !locked:
		return nil, fault.Invalid("the checkpoint %s is in use by another run", folder)
	}
	return func() { _ = lock.Close() }, nil
}

func makeFolder(folder string) error {
	err := os.MkdirAll(folder, 0o777)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		return fault.Invalid("cannot keep a checkpoint there: %w", err)
	}
	return err
}
