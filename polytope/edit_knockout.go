package polytope

import (
	"maps"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/suggest"
)

// WithKnockout returns a copy of s in which the named reactions are fixed at 0,
// as is every reaction whose gene rule fails without the named genes. An id may
// carry SBML's prefix R_ or G_, and must if it names both a reaction and a gene.
// What is no id may be a gene's common name, such as "zwf", and failing that may
// differ from one in case. A name that several genes share takes them all.
// Where the model splits a reaction, its id takes every part; see [System.WithNetFluxes].
//
// The copy's rules mark each lost gene with a tilde, as in "~a or b", so that
// knock-outs made one after another add up.
func (s *System) WithKnockout(ids ...string) (*System, error) {
	edited := s.editable()
	targets := s.knockoutTargets()
	var reactions []string
	lost := map[string]string{}
	for _, id := range ids {
		parts, genes, err := targets.find(id)
		if err != nil {
			return nil, err
		}
		for _, j := range parts {
			edited.Variables[j].Lower, edited.Variables[j].Upper = 0, 0
			reactions = append(reactions, s.Variables[j].Name)
		}
		for _, gene := range genes {
			if lost[gene] = gene; gene != id && gene != strings.TrimPrefix(id, "G_") {
				lost[gene] = id + " (" + gene + ")"
			}
		}
	}
	if len(reactions) > 0 {
		edited.noteEdit("reactions knocked out: %s", firstFew(reactions))
	}
	if err := edited.loseGenes(lost); err != nil {
		return nil, err
	}
	return edited, nil
}

// knockoutTargets holds what a knock-out may name.
type knockoutTargets struct {
	system             *System
	partsOf            func(id string) []int
	reactions, geneIDs []string
	// genes lists those that rules use, and then those that the model declares.
	genes                    []Gene
	reactionIndex, geneIndex map[string]int
}

func (s *System) knockoutTargets() knockoutTargets {
	t := knockoutTargets{system: s, partsOf: s.partFinder(), reactions: s.Names(), geneIDs: s.GeneIDs()}
	for _, id := range t.geneIDs {
		t.genes = append(t.genes, Gene{ID: id})
	}
	t.genes = append(t.genes, s.Genes...)
	t.reactionIndex, t.geneIndex = indexOfNames(t.reactions), indexOfNames(t.geneIDs)
	return t
}

// find returns the genes that id names, or else the parts of its reaction.
func (t knockoutTargets) find(id string) (parts []int, genes []string, err error) {
	j, isReaction := findWithPrefix(t.reactionIndex, id, "R_")
	k, isGene := findWithPrefix(t.geneIndex, id, "G_")
	switch {
	case isReaction && isGene && t.reactions[j] == t.geneIDs[k]:
		return nil, nil, fault.Invalid("%q is both a reaction and a gene; write R_%s or G_%s", id, t.reactions[j], t.geneIDs[k])
	case isReaction && (!isGene || t.geneIDs[k] != id):
		if id = t.reactions[j]; t.system.Annotation(j).Net {
			id = strings.TrimSuffix(id, netSuffix)
		}
		if parts = t.partsOf(id); parts == nil {
			parts = []int{j}
		}
		return parts, nil, nil
	case isGene:
		return nil, t.geneIDs[k : k+1], nil
	}
	for _, whole := range []string{id, strings.TrimPrefix(id, "R_")} {
		if parts = t.partsOf(whole); parts != nil {
			return parts, nil, nil
		}
	}
	genes, err = t.findByName(id)
	return nil, genes, err
}

// findByName returns the genes that have a common name, or an id in another letter case.
func (t knockoutTargets) findByName(id string) (genes []string, err error) {
	name := strings.TrimPrefix(id, "G_")
	if genes, _ = t.named(func(other string) bool { return other == id || other == name }); genes != nil {
		return genes, nil
	}
	alike := func(other string) bool { return strings.EqualFold(other, name) }
	genes, spellings := t.named(alike)
	if j := slices.IndexFunc(t.reactions, alike); j >= 0 && genes != nil && name == id {
		spellings = append(spellings, "the reaction "+t.reactions[j])
	}
	switch {
	case len(spellings) == 1:
		return genes, nil
	case len(spellings) > 1:
		return nil, fault.Invalid("%q could be any of %s; write it in the model's own letter case", id, firstFew(spellings))
	}
	_, known := t.named(func(string) bool { return true })
	hint := suggest.Hint(id, slices.Concat(t.reactions, known))
	if hint == "" && len(t.geneIDs) > 0 && !slices.ContainsFunc(t.genes, func(g Gene) bool { return g.Name != "" }) {
		hint = "; its file gives genes no common names, only ids such as " + t.geneIDs[0]
	}
	return nil, fault.Invalid("the model has no reaction or gene %q%s", id, hint)
}

// named returns the genes that have a name which matches, and those names.
func (t knockoutTargets) named(matches func(string) bool) (ids, names []string) {
	for _, gene := range t.genes {
		for _, name := range []string{gene.ID, gene.Label, gene.Name} {
			if name != "" && matches(name) {
				ids, names = append(ids, gene.ID), append(names, name)
			}
		}
	}
	slices.Sort(ids)
	slices.Sort(names)
	return slices.Compact(ids), slices.Compact(names)
}

// loseGenes takes the genes by id, each with the words that the note has for it.
func (s *System) loseGenes(lost map[string]string) error {
	if len(lost) == 0 {
		return nil
	}
	var stopped []string
	splitter := s.ruleSplitter()
	s.Annotations = slices.Clone(s.Annotations)
	for j := range min(len(s.Variables), len(s.Annotations)) {
		v, rule := &s.Variables[j], &s.Annotations[j].GeneRule
		tokens := splitter.tokens(*rule)
		if !slices.ContainsFunc(tokens, func(token string) bool { return lost[token] != "" }) {
			continue
		}
		for k, token := range tokens {
			if lost[token] != "" {
				tokens[k] = knockedOut + token
			}
		}
		holds, err := ruleHolds(tokens)
		if err != nil {
			return fault.Invalid("the gene rule of %s, %.200q, %w; knock out the reaction instead", v.Name, *rule, err)
		}
		*rule = tightBrackets.Replace(strings.Join(tokens, " "))
		if !holds {
			v.Lower, v.Upper, stopped = 0, 0, append(stopped, v.Name)
		}
	}
	effect := "which stops no reaction, as other genes stand in"
	if len(stopped) > 0 {
		effect = "which stops " + firstFew(stopped)
	}
	s.noteEdit("genes knocked out: %s, %s", firstFew(slices.Sorted(maps.Values(lost))), effect)
	return nil
}
