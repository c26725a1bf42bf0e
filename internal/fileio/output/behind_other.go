//go:build !linux

package output

import (
	"io"
	"os"
)

func streamTo(file *os.File) io.Writer { return file }
