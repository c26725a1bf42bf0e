//go:build unix

package harness

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/output"
)

var (
	folder = flag.String("data", os.Getenv("CAROM_DATA"), "folder of the public files, which are otherwise fetched")
	mirror = flag.String("from", "https://raw.githubusercontent.com", "where the public files are fetched from, or empty to fetch none")
)

// sources says where each public file is. They have licences of their own, some
// for research only, so they are kept in the user's cache and never in the repository.
//
//go:embed sources.tsv
var sources string

type source struct {
	name, address, checksum string
	// reactions is the size of a metabolic model, and zero for other files.
	reactions int
}

func sourcesLike(pattern string) (found []source) {
	for line := range strings.Lines(sources) {
		cells := append(strings.Split(strings.TrimSpace(line), "\t"), "")
		if matches, _ := path.Match(pattern, cells[0]); matches {
			reactions, _ := strconv.Atoi(cells[3])
			found = append(found, source{cells[0], cells[1], cells[2], reactions})
		}
	}
	return found
}

// Data returns the path of a public file: in the user's folder, or else fetched. If it cannot be
// had, a generated network stands in for a metabolic model, and any other path leads to no file.
func Data(name string) string {
	own := filepath.Join(*folder, name)
	found := sourcesLike(name)
	if _, err := os.Stat(own); *folder != "" && err == nil || found == nil {
		return own
	}
	s := found[0]
	kept, err := s.fetch()
	if err != nil && s.reactions > 0 {
		fmt.Printf("%s could not be had (%v), so a generated network of its size stands in.\n", name, err)
		kept = cached("generated", fmt.Sprintf("network%d.xml", s.reactions))
		err = output.Write(kept, func(w io.Writer) error { return writeNetwork(w, s.reactions) })
	}
	if err != nil {
		log.Printf("%s: %v", name, err)
	}
	return kept
}

// DataLike returns the paths of the public files that match a pattern and can be had.
func DataLike(pattern string) (paths []string) {
	for _, s := range sourcesLike(pattern) {
		if file := Data(s.name); exists(file) {
			paths = append(paths, file)
		}
	}
	return paths
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// cached returns a path in the user's cache, whose folder it makes.
func cached(parts ...string) string {
	cache, _ := os.UserCacheDir()
	file := filepath.Join(append([]string{cmp.Or(cache, os.TempDir()), "carom-bench"}, parts...)...)
	_ = os.MkdirAll(filepath.Dir(file), 0o777) // writing the file says if this failed
	return file
}

func (s source) fetch() (string, error) {
	kept := cached("data", s.name)
	if exists(kept) {
		return kept, nil
	}
	if *mirror == "" {
		return kept, os.ErrNotExist
	}
	response, err := (&http.Client{Timeout: 10 * time.Minute}).Get(*mirror + "/" + s.address)
	if err != nil {
		return kept, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return kept, fmt.Errorf("%s: %s", response.Request.URL, response.Status)
	}
	body := io.Reader(response.Body)
	if strings.HasSuffix(s.address, ".gz") {
		if body, err = gzip.NewReader(body); err != nil {
			return kept, err
		}
	}
	content, err := io.ReadAll(input.Limit(body))
	if sum := fmt.Sprintf("%x", sha256.Sum256(content)); err != nil || sum != s.checksum {
		return kept, cmp.Or(err, fmt.Errorf("its checksum is %s, and should be %s", sum, s.checksum))
	}
	return kept, output.Write(kept, func(w io.Writer) error {
		if !strings.HasSuffix(kept, ".gz") {
			_, err := io.Copy(w, bytes.NewReader(content))
			return err
		}
		packed := gzip.NewWriter(w)
		_, err := packed.Write(content)
		return cmp.Or(err, packed.Close())
	})
}
