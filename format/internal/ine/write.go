package ine

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/polytope"
)

// halfSpace is the row sign·(terms − limit) ≥ 0, or = 0.
type halfSpace struct {
	name        string
	terms       []polytope.Term
	sign, limit float64
	isEquality  bool
}

// Write writes system as an H-representation in rational numbers, which both
// cdd and lrs read. The format has no bounds and no ranges, so each finite limit
// becomes a row: first those of the rows, then those of the variables. Names go
// into comments, from which [Read] takes them back. So does the objective, which
// as an option would make lrs solve the program and not list the vertices.
func Write(w io.Writer, system *polytope.System) error {
	if err := system.Validate(); err != nil {
		return err
	}
	rows, columns := halfSpaces(system), len(system.Variables)+1
	if len(rows)*columns > maxEntries {
		return fault.Invalid("an .ine file stores every zero, and %d × %d entries are past the limit of %d; write .lp instead",
			len(rows), columns, maxEntries)
	}
	out := bufio.NewWriter(w)
	entries := make([]float64, columns)
	writeNames(out, system, rows)
	if objective := system.Objective; len(objective.Terms) > 0 {
		fmt.Fprintf(out, "* objective (%s)", map[bool]string{false: "min", true: "max"}[objective.Maximize])
		writeRow(out, entries, objective.Constant, objective.Terms, 1)
	}
	fmt.Fprintln(out, "H-representation")
	writeLinearity(out, rows)
	fmt.Fprintf(out, "begin\n%d %d rational\n", len(rows), columns)
	for _, row := range rows {
		writeRow(out, entries, -row.limit, row.terms, row.sign)
	}
	fmt.Fprintln(out, "end")
	return out.Flush()
}

func halfSpaces(system *polytope.System) []halfSpace {
	var rows []halfSpace
	add := func(name string, terms []polytope.Term, lower, upper float64) {
		if !math.IsInf(lower, 0) {
			rows = append(rows, halfSpace{name, terms, 1, lower, lower == upper})
		}
		if !math.IsInf(upper, 0) && lower != upper {
			rows = append(rows, halfSpace{name, terms, -1, upper, false})
		}
	}
	for _, row := range system.Rows {
		add(row.Name, row.Terms, row.Lower, row.Upper)
	}
	for j, v := range system.Variables {
		add("", []polytope.Term{{Variable: j, Coefficient: 1}}, v.Lower, v.Upper)
	}
	if len(rows) == 0 {
		add("", nil, -1, math.Inf(1)) // neither tool reads an empty matrix
	}
	return rows
}

func writeNames(w io.Writer, system *polytope.System, rows []halfSpace) {
	for j, v := range system.Variables {
		if v.Name != "" && v.Name != model.Unnamed(j) {
			fmt.Fprintf(w, "* variable %d is %s\n", j+1, oneWord(v.Name))
		}
	}
	for i, row := range rows {
		if row.name != "" {
			fmt.Fprintf(w, "* row %d is %s\n", i+1, oneWord(row.name))
		}
	}
}

// oneWord quotes a name and escapes its spaces. cdd knows no comments, and would
// obey a word such as "begin" inside a name.
func oneWord(name string) string { return strings.ReplaceAll(strconv.Quote(name), " ", `\x20`) }

func writeLinearity(w io.Writer, rows []halfSpace) {
	var numbers []any
	for i, row := range rows {
		if row.isEquality {
			numbers = append(numbers, i+1)
		}
	}
	if len(numbers) > 0 {
		fmt.Fprint(w, "linearity ", len(numbers), " ", fmt.Sprintln(numbers...))
	}
}

func writeRow(w *bufio.Writer, entries []float64, constant float64, terms []polytope.Term, sign float64) {
	clear(entries)
	entries[0] = constant
	for _, term := range terms {
		entries[term.Variable+1] += term.Coefficient
	}
	line := make([]byte, 0, 2*len(entries)+1)
	for _, x := range entries {
		if x == 0 {
			line = append(line, " 0"...)
		} else {
			line = append(append(line, ' '), rational(sign*x)...)
		}
	}
	_, _ = w.Write(append(line, '\n')) // Flush reports any failure
}

// rational writes the shortest decimal that identifies x as a fraction: 0.1 is
// 1/10. cdd's floating-point build misreads a part of more than 64 bits, so such
// a fraction gives way to a simpler one that rounds to x too, if there is one.
func rational(x float64) string {
	text := strconv.FormatFloat(x, 'g', -1, 64)
	decimal, ok := new(big.Rat).SetString(text)
	if !ok {
		return text
	}
	if isShort(decimal) {
		return decimal.RatString()
	}
	// The convergents p/q of the continued fraction of above/below.
	exact := new(big.Rat).SetFloat64(x)
	above, below := new(big.Int).Set(exact.Num()), new(big.Int).Set(exact.Denom())
	p, q, lastP, lastQ := big.NewInt(1), big.NewInt(0), big.NewInt(0), big.NewInt(1)
	for below.Sign() != 0 {
		whole, rest := new(big.Int).DivMod(above, below, new(big.Int))
		p, lastP = lastP.Add(lastP, new(big.Int).Mul(whole, p)), p
		q, lastQ = lastQ.Add(lastQ, new(big.Int).Mul(whole, q)), q
		above, below = below, rest
		convergent := new(big.Rat).SetFrac(p, q)
		if rounded, _ := convergent.Float64(); rounded == x && isShort(convergent) {
			return convergent.RatString()
		}
	}
	return decimal.RatString()
}

func isShort(r *big.Rat) bool { return r.Num().IsInt64() && r.Denom().IsInt64() }
