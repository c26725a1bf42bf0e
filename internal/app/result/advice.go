package result

import (
	"strings"

	"github.com/carom-mc/carom/format/chains"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/markov"
)

// flagsFor gives the flags for each way out that the library's messages offer.
var flagsFor = [][2]string{
	{fault.CloseBounds, "such as with --clip 1000"},
	{fault.Relax, "--relax"},
	{fault.AddAsEdit, "--where"},
	{fault.SetLimit, "--bound or --where"},
	{markov.ErrTransposed.Error(), "--transpose; or --kind weights divides each row by its sum"},
	{markov.ErrKind.Error(), "--kind weights divides each row by its sum; the other kinds are rates, counts and transitions"},
	{chains.ErrNotSquare.Error(), "--graph reads a list of edges, and --trajectory sequences of states"},
	{chains.ErrSequences.Error(), "--trajectory fits a chain to it"},
	{chains.ErrWide.Error(), "--transpose"},
}

// Message returns an error's text, with the flags that would mend it.
func Message(err error) string {
	text := err.Error()
	for _, advice := range flagsFor {
		if words, advised := advice[0], advice[0]+" ("+advice[1]+")"; !strings.Contains(text, advised) {
			text = strings.Replace(text, words, advised, 1)
		}
	}
	return text
}
