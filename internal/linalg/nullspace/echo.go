package nullspace

import "math"

// Entries returns the number of terms in all the rows.
func (t *Tableau) Entries() (entries int) {
	for _, r := range t.rows {
		entries += len(r.entries)
	}
	return entries
}

// Echoes estimates how many entries would go if variable j were free: those of the
// rows that, at most of a few places, hold one multiple of its row.
func (t *Tableau) Echoes(j int) (entries int) {
	const probes, enough, alike = 8, 5, 1e-9
	if t.rowOf[j] < 0 || len(t.rows[t.rowOf[j]].entries) <= probes {
		return 0
	}
	own := t.rows[t.rowOf[j]].entries
	for i := range t.rows {
		r := &t.rows[i]
		if 2*len(r.entries) < len(own) || int(r.basic) == j {
			continue
		}
		var ratios [probes]float64
		most := 0
		for k := range ratios {
			e := own[(2*k+1)*len(own)/(2*probes)]
			value, _ := r.find(e.variable)
			ratios[k] = value.Hi / e.value.Hi
			agreeing := 0
			for _, ratio := range ratios[:k+1] {
				if math.Abs(ratio-ratios[k]) < alike*math.Abs(ratio) {
					agreeing++
				}
			}
			most = max(most, agreeing)
		}
		if most >= enough {
			entries += len(own)
		}
	}
	return entries
}
