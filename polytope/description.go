package polytope

import "slices"

// Description is what a file of draws keeps of its model, so that a reader needs
// nothing else. It goes by name, and so stays true of any choice of columns.
type Description struct {
	// Variables lists those of which anything is known.
	Variables []Described `json:"variables,omitempty"`
	Genes     []Gene      `json:"genes,omitempty"`
	// LoopsKnown says that the loops were looked for, by the exact rule.
	LoopsKnown bool `json:"loops_known,omitempty"`
}

// Described is what is known of one variable.
type Described struct {
	Name string `json:"name"`
	Annotation
	// Objective is its coefficient in the objective.
	Objective float64 `json:"objective,omitempty"`
	// Loop says that only artificial bounds hold it.
	Loop bool `json:"loop,omitempty"`
	// Range holds its least and greatest value in the body, or is empty.
	Range []float64 `json:"range,omitempty"`
}

// Describe returns what the system says of its variables.
func (s *System) Describe() Description {
	if len(s.Annotations) == 0 && len(s.Objective.Terms) == 0 {
		return Description{}
	}
	d := Description{Variables: make([]Described, len(s.Variables)), Genes: s.Genes}
	for j, v := range s.Variables {
		d.Variables[j] = Described{Name: v.Name, Annotation: s.Annotation(j)}
	}
	for _, term := range s.Objective.Terms {
		d.Variables[term.Variable].Objective += term.Coefficient
	}
	if len(s.Annotations) == 0 {
		d.Variables = slices.DeleteFunc(d.Variables, func(v Described) bool { return v.Objective == 0 })
	}
	return d
}

// Of returns what is known of each of the named variables, which may be just its name.
func (d Description) Of(names []string) []Described {
	known := make(map[string]*Described, len(d.Variables))
	for j := range d.Variables {
		known[d.Variables[j].Name] = &d.Variables[j]
	}
	described := make([]Described, len(names))
	for j, name := range names {
		if described[j].Name = name; known[name] != nil {
			described[j] = *known[name]
		}
	}
	return described
}
