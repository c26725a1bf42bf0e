// Package arrays reads a model from plain binary arrays, which is how the Python
// package hands one over with no digit lost and nothing to parse.
//
// After the 16 bytes "carom arrays 1\r\n" come, all little-endian:
//
//	int64    n variables, m rows, k terms, and 1 to maximise or 0 to minimise
//	float64  n lower bounds, n upper bounds, n costs, the objective's constant
//	float64  m lower limits, m upper limits
//	uint8    n flags, 1 for an integer variable
//	text     the model's name, n names, n gene rules, m names of rows
//	k terms  each an int32 row, an int32 variable and a float64 coefficient
//
// Each text is UTF-8 and ends with a zero byte. Names may be empty.
//
// A metabolic model ends with a JSON object, whose lists describe its first
// variables, its first rows (null for one that is no balance) and its genes:
//
//	{"reactions": [{"long_name": "", "subsystems": [""]}], "sbo_terms": [""],
//	 "metabolites": [{"name": "", "compartment": ""}], "genes": [{"id": "", "name": ""}]}
package arrays

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/polytope"
)

const magic = "carom arrays 1\r\n"

type reader struct {
	*model.Builder
	source *bufio.Reader
}

// Read reads a model.
func Read(r io.Reader) (*polytope.System, error) {
	d := reader{model.New(), bufio.NewReaderSize(r, 1<<20)}
	var head struct {
		Magic                             [len(magic)]byte
		Variables, Rows, Terms, Maximizes int64
	}
	if d.read(&head); string(head.Magic[:]) != magic || min(head.Variables, head.Rows, head.Terms) < 0 {
		return nil, errors.New("not a file of Carom's arrays")
	}
	n, m := int(head.Variables), int(head.Rows)
	d.Limit(n, model.MaxVariables, "variables")
	d.Limit(m, model.MaxRows, "rows")
	d.Limit(int(head.Terms), model.MaxTerms, "non-zero coefficients")
	if d.Err() != nil {
		return nil, d.Err()
	}
	d.Objective.Maximize = head.Maximizes == 1
	d.variablesAndRows(n, m)
	d.terms(int(head.Terms))
	d.network()
	return d.Finish()
}

func (d reader) variablesAndRows(n, m int) {
	lower, upper, cost, constant := d.numbers(n), d.numbers(n), d.numbers(n), d.numbers(1)
	rowLower, rowUpper, isInteger := d.numbers(m), d.numbers(m), make([]bool, n)
	d.read(isInteger)
	d.Name, d.Objective.Constant = d.text(), constant[0]
	for j := 0; j < n && d.Err() == nil; j++ {
		d.Declare(polytope.Variable{Name: cmp.Or(d.text(), model.Unnamed(j)), Lower: lower[j], Upper: upper[j]})
		d.AddTerm(model.Objective, j, cost[j])
		if isInteger[j] {
			d.MarkInteger(j)
		}
	}
	for j := 0; j < n && d.Err() == nil; j++ {
		if rule := d.text(); rule != "" {
			d.Annotate(j, polytope.Annotation{GeneRule: rule})
		}
	}
	for i := 0; i < m && d.Err() == nil; i++ {
		d.AddRow(d.text(), rowLower[i], rowUpper[i])
	}
}

func (d reader) terms(count int) {
	var term [16]byte
	for k := 0; k < count && d.Err() == nil; k++ {
		_, err := io.ReadFull(d.source, term[:])
		d.check(err)
		i, j := int(binary.LittleEndian.Uint32(term[0:])), int(binary.LittleEndian.Uint32(term[4:]))
		if i >= len(d.Rows) || j >= len(d.Variables) {
			d.Failf("term %d lies outside the matrix", k+1)
		}
		d.AddTerm(i, j, math.Float64frombits(binary.LittleEndian.Uint64(term[8:])))
	}
}

// maxNetwork limits the bytes of the closing JSON object.
const maxNetwork = 128 << 20

func (d reader) network() {
	if _, err := d.source.Peek(1); errors.Is(err, io.EOF) || d.Err() != nil {
		return
	}
	var network struct {
		Reactions   []polytope.Annotation `json:"reactions"`
		SBOTerms    []string              `json:"sbo_terms"`
		Metabolites []*model.Metabolite   `json:"metabolites"`
		Genes       []polytope.Gene       `json:"genes"`
	}
	d.check(json.NewDecoder(io.LimitReader(d.source, maxNetwork)).Decode(&network))
	if len(network.Reactions) > len(d.Variables) || len(network.Metabolites) > len(d.Rows) {
		d.Failf("more reactions or metabolites are described than the model has")
		return
	}
	for j, a := range network.Reactions {
		a.GeneRule = d.Annotation(j).GeneRule
		d.Annotate(j, a)
	}
	for _, gene := range network.Genes {
		d.AddGene(gene)
	}
	d.DescribeReactions(network.Metabolites, network.SBOTerms)
}

func (d reader) numbers(n int) []float64 {
	values := make([]float64, n)
	d.read(values)
	return values
}

func (d reader) read(data any) { d.check(binary.Read(d.source, binary.LittleEndian, data)) }

func (d reader) text() string {
	data, err := d.source.ReadSlice(0)
	if d.check(err); err != nil {
		return ""
	}
	return string(data[:len(data)-1])
}

func (d reader) check(err error) {
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		d.Failf("the file is cut short")
	case errors.Is(err, bufio.ErrBufferFull):
		d.Failf("a name is longer than the limit of 1 MiB")
	case err != nil:
		d.Failf("%w", err)
	}
}
