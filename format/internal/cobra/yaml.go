package cobra

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/lazy"
	"github.com/carom-mc/carom/polytope"
)

// The library holds a whole document, at some hundreds of bytes for each entry.
const (
	maxYAMLBytes   = 128 << 20
	maxYAMLEntries = 3_000_000
)

var errLargeYAML = fmt.Errorf("the YAML is larger than the limit of %d MiB or %d entries; save the model as JSON, SBML or .mat",
	maxYAMLBytes>>20, maxYAMLEntries)

// yamlReader walks a document. It keeps its first failure, with the line.
type yamlReader struct {
	*network
	// lower and upper are RAVEN's bounds for reactions that state none.
	lower, upper *number
	// visits counts nodes, which aliases can show any number of times.
	visits int
	err    error
}

// ReadYAML reads a model in the YAML of COBRApy or RAVEN.
func ReadYAML(r io.Reader) (*polytope.System, error) {
	document, err := parseYAML(r)
	if err != nil {
		return nil, err
	}
	d := &yamlReader{network: newNetwork()}
	for key, value := range d.pairs(document) {
		d.section(key, value)
	}
	if d.err != nil {
		return nil, d.err
	}
	return d.finish()
}

func parseYAML(r io.Reader) (*yaml.Node, error) {
	content, err := io.ReadAll(io.LimitReader(input.Text(r), maxYAMLBytes+1))
	if err != nil {
		return nil, err
	}
	count := func(mark string) int { return bytes.Count(content, []byte(mark)) }
	entries := max(count("\n"), count("\r"), count("- ")) + count(",") + count("[") + count("{") + count("? ")
	if len(content) > maxYAMLBytes || entries > maxYAMLEntries {
		return nil, errLargeYAML
	}
	document, err := decodeYAML(content)
	if err != nil && bytes.Contains(content, []byte("- metaData:")) {
		return decodeYAML(ravenText().ReplaceAllFunc(content, escapeInside))
	}
	return document, err
}

// ravenText matches a line that ends in a text. RAVEN 2 puts one between quotation marks
// as it is, so that those within it, or the backslashes of a SMILES, make invalid YAML.
var ravenText = lazy.Regexp(`(?m)^[ -]*(?:[\w.-]+: )?".*["\\].*"\r?$`)

func escapeInside(line []byte) []byte {
	from, to := bytes.IndexByte(line, '"')+1, bytes.LastIndexByte(line, '"')
	return slices.Concat(line[:from], []byte(escapes.Replace(string(line[from:to]))), line[to:])
}

var escapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`)

func decodeYAML(content []byte) (*yaml.Node, error) {
	var document, next yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty")
	} else if err != nil {
		return nil, fmt.Errorf("not valid YAML: %w", err)
	}
	if err := decoder.Decode(&next); !errors.Is(err, io.EOF) && (err != nil || !isNull(next.Content[0])) {
		return nil, errors.New("there is more after the end of the model")
	}
	return document.Content[0], nil
}

func (d *yamlReader) section(key string, value *yaml.Node) {
	switch key {
	case "id":
		d.Name = d.Keep(value.Value)
	case "metaData":
		d.metaData(value)
	case "metabolites":
		for item := range d.items(value) {
			d.check(item, d.addMetabolite(d.metabolite(item)))
		}
	case "reactions":
		for item := range d.items(value) {
			d.check(item, d.addReaction(d.reaction(item)))
		}
	case "genes":
		for item := range d.items(value) {
			d.check(item, d.addGene(gene{ID: d.words(d.field(item, "id")), Name: d.words(d.field(item, "name"))}))
		}
	case "user_defined_constraints", "constraints", "enzyme_constraint":
		if len(value.Content) > 0 {
			d.check(value, unsupported(key))
		}
	}
}

func (d *yamlReader) metaData(node *yaml.Node) {
	for key, value := range d.pairs(node) {
		switch {
		case value.Value == "":
		case key == "id", key == "short_name":
			d.Name = d.Keep(value.Value)
		case key == "defaultLB":
			d.lower = new(d.number(value))
		case key == "defaultUB":
			d.upper = new(d.number(value))
		}
	}
}

func (d *yamlReader) metabolite(node *yaml.Node) (m metabolite) {
	for key, value := range d.pairs(node) {
		switch key {
		case "id":
			m.ID = d.text(value)
		case "name":
			m.Name = d.words(value)
		case "compartment":
			m.Compartment = d.words(value)
		case "_bound":
			m.Bound = d.number(value)
		case "_constraint_sense":
			m.Sense = d.text(value)
		}
	}
	return m
}

func (d *yamlReader) reaction(node *yaml.Node) reaction {
	r := reaction{Lower: d.lower, Upper: d.upper}
	for key, value := range d.pairs(node) {
		switch key {
		case "id":
			r.ID = d.text(value)
		case "name":
			r.Name = d.words(value)
		case "subsystem":
			r.Subsystem = d.words(value)
		case "gene_reaction_rule":
			r.GeneRule = geneRule(d.text(value))
		case "variable_kind":
			r.VariableKind = d.text(value)
		case "lower_bound":
			r.Lower = new(d.number(value))
		case "upper_bound":
			r.Upper = new(d.number(value))
		case "objective_coefficient":
			r.Objective = d.number(value)
		case "annotation":
			r.Annotation.sbo = d.words(d.field(value, "sbo")).String()
		case "metabolites":
			r.Metabolites = map[string]number{}
			for id, coefficient := range d.pairs(value) {
				r.Metabolites[id] = d.number(coefficient)
			}
		}
	}
	return r
}

func (d *yamlReader) check(node *yaml.Node, err error) {
	if d.err == nil && err != nil {
		d.err = fmt.Errorf("line %d: %w", node.Line, err)
	}
}

// visit follows an alias, and reports whether reading may go on.
func (d *yamlReader) visit(node *yaml.Node) (*yaml.Node, bool) {
	if node.Alias != nil {
		node = node.Alias
	}
	if d.visits += 1 + len(node.Value)/64; d.visits > 8*maxYAMLEntries {
		d.check(node, errLargeYAML)
	}
	return node, d.err == nil
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && (node.Value == "" || node.Tag == "!!null")
}

// items yields the members of a list.
func (d *yamlReader) items(list *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		if list.Kind != yaml.SequenceNode && !isNull(list) {
			d.check(list, errors.New(`expected a list, whose entries start with "- "`))
		}
		for _, item := range list.Content {
			if item, ok := d.visit(item); !ok || !yield(item) {
				return
			}
		}
	}
}

// pairs yields the keys and values of a mapping, or of the list of mappings with
// one key each that YAML calls an !!omap.
func (d *yamlReader) pairs(node *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		mappings, seen := []*yaml.Node{node}, map[string]bool{}
		if node.Kind == yaml.SequenceNode {
			mappings = node.Content
		}
		for _, mapping := range mappings {
			if mapping, _ = d.visit(mapping); mapping.Kind != yaml.MappingNode && !isNull(mapping) {
				d.check(mapping, errors.New(`expected "key: value"`))
			}
			for k := 0; k+1 < len(mapping.Content); k += 2 {
				key, _ := d.visit(mapping.Content[k])
				if key.Value == "<<" || seen[key.Value] {
					d.check(key, fmt.Errorf("the key %.80q repeats or merges others; write each key out once", key.Value))
				}
				seen[key.Value] = true
				if value, ok := d.visit(mapping.Content[k+1]); !ok || !yield(key.Value, value) {
					return
				}
			}
		}
	}
}

// field looks up a description, so a node of another shape merely has none.
func (d *yamlReader) field(node *yaml.Node, wanted string) *yaml.Node {
	defer func(before error) { d.err = before }(d.err)
	for key, value := range d.pairs(node) {
		if key == wanted {
			return value
		}
	}
	return new(yaml.Node)
}

func (d *yamlReader) text(node *yaml.Node) string {
	if node.Kind != yaml.ScalarNode {
		d.check(node, errors.New("expected a single value; put text with brackets or a colon in quotation marks"))
	}
	if isNull(node) {
		return ""
	}
	return node.Value
}

func (d *yamlReader) words(node *yaml.Node) (w words) {
	if node.Kind == yaml.ScalarNode {
		return words{d.text(node)}
	}
	if node.Kind == yaml.SequenceNode {
		for item := range d.items(node) {
			w = append(w, item.Value)
		}
	}
	return w
}

func (d *yamlReader) number(node *yaml.Node) number {
	x, err := strconv.ParseFloat(strings.Replace(strings.ToLower(node.Value), ".inf", "inf", 1), 64)
	if err != nil || math.IsNaN(x) {
		d.check(node, fmt.Errorf("%.40q is not a number", node.Value))
	}
	return number(x)
}
