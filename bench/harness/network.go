//go:build unix

package harness

import (
	"fmt"
	"io"
	"strings"

	"github.com/carom-mc/carom/internal/run/random"
)

// writeNetwork writes, as SBML, a made-up metabolic model: pathways of nearby
// metabolites, a few pairs of cofactors that many reactions share, and exchanges.
func writeNetwork(w io.Writer, reactions int) error {
	const cofactors, neighbourhood = 8, 12
	rng, metabolites := random.New(1), max(6*reactions/10, 2*cofactors)
	var species, genes, list strings.Builder
	for m := range metabolites {
		fmt.Fprintf(&species, `<species id="M_m%d" compartment="c" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>`, m)
	}
	side := func(tag string, members ...int) {
		fmt.Fprintf(&list, "<%s>", tag)
		for _, m := range members {
			fmt.Fprintf(&list, `<speciesReference species="M_m%d" stoichiometry="1" constant="true"/>`, m)
		}
		fmt.Fprintf(&list, "</%s>", tag)
	}
	exchanges := metabolites / 10
	for j := range reactions {
		// The first reactions make each metabolite from an earlier one, so that all can be reached.
		to := cofactors + 1 + j
		if to >= metabolites {
			to = cofactors + 1 + rng.IntN(metabolites-cofactors-1)
		}
		from, made := []int{max(to-1-rng.IntN(neighbourhood), cofactors)}, []int{to}
		lower := []string{"zero", "zero", "low"}[rng.IntN(3)]
		if left := reactions - j; left <= exchanges {
			from, made, lower = []int{cofactors + (left-1)*(metabolites-cofactors)/exchanges}, nil, "uptake"
		} else if pair := rng.IntN(3 * cofactors); pair < cofactors {
			from, made = append(from, pair), append(made, pair^1)
		}
		fmt.Fprintf(&genes, `<fbc:geneProduct fbc:id="G_g%d" fbc:label="g%[1]d"/>`, j)
		fmt.Fprintf(&list, `<reaction id="R_r%d" reversible="%t" fast="false" fbc:lowerFluxBound="%s" fbc:upperFluxBound="high">`, j, lower != "zero", lower)
		if side("listOfReactants", from...); made != nil {
			side("listOfProducts", made...)
		}
		fmt.Fprintf(&list, `<fbc:geneProductAssociation><fbc:geneProductRef fbc:geneProduct="G_g%d"/></fbc:geneProductAssociation></reaction>`+"\n", j)
	}
	_, err := fmt.Fprintf(w, network, &species, &list, reactions-exchanges, &genes)
	return err
}

const network = `<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level3/version1/core" xmlns:fbc="http://www.sbml.org/sbml/level3/version1/fbc/version2" level="3" version="1" fbc:required="false">
<model id="generated" fbc:strict="true">
<listOfCompartments><compartment id="c" constant="true"/></listOfCompartments>
<listOfSpecies>%s</listOfSpecies>
<listOfParameters>
<parameter id="low" value="-1000" constant="true"/><parameter id="uptake" value="-1" constant="true"/>
<parameter id="zero" value="0" constant="true"/><parameter id="high" value="1000" constant="true"/>
</listOfParameters>
<listOfReactions>%s</listOfReactions>
<fbc:listOfObjectives fbc:activeObjective="o"><fbc:objective fbc:id="o" fbc:type="maximize">
<fbc:listOfFluxObjectives><fbc:fluxObjective fbc:reaction="R_r%d" fbc:coefficient="1"/></fbc:listOfFluxObjectives>
</fbc:objective></fbc:listOfObjectives>
<fbc:listOfGeneProducts>%s</fbc:listOfGeneProducts>
</model>
</sbml>
`
