package output

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// writeBehind sends a large file to disk while the rest is still being made, and
// gives back the memory that cached it. Taking fresh pages for the cache can
// cost more than making their content, and the last Sync has little left to do.
type writeBehind struct {
	file                   *os.File
	written, sent, dropped int64
}

const (
	// cachedHead stays in memory, so that a small file is quick to read back.
	cachedHead = 32 << 20
	sendEvery  = 4 << 20
	inFlight   = 16 << 20
)

func streamTo(file *os.File) io.Writer { return &writeBehind{file: file, dropped: cachedHead} }

// Write treats both calls as advice: a failure to store the data shows in Sync.
func (w *writeBehind) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	w.written += int64(n)
	if end := w.written / sendEvery * sendEvery; end > w.sent {
		fd := int(w.file.Fd())
		_ = unix.SyncFileRange(fd, w.sent, end-w.sent, unix.SYNC_FILE_RANGE_WRITE)
		w.sent = end
		if stored := end - inFlight; stored > w.dropped {
			_ = unix.Fadvise(fd, cachedHead, stored-cachedHead, unix.FADV_DONTNEED)
			w.dropped = stored
		}
	}
	return n, err
}
