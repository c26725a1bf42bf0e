package task

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/drawfile"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/output"
)

// destination returns the file for a result, or "" if there is none. A converged
// result gives way only to another, so one that comes with a verdict of failure goes
// beside it, as the verdict then says.
func (c *Common) destination(verdict error, holdsConverged func(path string) bool) (string, error) {
	if verdict == nil || c.Output == "" || !holdsConverged(c.Output) {
		return c.Output, verdict
	}
	if c.inBatch {
		return "", verdict
	}
	stem := withoutExtension(c.Output)
	beside := stem + ".partial" + c.Output[len(stem):]
	return beside, fmt.Errorf("%w\n%s is left as it was, and what this run gathered is in %s", verdict, c.Output, beside)
}

func holdsConvergedDraws(path string) bool {
	file, err := os.Stat(path)
	_, unmarked := os.Lstat(path + drawfile.MarkerSuffix)
	return err == nil && file.Size() > 0 && unmarked != nil
}

func holdsConvergedResult(path string) bool {
	var stored struct{ Converged bool }
	text, _ := os.ReadFile(path)
	return json.Unmarshal(text, &stored) == nil && stored.Converged
}

// checkExtension refuses a file to write, if there is one, that has none of the extensions.
func checkExtension(path, rule string, extensions ...string) error {
	if path != "" && !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
		return fault.Invalid("cannot write %s: %s", path, rule)
	}
	return nil
}

// checkResultOutput refuses an output that store cannot write.
func (c *Common) checkResultOutput() error {
	return checkExtension(c.Output, "the result goes in a .json file", ".json")
}

// store writes a result to -o. The verdict is the error that came with the result.
func (c *Common) store(found result.Result, verdict error) (result.Result, error) {
	path, verdict := c.destination(verdict, holdsConvergedResult)
	if path == "" {
		return found, verdict
	}
	if err := output.Write(path, func(w io.Writer) error { return result.Encode(w, found) }); err != nil {
		return found, err
	}
	return found, verdict
}

func withoutExtension(path string) string {
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		path = path[:len(path)-len(".gz")]
	}
	return strings.TrimSuffix(path, filepath.Ext(path))
}
