package mat

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/polytope"
)

// remarks returns a field that only describes the model. Scripts that edit a
// model often leave these out of step, so one of the wrong shape counts as absent.
func (t *translator) remarks(field string, n int) []string {
	if a := t.fields[field]; a != nil && a.isText && len(a.texts) == n {
		return a.texts
	}
	return make([]string, n)
}

func (t *translator) annotate() {
	names, rules := t.remarks("rxnNames", t.reactions), t.geneRules()
	for j := 0; j < t.reactions && t.Err() == nil; j++ {
		a := polytope.Annotation{LongName: names[j], GeneRule: rules[j]}
		if field := t.fields["subSystems"]; field != nil && len(field.lists) == t.reactions {
			a.Subsystems = field.lists[j]
		}
		t.Annotate(j, a)
	}
	if t.has("genes") {
		ids := t.fields["genes"].texts
		raven, cobra := t.remarks("geneShortNames", len(ids)), t.remarks("geneNames", len(ids))
		for k, id := range ids {
			t.AddGene(polytope.Gene{ID: id, Name: cmp.Or(raven[k], cobra[k])})
		}
	}
}

var numberedGene = regexp.MustCompile(`x\(\d+\)`)

// geneRules prefers grRules, as COBRApy does, to rules such as "x(1) & x(2)".
func (t *translator) geneRules() (rules []string) {
	if t.has("grRules") || !t.has("rules") || !t.has("genes") {
		return t.texts("grRules", t.reactions)
	}
	genes, size := t.fields["genes"].texts, 0
	operators := strings.NewReplacer("&&", " and ", "&", " and ", "||", " or ", "|", " or ")
	for _, rule := range t.texts("rules", t.reactions) {
		rule = strings.Join(strings.Fields(operators.Replace(rule)), " ")
		rules = append(rules, numberedGene.ReplaceAllStringFunc(rule, func(gene string) string {
			k, _ := strconv.Atoi(gene[2 : len(gene)-1])
			if k < 1 || k > len(genes) {
				t.Failf("rules refers to %.40s, but there are %d genes", gene, len(genes))
			}
			if t.Limit(size, maxHeld, "bytes of gene rules"); t.Err() != nil {
				return ""
			}
			size += len(genes[k-1])
			return genes[k-1]
		}))
	}
	return rules
}

// compartmentSuffix matches the end of "atp[c]" and of "atp_c".
var compartmentSuffix = regexp.MustCompile(`(?:\[(\w+)\]|_([A-Za-z][A-Za-z0-9]?))$`)

// describeMetabolites returns one description for each row of S.
func (t *translator) describeMetabolites() []model.Metabolite {
	n := t.fields["S"].rows
	metabolites := make([]model.Metabolite, n)
	for i, name := range t.remarks("metNames", n) {
		metabolites[i].Name = name
		if match := compartmentSuffix.FindStringSubmatch(t.Rows[i].Name); match != nil {
			metabolites[i].Compartment = match[1] + match[2]
		}
	}
	if t.has("metComps") && t.has("comps") && t.fields["metComps"].length() == n {
		compartments := t.fields["comps"].texts
		for _, e := range t.fields["metComps"].entries {
			if e.value >= 1 && e.value <= float64(len(compartments)) {
				metabolites[max(e.row, e.column)].Compartment = compartments[int(e.value)-1]
			}
		}
	}
	return metabolites
}
