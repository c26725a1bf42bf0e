package cobra

import "cmp"

// enzymePool is ECMpy's limit on the mass of enzyme, Σ v / kcat_MW. Its first
// version lists the turnovers here, and the second gives each reaction its own.
type enzymePool struct {
	Lower     *number             `json:"lowerbound"`
	Upper     *number             `json:"upperbound"`
	Turnovers map[string]turnover `json:"kcat_MW"`
}

// turnover is the flux that a gram of enzyme carries, or 0 where it is unknown.
type turnover float64

func (t *turnover) UnmarshalJSON(data []byte) error {
	if text := string(data); text == `""` || text == "null" || text == notANumber {
		return nil
	}
	return (*number)(t).UnmarshalJSON(data)
}

const poolRow = "enzyme_pool"

func (n *network) addPool() {
	if n.pool.Lower == nil || n.pool.Upper == nil {
		n.Failf(`"enzyme_constraint" needs "lowerbound" and "upperbound"`)
		return
	}
	row := n.AddRow(poolRow, float64(*n.pool.Lower), float64(*n.pool.Upper))
	for j, v := range n.Variables {
		// ECMpy charges only the forward part of a flux.
		switch turnover := cmp.Or(n.pool.Turnovers[v.Name], n.turnovers[j]); {
		case turnover == 0, v.Lower < 0 && v.Upper <= 0:
		case v.Lower < 0:
			n.Failf("%.80s is reversible and has a kcat_MW, so its use of enzyme is not linear in its flux; split it in two", v.Name)
		default:
			n.AddTerm(row, j, 1/float64(turnover))
		}
	}
	n.Notef("the enzyme pool limits %d reactions, as the row %s", len(n.Rows[row].Terms), poolRow)
}
