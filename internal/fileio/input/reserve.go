package input

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
)

// reserved holds the files that this process is about to replace.
var reserved struct {
	sync.RWMutex
	files []fs.FileInfo
}

// Reserve marks the files that a command will write, which from then on cannot be
// read under any name. So no output lands on an input, wherever that was named: in
// a flag, an expression or a table.
func Reserve(paths ...string) {
	reserved.Lock()
	defer reserved.Unlock()
	for _, path := range paths {
		if file, err := os.Stat(path); err == nil {
			reserved.files = append(reserved.files, file)
		}
	}
}

// Same reports whether two paths lead to one file that exists.
func Same(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

var errReserved = errors.New("the output would replace an input of this command; choose another name")

// Open is [os.Open], but refuses a file that [Reserve] has marked.
func Open(path string) (*os.File, error) {
	reserved.RLock()
	defer reserved.RUnlock()
	if file, err := os.Stat(path); err == nil && slices.ContainsFunc(reserved.files, func(other fs.FileInfo) bool { return os.SameFile(file, other) }) {
		return nil, errReserved
	}
	return os.Open(path)
}
