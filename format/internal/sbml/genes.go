package sbml

import (
	"regexp"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/polytope"
)

// geneRule reads a tree of <and>, <or> and genes, and writes it as "(a and b) or c".
func (d *decoder) geneRule() string { return d.association("or", 0) }

// association joins the children of the open element with an operator.
func (d *decoder) association(operator string, depth int) string {
	var operands []string
	for name := range d.children {
		var operand string
		switch name {
		case "geneProductRef":
			operand = d.gene("geneProduct")
		case "gene":
			operand = d.gene("reference")
		case "and", "or":
			operand = d.association(name, depth+1)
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

// gene also records an id that could not be told from a formula unless it was known.
func (d *decoder) gene(attribute string) string {
	id := geneID(d.attribute(attribute))
	if model.NeedsDeclaring(id) {
		d.doc.mentionedGenes = append(d.doc.mentionedGenes, polytope.Gene{ID: d.hold(id)})
	}
	return id
}

func geneID(id string) string {
	return plainID(strings.ReplaceAll(id, "__SBML_DOT__", "."), "G_")
}

var (
	noteLabel = regexp.MustCompile(`(?is)^((?:GENE|GPR)[ _]ASSOCIATION|GPR|SUBSYSTEM)\s*:(.*)`)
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

var enzymeID = regexp.MustCompile(`^(E|Cx)_\d+$`)

// modifierRule reads the genes of RAVEN 1, which lists the enzymes that can each
// do a reaction as its modifiers, and names a complex "a:b".
func (d *document) modifierRule(r *reaction) string {
	const longest = 1 << 20 // many modifiers may share one long name
	var enzymes []string
	length := 0
	for _, id := range r.Modifiers {
		name := d.enzymes[id]
		if strings.HasPrefix(id, "Cx_") && name != "" {
			name = "(" + strings.ReplaceAll(name, ":", " and ") + ")"
		}
		if length += len(name); length > longest {
			return ""
		} else if name != "" {
			enzymes = append(enzymes, name)
		}
	}
	return strings.Join(enzymes, " or ")
}
