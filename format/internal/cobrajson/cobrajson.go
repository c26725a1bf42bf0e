// Package cobrajson reads flux models in the JSON format of COBRApy and BiGG.
package cobrajson

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/format/internal/text"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/polytope"
)

type reaction struct {
	ID           string            `json:"id"`
	Metabolites  map[string]number `json:"metabolites"`
	Lower        *number           `json:"lower_bound"`
	Upper        *number           `json:"upper_bound"`
	GeneRule     string            `json:"gene_reaction_rule"`
	Objective    number            `json:"objective_coefficient"`
	VariableKind string            `json:"variable_kind"`
	Name         words             `json:"name"`
	Subsystem    words             `json:"subsystem"`
	Annotation   annotation        `json:"annotation"`
}

type metabolite struct {
	ID          string `json:"id"`
	Bound       number `json:"_bound"`
	Sense       string `json:"_constraint_sense"`
	Name        words  `json:"name"`
	Compartment words  `json:"compartment"`
}

type gene struct {
	ID   words `json:"id"`
	Name words `json:"name"`
}

// words is a description: one text or a list of them. Anything else counts as none.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*w = words{one}
	} else if json.Unmarshal(data, (*[]string)(w)) != nil {
		*w = nil
	}
	return nil
}

func (w words) String() string { return strings.Join(w, "; ") }

// annotation keeps the SBO term. Older files have a list here, which counts as none.
type annotation struct{ sbo string }

func (a *annotation) UnmarshalJSON(data []byte) error {
	var terms struct {
		SBO words `json:"sbo"`
	}
	if json.Unmarshal(data, &terms) == nil && len(terms.SBO) > 0 {
		a.sbo = terms.SBO[0]
	}
	return nil
}

// number may be quoted, which is how COBRApy writes an infinite bound.
type number float64

func (n *number) UnmarshalJSON(data []byte) error {
	x, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	if err != nil || math.IsNaN(x) {
		return fmt.Errorf("%.40s is not a number", data)
	}
	*n = number(x)
	return nil
}

// reader decodes one entry at a time. Reactions may come before the metabolites
// that they use, so rows are made on first mention and put in order at the end.
type reader struct {
	*model.Builder
	decoder *json.Decoder
	pieces  *text.Pieces
	rowOf   map[string]int
	// listed holds the rows in the order of the list of metabolites.
	listed      []int
	isListed    map[int]bool
	metabolites []model.Metabolite
	sboTerms    []string
}

// Read reads a COBRA JSON document.
func Read(r io.Reader) (*polytope.System, error) {
	pieces := &text.Pieces{Source: input.Text(r)}
	d := reader{
		Builder: model.New(), decoder: json.NewDecoder(pieces), pieces: pieces,
		rowOf: map[string]int{}, isListed: map[int]bool{},
	}
	d.Objective.Maximize = true
	if err := d.document(); err != nil {
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("the file ends before the model does")
		}
		return nil, fmt.Errorf("after byte %d: %w", d.decoder.InputOffset(), err)
	}
	if len(d.Variables) == 0 {
		return nil, errors.New(`not a COBRA model: it lists no "reactions"`)
	}
	d.orderRows()
	d.DescribeReactions(d.metabolites, d.sboTerms)
	return d.Finish()
}

func (d *reader) document() error {
	if err := d.each('{', "a COBRA model", d.field); err != nil {
		return err
	}
	if _, err := d.decoder.Token(); !errors.Is(err, io.EOF) {
		return cmp.Or(err, errors.New("there is more after the end of the model"))
	}
	return nil
}

// each calls read for every member of the list or object that comes next.
func (d *reader) each(open json.Delim, what string, read func() error) error {
	if token, err := d.decoder.Token(); err != nil || token != open {
		return cmp.Or(err, fmt.Errorf("%s must start with %v", what, open))
	}
	for count := 1; d.decoder.More(); count++ {
		d.pieces.Next()
		d.Limit(count, model.MaxVariables, "entries in "+what)
		if err := cmp.Or(read(), d.Err()); err != nil {
			return err
		}
	}
	_, err := d.decoder.Token()
	return err
}

