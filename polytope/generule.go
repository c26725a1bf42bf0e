package polytope

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/lazy"
)

// knockedOut stands before a gene, in a rule, once it has been knocked out.
const knockedOut = "~"

// GeneIDs returns the genes that the rules name, in alphabetical order.
func (s *System) GeneIDs() []string {
	genes, splitter := map[string]bool{}, s.ruleSplitter()
	for _, a := range s.Annotations {
		for _, token := range splitter.tokens(a.GeneRule) {
			if isGene(token) {
				genes[strings.TrimPrefix(token, knockedOut)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(genes))
}

// ruleSplitter splits rules into brackets, "and", "or" and genes. An id may
// itself hold bars, brackets or spaces, so those that the model declares come first.
type ruleSplitter struct {
	declared map[string]bool
	longest  int
}

const ruleMarks = "()|& "

func (s *System) ruleSplitter() ruleSplitter {
	const longestID = 200
	splitter := ruleSplitter{declared: map[string]bool{}}
	for _, gene := range s.Genes {
		if isAwkwardID(gene.ID) && len(gene.ID) <= longestID {
			splitter.declared[gene.ID], splitter.longest = true, max(splitter.longest, len(gene.ID))
		}
	}
	return splitter
}

// isAwkwardID leaves out the pieces of rules, such as "(a" and "a and b", that
// some exporters list among the genes.
func isAwkwardID(id string) bool {
	isOperator := func(word string) bool {
		return strings.EqualFold(word, "and") || strings.EqualFold(word, "or") || word == "|" || word == "&"
	}
	return strings.ContainsAny(id, ruleMarks) && !strings.ContainsAny(id[:1], ruleMarks) &&
		strings.Count(id, "(") == strings.Count(id, ")") && !slices.ContainsFunc(strings.Fields(id), isOperator)
}

var (
	// ruleWord also knows, undeclared, the ids of databases that write "kb|g.1".
	ruleWord      = lazy.Regexp(`^(?:[()]|&+|\|+|~?(?:kb|fig|gi|gnl|lcl|ref|sp|tr)\|[^\s\pZ()&]+|[^\s\pZ()&|]+)`)
	tightBrackets = strings.NewReplacer("( ", "(", " )", ")")
)

func (r ruleSplitter) tokens(rule string) (tokens []string) {
	for rule = strings.TrimSpace(rule); rule != ""; rule = strings.TrimSpace(rule) {
		token := r.declaredAtStart(rule)
		if token == "" {
			token = ruleWord().FindString(rule)
		}
		switch rule = rule[len(token):]; {
		case token[0] == '&' || strings.EqualFold(token, "and"):
			token = "and"
		case token[0] == '|' || strings.EqualFold(token, "or"):
			token = "or"
		}
		tokens = append(tokens, token)
	}
	return tokens
}

func (r ruleSplitter) declaredAtStart(rule string) string {
	for end := min(len(rule), r.longest+len(knockedOut)); end > 1; end-- {
		if (end == len(rule) || strings.IndexByte(ruleMarks+"\t\n", rule[end]) >= 0) && r.declared[strings.TrimPrefix(rule[:end], knockedOut)] {
			return rule[:end]
		}
	}
	return ""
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

// AllGenes returns the genes that the model declares, and then any others that its rules name.
func (s *System) AllGenes() []Gene {
	genes, declared := slices.Clone(s.Genes), make(map[string]bool)
	for _, gene := range genes {
		declared[gene.ID] = true
	}
	for _, id := range s.GeneIDs() {
		if !declared[id] {
			genes = append(genes, Gene{ID: id})
		}
	}
	return genes
}
