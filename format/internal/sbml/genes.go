package sbml

import (
	"regexp"
	"strings"
)

// geneRule reads a tree of <and>, <or> and genes, and writes it as "(a and b) or c".
func (d *decoder) geneRule() string { return d.formula("or", 0) }

// formula joins the children of the open element with an operator.
func (d *decoder) formula(operator string, depth int) string {
	var operands []string
	for name := range d.children {
		var operand string
		switch name {
		case "geneProductRef":
			operand = geneID(d.attribute("geneProduct"))
		case "gene":
			operand = geneID(d.attribute("reference"))
		case "and", "or":
			operand = d.formula(name, depth+1)
		}
		if operand != "" {
			operands = append(operands, d.hold(operand))
		}
	}
	rule := strings.Join(operands, " "+operator+" ")
	if depth > 1 && len(operands) > 1 {
		return "(" + rule + ")"
	}
	return rule
}

func geneID(id string) string {
	return plainID(strings.ReplaceAll(id, "__SBML_DOT__", "."), "G_")
}

var (
	ruleLabel = regexp.MustCompile(`(?is)^GENE[ _]ASSOCIATION\s*:(.*)`)
	geneWord  = regexp.MustCompile(`[^\s\pZ()]+`)
)

// notedRule reads the gene rule that files older than FBC version 2 keep in a
// paragraph of a reaction's notes.
func (d *decoder) notedRule() (rule string) {
	d.onText = func(text string) {
		if match := ruleLabel.FindStringSubmatch(strings.TrimSpace(text)); match != nil {
			rule = d.hold(geneWord.ReplaceAllStringFunc(strings.TrimSpace(match[1]), geneID))
		}
	}
	d.children(func(string) bool { return true })
	d.onText = nil
	return rule
}