func (d *reader) field() error {
	key, err := d.decoder.Token()
	if err != nil {
		return err
	}
	switch key {
	case "reactions":
		return d.each('[', `"reactions"`, d.reaction)
	case "metabolites":
		return d.each('[', `"metabolites"`, d.metabolite)
	case "genes":
		return d.each('[', `"genes"`, d.gene)
	case "id":
		return d.decoder.Decode(&d.Name)
	case "user_defined_constraints", "constraints":
		return d.each('[', "the constraints", func() error {
			return fmt.Errorf("%q is not supported; save the model as SBML or LP, or use --where", key)
		})
	}
	return d.skip()
}

func (d *reader) skip() error { return d.decoder.Decode(new(json.RawMessage)) }

func (d *reader) reaction() error {
	var r reaction
	if err := d.decoder.Decode(&r); err != nil {
		return fmt.Errorf("reaction %d: %w", len(d.Variables)+1, err)
	}
	if r.Lower == nil || r.Upper == nil || r.Metabolites == nil {
		return fmt.Errorf(`reaction %.80q needs "metabolites", "lower_bound" and "upper_bound"`, r.ID)
	}
	j := d.Declare(polytope.Variable{Name: r.ID, Lower: float64(*r.Lower), Upper: float64(*r.Upper)})
	d.Annotate(j, polytope.Annotation{LongName: r.Name.String(), Subsystems: r.Subsystem, GeneRule: r.GeneRule})
	d.sboTerms = append(d.sboTerms, d.Keep(r.Annotation.sbo))
	if r.VariableKind != "" && r.VariableKind != "continuous" {
		d.MarkInteger(j)
	}
	d.AddTerm(model.Objective, j, float64(r.Objective))
	for id, coefficient := range r.Metabolites {
		d.AddTerm(d.row(id), j, float64(coefficient))
	}
	return nil
}

func (d *reader) metabolite() error {
	var m metabolite
	if err := d.decoder.Decode(&m); err != nil {
		return fmt.Errorf("metabolite %d: %w", len(d.listed)+1, err)
	}
	i := d.row(m.ID)
	if d.isListed[i] {
		return fmt.Errorf("two metabolites have the id %.80q", m.ID)
	}
	d.listed, d.isListed[i] = append(d.listed, i), true
	d.metabolites = append(d.metabolites, model.Metabolite{Name: d.Keep(m.Name.String()), Compartment: d.Keep(m.Compartment.String())})
	relation, ok := model.RelationOf(cmp.Or(m.Sense, "E"))
	if !ok {
		return fmt.Errorf("metabolite %.80q has the sense %.20q, not E, L or G", m.ID, m.Sense)
	}
	d.Rows[i].Lower, d.Rows[i].Upper = relation.Limits(float64(m.Bound))
	return nil
}

func (d *reader) gene() error {
	var g gene
	if err := d.decoder.Decode(&g); err != nil {
		return fmt.Errorf("gene %d: %w", len(d.Genes)+1, err)
	}
	d.AddGene(polytope.Gene{ID: g.ID.String(), Name: g.Name.String()})
	return nil
}

func (d *reader) row(id string) int {
	i, ok := d.rowOf[id]
	if !ok {
		i = d.AddRow(id, 0, 0)
		d.rowOf[id] = i
	}
	return i
}

func (d *reader) orderRows() {
	var unlisted []string
	for i, row := range d.Rows {
		if !d.isListed[i] {
			unlisted = append(unlisted, row.Name)
		}
	}
	if len(unlisted) > 0 {
		slices.Sort(unlisted)
		d.Failf(`reactions use metabolites that "metabolites" does not list: %s`, model.Some(unlisted))
	}
	rows := make([]polytope.Row, len(d.listed))
	for at, i := range d.listed {
		rows[at] = d.Rows[i]
	}
	d.Rows = rows
}
