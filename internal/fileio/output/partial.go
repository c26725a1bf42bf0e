package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/carom-mc/carom/internal/fault"
)

// partial is the unfinished version of a file.
type partial struct {
	*os.File
	target string
	// release ends the claim that keeps other writers from clearing it away.
	release func()
}

func begin(path string) (*partial, error) {
	p := &partial{target: followLinks(path)}
	replaced, err := os.Lstat(p.target)
	if err == nil && !replaced.Mode().IsRegular() {
		return nil, fault.Invalid("cannot write %s: it is not a regular file", path)
	}
	switch err := p.create(replaced); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return nil, fault.Invalid("cannot write %s: %w", path, cause(err))
	case err != nil:
		return nil, fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	// A check clears up too, since some files are checked on every run and seldom written.
	p.removeLeftovers()
	return p, nil
}

// followLinks returns where a path leads, even if nothing is there yet. It does not
// clean the path, since ".." after a linked folder is not that link's parent.
func followLinks(path string) string {
	const mostLinks = 40
	for range mostLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(next) {
			next = folder + next
		}
		path = next
	}
	return path
}

// create makes the file, never more widely readable than the one it replaces, if any.
func (p *partial) create(replaced fs.FileInfo) (err error) {
	mode := fs.FileMode(0o666)
	if replaced != nil {
		mode = 0o600
	}
	folder, prefix := p.place()
	for claimed := false; !claimed; {
		if p.File, err = os.OpenFile(folder+prefix+rand.Text()+".partial", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
			return err
		}
		// Another writer may take it for a leftover before it is claimed.
		if p.release, claimed = claim(p.Name()); !claimed {
			_ = p.Close()
		}
	}
	if replaced != nil {
		// Not every file system has owners and modes.
		copyOwner(p.File, replaced)
		_ = p.Chmod(replaced.Mode().Perm())
	}
	return nil
}

// place returns the folder of the target's unfinished versions, and how their names start.
func (p *partial) place() (folder, prefix string) {
	folder, name := filepath.Split(p.target)
	return folder, fmt.Sprintf(".carom-%08x-", crc32.ChecksumIEEE([]byte(name)))
}

// removeLeftovers clears away what killed writers of the same file left behind.
func (p *partial) removeLeftovers() {
	folder, prefix := p.place()
	entries, _ := os.ReadDir(folder + ".")
	for _, entry := range entries {
		if name := folder + entry.Name(); strings.HasPrefix(entry.Name(), prefix) && name != p.Name() {
			if release, claimed := claim(name); claimed {
				_ = os.Remove(name)
				release()
			}
		}
	}
}
