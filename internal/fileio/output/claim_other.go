//go:build !unix

package output

import (
	"io/fs"
	"os"
)

// claim needs no lock on Windows, which refuses to remove a file that is open.
func claim(string) (release func(), ok bool) { return func() {}, true }

func copyOwner(*os.File, fs.FileInfo) {}
