package lp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/internal/lazy"
	"github.com/carom-mc/carom/polytope"
)

// What the format cannot say, [Write] puts in comments such as
//
//	\ variable _10FTHF is "10FTHF"
//
// so that solvers read the file as it stands, and [Read] gets the system back.
const (
	variableRemark = "variable" // the true name of a variable
	rowRemark      = "row"      // the true name of a row
	genesRemark    = "genes of" // a variable's gene rule
	upperRemark    = "half"     // a row that is the upper half of the one before
	geneRemark     = "gene"     // the id of a gene, by its number, that looks like a formula
	titleRemark    = "Problem name:"
)

var remarkLine = lazy.Regexp(`^ (variable|row|genes of|gene|half) (\S+) is (".*")$`)

// GLPK allows no constant in the objective, and itself writes it in this comment.
const constantRemark = "* constant term = %v *\\"

// fillerRow limits nothing. It stands in a file with no rows, which GLPK refuses.
const fillerRow = "_filler"

func remark(kind, written, value string) string {
	return fmt.Sprintf("\\ %s %s is %q\n", kind, written, value)
}

// remarks is keyed by the kind of remark and the name as it is written.
type remarks map[[2]string]string

func (p *parser) readRemark(comment string) {
	if comment == "" {
		return
	}
	if constant := 0.0; comment[0] == '*' {
		if _, err := fmt.Sscanf(comment, constantRemark, &constant); err == nil {
			p.constant = constant
		}
	} else if title, ok := strings.CutPrefix(strings.TrimSpace(comment), titleRemark); ok {
		p.Name = strings.TrimSpace(title)
	} else if match := remarkLine().FindStringSubmatch(strings.TrimRight(comment, " \t")); match != nil {
		if value, err := strconv.Unquote(match[3]); err == nil && match[1] == geneRemark {
			p.AddGene(polytope.Gene{ID: value})
		} else if err == nil {
			p.remarks[[2]string{p.Keep(match[1]), p.Keep(match[2])}] = p.Keep(value)
			p.Limit(len(p.remarks), 2*model.MaxVariables, "names in comments")
		}
	}
}

func (p *parser) applyRemarks() {
	p.Objective.Constant = cmp.Or(p.Objective.Constant, p.constant)
	if len(p.Rows) > 0 && p.Rows[0].Name == fillerRow && p.Rows[0].Terms == nil && p.Rows[0].Lower == 0 && p.Rows[0].Upper > 0 {
		p.Rows = p.Rows[1:]
	}
	if len(p.remarks) == 0 {
		return
	}
	taken := map[string]bool{}
	for j := range p.Variables {
		v := &p.Variables[j]
		if rule, ok := p.remarks[[2]string{genesRemark, v.Name}]; ok {
			p.Annotate(j, polytope.Annotation{GeneRule: rule})
		}
		if v.Name = p.remarks.or(variableRemark, v.Name); taken[v.Name] {
			p.Failf("the comments give two variables the name %.80q", v.Name)
		}
		taken[v.Name] = true
	}
	var rows []polytope.Row
	for _, row := range p.Rows {
		_, isHalf := p.remarks[[2]string{upperRemark, row.Name}]
		// Halves that were edited apart stay two rows.
		if last := len(rows) - 1; isHalf && last >= 0 && slices.Equal(rows[last].Terms, row.Terms) {
			rows[last].Lower, rows[last].Upper = max(rows[last].Lower, row.Lower), min(rows[last].Upper, row.Upper)
			continue
		}
		row.Name = p.remarks.or(rowRemark, row.Name)
		rows = append(rows, row)
	}
	p.Rows = rows
}

func (r remarks) or(kind, written string) string {
	if name, ok := r[[2]string{kind, written}]; ok {
		return name
	}
	return written
}
