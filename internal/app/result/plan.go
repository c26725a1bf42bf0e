package result

import (
	"fmt"
	"io"
)

// Plan describes a run in shards, once it is planned or one shard is done.
type Plan struct {
	Checkpoint string `json:"checkpoint"`
	// Shard is the one that was run, or zero if the plan was made.
	Shard   int    `json:"shard,omitempty"`
	Shards  int    `json:"shards"`
	Chains  int    `json:"chains"`
	Spacing int    `json:"spacing"`
	Length  int    `json:"length"`
	Kernel  string `json:"kernel"`
	Seed    uint64 `json:"seed"`
}

// WriteText implements [Result].
func (s *Plan) WriteText(w io.Writer) {
	next := fmt.Sprintf("run this command with --shard 1 to --shard %d in place of --shards", s.Shards)
	if s.Shard == 0 {
		fmt.Fprintf(w, "Planned %d shards.\n", s.Shards)
	} else {
		fmt.Fprintf(w, "Shard %d of %d is done.\n", s.Shard, s.Shards)
		next = "when all are done, 'carom merge' joins them"
	}
	writeColumns(w, [][]string{
		{"chains", fmt.Sprintf("%d, each of %d draws, with a draw every %d steps", s.Chains, s.Length, s.Spacing)},
		{"kernel", s.Kernel}, {"seed", fmt.Sprint(s.Seed)}, {"checkpoint", s.Checkpoint}, {"next", next},
	})
}
