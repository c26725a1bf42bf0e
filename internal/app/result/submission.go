package result

import (
	"fmt"
	"io"
	"path/filepath"
)

// Submission lists the Slurm scripts of a batch, and their jobs once they are queued.
type Submission struct {
	Folder     string   `json:"folder"`
	Conditions int      `json:"condition_count"`
	Seed       uint64   `json:"seed"`
	Scripts    []string `json:"scripts"`
	Jobs       []string `json:"jobs,omitempty"`
}

// WriteText implements [Result].
func (s *Submission) WriteText(w io.Writer) {
	var rows [][]string
	for i, script := range s.Scripts {
		if s.Jobs == nil {
			rows = append(rows, []string{"script", script})
		} else {
			rows = append(rows, []string{"job " + s.Jobs[i], script})
		}
	}
	if s.Jobs == nil {
		fmt.Fprintf(w, "Wrote the scripts for %d conditions. Each must start after the one before it has ended.\n", s.Conditions)
	} else {
		fmt.Fprintf(w, "Submitted %d conditions.\n", s.Conditions)
	}
	writeColumns(w, append(rows, []string{"seed", fmt.Sprint(s.Seed)}, []string{"results", filepath.Join(s.Folder, SummaryFile)}))
}
