package task

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/carom-mc/carom/internal/drawfile"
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

func withoutExtension(path string) string {
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		path = path[:len(path)-len(".gz")]
	}
	return strings.TrimSuffix(path, filepath.Ext(path))
}
