package polytope

// Annotation is what a model says of one variable beside its name and bounds.
// It has no effect on the body, and any part of it may be missing.
type Annotation struct {
	// LongName is the name in words, such as "Glucose-6-phosphate isomerase".
	LongName string `json:"long_name,omitempty"`
	// Subsystems are the pathways that a reaction belongs to. Most have one.
	Subsystems []string `json:"subsystems,omitempty"`
	// GeneRule says which genes a reaction needs, by id, as in "(a and b) or c".
	GeneRule string `json:"gene_rule,omitempty"`
	// Equation shows what a reaction does, as in "2 ADP [c] ⇌ AMP [c] + ATP [c]".
	Equation string `json:"equation,omitempty"`
	// Exchange marks a reaction that trades one metabolite with the medium.
	Exchange bool `json:"exchange,omitempty"`
	// Net marks a sum of other variables that [System.WithNetFluxes] added. It is
	// no reaction, and the row that defines it is no balance.
	Net bool `json:"net,omitempty"`
	// Part marks a variable that is in such a sum.
	Part bool `json:"part,omitempty"`
}

// Annotation returns what is known of variable j, which may be nothing.
func (s *System) Annotation(j int) Annotation {
	if j >= len(s.Annotations) {
		return Annotation{}
	}
	return s.Annotations[j]
}

// Gene gives the other names of a gene.
type Gene struct {
	// ID is how gene rules refer to it, such as "b1852".
	ID string `json:"id"`
	// Name is its common name, such as "zwf".
	Name string `json:"name,omitempty"`
	// Label is the identifier that an SBML file shows in place of the id.
	Label string `json:"label,omitempty"`
}
