package polytope

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/suggest"
)

// knockedOut stands before a gene, in a rule, once it has been knocked out.
const knockedOut = "~"

// WithKnockout returns a copy of s in which the named reactions are fixed at 0,
// as is every reaction whose gene rule fails without the named genes. An id may
// carry SBML's prefix R_ or G_, and must if it names both a reaction and a gene.
//
// The copy's rules mark each lost gene with a tilde, as in "~a or b", so that
// knock-outs made one after another add up.
func (s *System) WithKnockout(ids ...string) (*System, error) {
	edited := s.editable()
	names, genes := s.variableNames(), s.GeneIDs()
	reactionIndex, geneIndex := indexOfNames(names), indexOfNames(genes)
	var reactions []string
	lost := map[string]bool{}
	for _, id := range ids {
		j, isReaction := findWithPrefix(reactionIndex, id, "R_")
		k, isGene := findWithPrefix(geneIndex, id, "G_")
		switch {
		case isReaction && isGene:
			return nil, fault.Invalid("%q is both a reaction and a gene; write R_%s or G_%s", id, names[j], genes[k])
		case isReaction:
			edited.Variables[j].Lower, edited.Variables[j].Upper = 0, 0
			reactions = append(reactions, names[j])
		case isGene:
			lost[genes[k]] = true
		default:
			return nil, fault.Invalid("the model has no reaction or gene %q%s", id, suggest.Hint(id, slices.Concat(names, genes)))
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

func (s *System) loseGenes(lost map[string]bool) error {
	if len(lost) == 0 {
		return nil
	}
	var stopped []string
	s.Annotations = slices.Clone(s.Annotations)
	for j := range min(len(s.Variables), len(s.Annotations)) {
		v, rule := &s.Variables[j], &s.Annotations[j].GeneRule
		tokens := ruleTokens(*rule)
		if !slices.ContainsFunc(tokens, func(token string) bool { return lost[token] }) {
			continue
		}
		for k, token := range tokens {
			if lost[token] {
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
	s.noteEdit("genes knocked out: %s, %s", firstFew(slices.Sorted(maps.Keys(lost))), effect)
	return nil
}

// GeneIDs returns the genes that the rules name, in alphabetical order.
func (s *System) GeneIDs() []string {
	genes := map[string]bool{}
	for _, a := range s.Annotations {
		for _, token := range ruleTokens(a.GeneRule) {
			if isGene(token) {
				genes[strings.TrimPrefix(token, knockedOut)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(genes))
}

var (
	ruleWord      = regexp.MustCompile(`[()]|&+|\|+|[^\s\pZ()&|]+`)
	tightBrackets = strings.NewReplacer("( ", "(", " )", ")")
)

// ruleTokens splits a rule into brackets, "and", "or" and genes.
func ruleTokens(rule string) []string {
	tokens := ruleWord.FindAllString(rule, -1)
	for k, token := range tokens {
		switch {
		case token[0] == '&' || strings.EqualFold(token, "and"):
			tokens[k] = "and"
		case token[0] == '|' || strings.EqualFold(token, "or"):
			tokens[k] = "or"
		}
	}
	return tokens
}

func isGene(token string) bool {
	return token != "(" && token != ")" && token != "and" && token != "or"
}

// ruleHolds evaluates a rule, in which "and" binds tighter than "or". Its stack
// is a slice, so no depth of brackets can overflow it.
func ruleHolds(tokens []string) (bool, error) {
	// An open bracket is worth: any finished alternative, or all of the current one.
	type bracket struct{ any, all bool }
	malformed := errors.New(`is not a formula of genes joined by "and" and "or"`)
	open, wantsOperand := []bracket{{all: true}}, true
	for _, token := range tokens {
		top := &open[len(open)-1]
		if wantsOperand != (token == "(" || isGene(token)) || token == ")" && len(open) == 1 {
			return false, malformed
		}
		switch token {
		case "(":
			open = append(open, bracket{all: true})
		case ")":
			open = open[:len(open)-1]
			outer := &open[len(open)-1]
			outer.all = outer.all && (top.any || top.all)
		case "or":
			*top = bracket{any: top.any || top.all, all: true}
		case "and":
		default:
			top.all = top.all && !strings.HasPrefix(token, knockedOut)
		}
		wantsOperand = token != ")" && !isGene(token)
	}
	if wantsOperand || len(open) > 1 {
		return false, malformed
	}
	return open[0].any || open[0].all, nil
}
