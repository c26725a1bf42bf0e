//go:build unix

package output

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

// claim locks a file until release is called or the process dies. It fails if the
// file is claimed or gone. Where the file system has no locks, it succeeds.
func claim(path string) (release func(), ok bool) {
	lock := flock.New(path, flock.SetFlag(os.O_WRONLY))
	locked, err := lock.TryLock()
	if _, gone := os.Lstat(path); errors.Is(gone, fs.ErrNotExist) || !locked && err == nil {
		_ = lock.Close()
		return nil, false
	}
	return func() { _ = lock.Close() }, true
}

// copyOwner keeps the group that a mode speaks of and, for the superuser, the owner.
func copyOwner(file *os.File, from fs.FileInfo) {
	if stat, ok := from.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}
