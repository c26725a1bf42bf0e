package lp

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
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
	titleRemark    = "Problem name:"
)

var remarkLine = regexp.MustCompile(`^ (variable|row|genes of|half) (\S+) is (".*")$`)

func remark(kind, written, value string) string {
	return fmt.Sprintf("\\ %s %s is %q\n", kind, written, value)
}

// remarks is keyed by the kind of remark and the name as it is written.
type remarks map[[2]string]string

func (p *parser) readRemark(comment string) {
	if title, ok := strings.CutPrefix(strings.TrimSpace(comment), titleRemark); ok {
		p.Name = strings.TrimSpace(title)
	} else if match := remarkLine.FindStringSubmatch(strings.TrimRight(comment, " \t")); match != nil {
		if value, err := strconv.Unquote(match[3]); err == nil {
			p.remarks[[2]string{p.Keep(match[1]), p.Keep(match[2])}] = p.Keep(value)
			p.Limit(len(p.remarks), 2*model.MaxVariables, "names in comments")
		}
	}
}

func (p *parser) applyRemarks() {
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
