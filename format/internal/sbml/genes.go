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
	noteLabel = regexp.MustCompile(`(?is)^(GENE[ _]ASSOCIATION|SUBSYSTEM)\s*:(.*)`)
	geneWord  = regexp.MustCompile(`[^\s\pZ()]+`)
)

// notes reads the gene rule and the subsystem that files older than FBC version
// 2 keep in paragraphs of a reaction's notes.
func (d *decoder) notes(r *reaction) {
	d.onText = func(text string) {
		switch match := noteLabel.FindStringSubmatch(strings.TrimSpace(text)); {
		case match == nil:
		case strings.EqualFold(match[1], "subsystem"):
			r.NotedSubsystem = d.hold(strings.TrimSpace(match[2]))
		default:
			r.NotedRule = d.hold(geneWord.ReplaceAllStringFunc(strings.TrimSpace(match[2]), geneID))
		}
	}
	d.children(func(string) bool { return true })
	d.onText = nil
}
