package terrain

import (
	"cmp"
	"math"
	"slices"
)

// warp maps all of space onto a piece of a basis's coordinates, in such a way that
// its Jacobian cancels the poles. It leaves alone the coordinates that have none.
type warp struct {
	*basis
	blocks []*block
	// bent lists the forms whose values are kept as logarithms, block after block.
	bent []bent
}

// bent is a form and its coordinate, which is -1 for the wall that closes a simplex.
type bent struct {
	*form
	coordinate int
	// logUnit is the logarithm of the form's value at a share of 1, and perUnit is the share at a value of 1.
	logUnit, perUnit, logFloor float64
}

// block is a simplex, whose last form closes it, or else one wall or crease.
type block struct {
	first, count int // in bent
	quantiles    []quantile
}

func newWarp(b *basis, walls []*form) *warp {
	w, taken := &warp{basis: b}, make([]bool, len(b.forms))
	add := func(members []bent, quantiles ...quantile) {
		w.blocks = append(w.blocks, &block{len(w.bent), len(members), quantiles})
		for _, m := range members {
			m.perUnit, m.logFloor = math.Exp(-m.logUnit), math.Log(m.floor)
			w.bent = append(w.bent, m)
			if m.coordinate >= 0 {
				taken[m.coordinate] = true
			}
		}
	}
	for _, members := range b.simplices(walls) {
		if !slices.ContainsFunc(members, func(m bent) bool { return m.coordinate >= 0 && taken[m.coordinate] }) {
			add(members, stickQuantiles(members)...)
		}
	}
	for k, f := range b.forms {
		if f.isPole() && !taken[k] {
			add([]bent{{form: f, coordinate: k, logUnit: math.Log(f.spread)}}, newQuantile(f.weight, 1))
		}
	}
	return w
}

// simplices returns each set of walls that has a pole and bounds its coordinates,
// those that a pole closes first, and then the largest.
func (b *basis) simplices(walls []*form) (found [][]bent) {
	for _, closer := range walls {
		row, total := b.express(closer)
		members, closes := []bent{}, total > 0
		for k, rate := range row {
			if rate != 0 {
				members, closes = append(members, bent{form: b.forms[k], coordinate: k, logUnit: math.Log(total / -rate)}), closes && rate < 0 && b.forms[k].role == wallForm
			}
		}
		members = append(members, bent{form: closer, coordinate: -1, logUnit: math.Log(total)})
		if closes && len(members) > 1 && slices.ContainsFunc(members, bent.isPole) {
			found = append(found, members)
		}
	}
	slices.SortStableFunc(found, func(a, b []bent) int {
		last := func(members []bent) bent { return members[len(members)-1] }
		return cmp.Or(cmp.Compare(min(last(a).weight, poleWeight), min(last(b).weight, poleWeight)), len(b)-len(a), cmp.Compare(a[0].logUnit, b[0].logUnit))
	})
	return found
}

// stickQuantiles returns the laws of the fractions that make a Dirichlet law.
func stickQuantiles(members []bent) []quantile {
	quantiles, rest := make([]quantile, len(members)-1), 0.0
	for k := len(quantiles) - 1; k >= 0; k-- {
		rest += members[k+1].weight
		quantiles[k] = newQuantile(members[k].weight, rest)
	}
	return quantiles
}

// open fills logs with the logarithm of the size of each bent form at z, and returns
// that of the Jacobian.
func (w *warp) open(logs, z []float64) (logJacobian float64) {
	for _, b := range w.blocks {
		members, own := w.bent[b.first:][:b.count], logs[b.first:][:b.count]
		if m := members[0]; m.role == creaseForm {
			logSize := math.Log(max(math.Abs(z[m.coordinate]), fineFloor))
			own[0] = m.logUnit + logSize/m.weight
			logJacobian += own[0] - logSize - math.Log(m.weight)
			continue
		}
		logRest := 0.0
		for k, q := range b.quantiles {
			logPart, slope := q.at(z[members[k].coordinate])
			logLeft := 0.0
			if b.count > 1 {
				logPart, logLeft = logFractions(logPart)
			}
			own[k], logRest = members[k].logUnit+logRest+logPart, logRest+logLeft
			logJacobian += own[k] + math.Log(slope)
		}
		if last := b.count - 1; last > 0 {
			own[last], logJacobian = members[last].logUnit+logRest, logJacobian+logRest
		}
	}
	return logJacobian
}

// place fills c and x with the point at which the bent forms have the given
// logarithms, which it overwrites.
func (w *warp) place(x, c, logs, z []float64) {
	copy(c, z)
	for _, b := range w.blocks {
		members, own := w.bent[b.first:][:b.count], logs[b.first:][:b.count]
		largest, others := 0, 0.0
		for k := range members {
			if own[k] = math.Exp(own[k]); own[k]*members[k].perUnit > own[largest]*members[largest].perUnit {
				largest = k
			}
		}
		for k := range members {
			if k != largest {
				others += own[k] * members[k].perUnit
			}
		}
		if b.count > 1 {
			// The largest share of a simplex gives up what the floors have added to the others.
			own[largest] = (1 - others) / members[largest].perUnit
		} else if members[0].role == creaseForm {
			own[0] = math.Copysign(own[0], z[members[0].coordinate])
		}
		for k := range members {
			if coordinate := members[k].coordinate; coordinate >= 0 {
				c[coordinate] = own[k]
			}
		}
		if b.count > 1 {
			own[largest] = math.NaN()
		}
	}
	w.toUser.Apply(x, c)
	// A small slack is exact only if its variable is set from it.
	for i := range w.bent {
		if !math.IsNaN(logs[i]) {
			w.bent[i].set(x, logs[i])
		}
	}
}

// beyond returns a wall whose coordinate is past a limit, or nil.
func (w *warp) beyond(z []float64, limit float64) *form {
	for i := range w.bent {
		if m := &w.bent[i]; m.coordinate >= 0 && m.role == wallForm && math.Abs(z[m.coordinate]) > limit {
			return m.form
		}
	}
	return nil
}

// close is the inverse of the warp, for coordinates c that are well inside.
func (w *warp) close(c []float64) []float64 {
	z := slices.Clone(c)
	for _, b := range w.blocks {
		rest := 1.0
		for k, q := range b.quantiles {
			m := w.bent[b.first+k]
			share := c[m.coordinate] * m.perUnit
			if b.count > 1 {
				rest -= share
			}
			if z[m.coordinate] = q.inverse(math.Log(share / rest)); m.role == creaseForm {
				z[m.coordinate] = math.Copysign(math.Pow(math.Abs(share), m.weight), share)
			}
		}
	}
	return z
}

// holds reports whether the warp keeps a wall by itself.
func (w *warp) holds(wall *form) bool {
	return slices.ContainsFunc(w.bent, func(m bent) bool { return m.form == wall })
}
