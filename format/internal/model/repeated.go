package model

import (
	"fmt"
	"slices"

	"github.com/carom-mc/carom/polytope"
)

// DeclareReaction is [Builder.Declare] for a reaction, whose id published models
// sometimes repeat. [Builder.Finish] gives the later ones names of their own.
func (b *Builder) DeclareReaction(v polytope.Variable) int {
	first, repeated := b.index[v.Name]
	if !repeated {
		return b.Declare(v)
	}
	delete(b.index, v.Name)
	j := b.Declare(v)
	b.index[v.Name], b.repeatedReactions = first, append(b.repeatedReactions, j)
	return j
}

// RepeatMetabolite meets a second entry with a metabolite's id. Reactions refer
// to the id, so this is harmless only if the two entries say the same.
func (b *Builder) RepeatMetabolite(id string, isSame bool) error {
	if !isSame {
		b.Failf("two different metabolites have the id %.80q; rename one, in its reactions too", id)
	}
	b.repeatedMetabolites = append(b.repeatedMetabolites, id)
	return b.err
}

func (b *Builder) resolveRepeats() {
	var renamed []string
	copies := map[string]int{}
	for _, j := range b.repeatedReactions {
		id := b.Variables[j].Name
		for taken := true; taken; _, taken = b.index[b.Variables[j].Name] {
			copies[id]++
			b.Variables[j].Name = fmt.Sprintf("%s_%d", id, copies[id]+1)
		}
		b.index[b.Variables[j].Name], renamed = j, append(renamed, b.Variables[j].Name)
	}
	if len(renamed) > 0 {
		b.Notef("reactions that repeat an earlier id are told apart by a number: %s", Some(renamed))
	}
	if len(b.repeatedMetabolites) > 0 {
		b.Notef("metabolites that are listed more than once count once: %s", Some(slices.Compact(b.repeatedMetabolites)))
	}
}
